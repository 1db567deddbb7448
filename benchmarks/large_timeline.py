"""The time and memory of a timeline job, through a server and its worker, as the collection grows.

Annotating 100,000 articles takes most of an hour, and the workers share that. So some are annotated
once, and sent again and again, each time with other names and rare words. No two are then copies,
but their stories recur, which gives merging more to do than real news does.
"""

import argparse
import re
import time
from collections.abc import Iterator
from dataclasses import replace
from functools import cache, partial
from itertools import count, islice
from string import ascii_lowercase

import psutil

from benchmarks.commands import temporary_server
from benchmarks.news import articles
from benchmarks.serving import largest_process
from benchmarks.tables import print_header, print_row
from tlink.api import Annotator
from tlink.chronology.happenings.words import read_word
from tlink.client.jobs import JobClient
from tlink.document import Document
from tlink.jobs import State
from tlink.jobs.documents import document_item
from tlink.runtime.stores import open_durable

SILVER_ARTICLES = 2452
_LONG_WORD = re.compile(r"[A-Za-z]{4,}")
_RARE = 0.7


@cache
def disguised_word(word: str, round: int) -> str:
    """It keeps its length and its ending, and so its place and its stem's other forms."""
    found = read_word(word)
    if not found.stem or (found.rarity < _RARE and not found.is_name):
        return word
    shifts = zip(word[1:3].lower(), divmod(round, 26), strict=True)
    letters = (ascii_lowercase[(ord(letter) - ord("a") + by) % 26] for letter, by in shifts)
    return word[0] + "".join(letters) + word[3:]


def disguised(document: Document, round: int) -> Document:
    words = partial(_LONG_WORD.sub, lambda match: disguised_word(match[0], round))
    statements = [
        replace(
            each,
            phrase=words(each.phrase),
            who=list(map(words, each.who)),
            when=each.when and replace(each.when, label=f"{each.when.label} ({round})"),
        )
        for each in document.statements
    ]
    signatures = [
        replace(each, arguments={role: words(text) for role, text in each.arguments.items()})
        for each in document.signatures
    ]
    name, text = f"{round}/{document.id}", words(document.text)
    events, times = (
        [replace(each, text=text[each.start : each.end]) for each in mentions]
        for mentions in (document.events, document.times)
    )
    document = replace(document, id=name, text=text, events=events, times=times)
    return replace(document, statements=statements, signatures=signatures)


def collection(annotated: list[Document], size: int) -> Iterator[Document]:
    return islice((disguised(each, round) for round in count() for each in annotated), size)


def measure(annotated: list[Document], size: int) -> None:
    with temporary_server() as server:
        jobs, parent = JobClient(server.connection), psutil.Process(server.process.pid)

        def seconds() -> float:
            family = [parent, *parent.children(recursive=True)]
            return sum(sum(each.cpu_times()[:2]) for each in family)

        jobs.wait(jobs.submit("timeline", {}, map(document_item, annotated[:20])).id)
        before, start = seconds(), time.perf_counter()
        with largest_process(server) as megabytes:
            items = map(document_item, collection(annotated, size))
            job = jobs.wait(jobs.submit("timeline", {}, items).id)
        if job.state is not State.SUCCEEDED:
            raise SystemExit(job.error)
        for failure in jobs.failures(job.id):
            raise SystemExit(failure.reason)
        clocks = time.perf_counter() - start, seconds() - before
        stored = open_durable(server.redis_url).info("memory")["used_memory_peak"] / 2**20
        figures = size, sum(job.summary["entries"].values()), *clocks, max(megabytes), stored
        print_row(*(f"{figure:,.0f}" for figure in figures))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sizes", nargs="*", type=int, default=[2500, 10_000])
    sizes = parser.parse_args().sizes
    annotated = Annotator().annotate_all(articles(min(SILVER_ARTICLES, max(sizes))))
    annotated = [replace(document, sentences=[]) for document in annotated]
    print_header("Articles", "Entries", "Seconds", "Of processor time", "Largest MB", "Redis MB")
    for size in sizes:
        measure(annotated, size)


if __name__ == "__main__":
    main()
