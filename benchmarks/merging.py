"""What merging a collection costs beside annotating it, and how that grows, in processor time.

Merging is the signatures that each document gets, and all of the stage over the collection.
"""

import argparse
import random
import time
from dataclasses import replace

from benchmarks.news import articles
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


def seconds_to_merge(documents: list[Document]) -> float:
    start = time.process_time()
    build_chronology(documents, TimelineOptions())
    return time.process_time() - start


def growth(documents: list[Document]) -> tuple[float, float]:
    """The mean seconds to merge each tenth of the documents, and the seconds to merge them all."""
    shuffled = random.Random(0).sample(documents, len(documents))
    tenths = [seconds_to_merge(shuffled[start::10]) for start in range(10)]
    return sum(tenths) / 10, seconds_to_merge(documents)


def main(count: int) -> None:
    annotator, texts, start = Annotator(), articles(count), time.process_time()
    documents = list(annotator.annotate_all(texts))
    annotating = time.process_time() - start
    signing = sum(map(seconds_to_sign, documents))
    tenth, whole = growth([replace(document, sentences=[]) for document in documents])
    print(
        f"Annotating took {annotating - signing:.1f} s, signing {signing:.1f} s, "
        f"and the collection {whole:.1f} s. "
        f"Merging adds {(signing + whole) / (annotating - signing):.0%}. "
        f"Ten times the articles take {whole / tenth:.1f} times as long."
    )


if __name__ == "__main__":
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("--articles", type=int, default=SILVER_ARTICLES)
    main(arguments.parse_args().articles)
