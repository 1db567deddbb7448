"""What merging a collection costs beside annotating it, and how that grows, in processor time.

Merging is the signatures that each document gets, and all of the stage over the collection.
"""

import argparse
import random
import time
from dataclasses import replace

from benchmarks.news import articles
from benchmarks.tables import print_header, print_row
from tlink.api import Annotator
from tlink.chronology.collection import build_chronology
from tlink.chronology.dating.story import Story
from tlink.chronology.happenings.signing import sign
from tlink.document import Document
from tlink.protocols.chronology import TimelineOptions

SILVER_ARTICLES = 2452


def seconds_to_sign(document: Document) -> float:
    """The chronology stage has read the sentences' trees by the time that it signs them."""
    story = Story(document)
    for index in range(len(story.sentences)):
        story.syntax(index)
    start = time.process_time()
    sign(story, document)
    return time.process_time() - start


def seconds_to_merge(documents: list[Document]) -> tuple[float, int, int]:
    """The least of two runs, with the numbers of entries and of conflicts."""
    seconds = []
    for _ in range(2):
        start = time.process_time()
        entries = build_chronology(documents, TimelineOptions()).entries
        seconds.append(time.process_time() - start)
    return min(seconds), len(entries), sum(bool(entry.conflict) for entry in entries)


def main(count: int) -> None:
    annotator, texts, start = Annotator(), articles(count), time.process_time()
    documents = list(annotator.annotate_all(texts))
    annotating = time.process_time() - start
    signing = sum(map(seconds_to_sign, documents))
    documents = [replace(document, sentences=[]) for document in documents]
    tenth = random.Random(0).sample(documents, count // 10)
    print_header("Articles", "Statements", "Seconds to merge", "Entries", "Conflicts")
    measured = [seconds_to_merge(some) for some in (tenth, documents)]
    for some, (seconds, *counts) in zip((tenth, documents), measured, strict=True):
        print_row(len(some), sum(len(each.statements) for each in some), f"{seconds:.2f}", *counts)
    small, whole = (seconds for seconds, *_ in measured)
    print(
        f"\nAnnotating took {annotating - signing:.1f} s, and signing {signing:.1f} s. "
        f"Merging adds {(signing + whole) / (annotating - signing):.0%}. "
        f"Ten times the articles take {whole / small:.1f} times as long."
    )


if __name__ == "__main__":
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("--articles", type=int, default=SILVER_ARTICLES)
    main(arguments.parse_args().articles)
