"""Reads a new campaign's pool, and keeps only what can be asked about."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import groupby

import orjson

from tlink.active.candidates import candidates_of, pack
from tlink.batching.batches import batches, isolated
from tlink.document import Document, Failure
from tlink.document.spans import by_sentence
from tlink.formats.tables.items import ITEM
from tlink.protocols.parser import DocumentParser
from tlink.protocols.tasks import MAX_ITEM_CHARACTERS, Item, Kind, Span
from tlink.runtime.errors import InputError, LimitError
from tlink.runtime.stopping import checkpoint

MAX_POOL_PAIRS = 1_000_000

Pool = Iterable[Document | Failure | Item]


class Intake:
    """Gives the lines to store. `sizes` then counts the pairs by document, or names the items."""

    def __init__(self, parser: DocumentParser) -> None:
        self._parser = parser
        self._failures: list[Failure] = []
        self._labelled = 0
        self.sizes: Counter[str] = Counter()

    def pair_lines(self, pool: Pool, relabel: bool) -> Iterator[bytes]:
        """A pair is kept only where it first comes, so wire copy cannot leak into the test set."""
        seen: set[str] = set()
        for document in self._parsed(pool):
            if isinstance(document, Item):
                raise InputError(
                    "ready-made items are for events or times; relations need documents"
                )
            kept = []
            for candidate in candidates_of(document):
                key, length = candidate.question.key, len(candidate.question.sentence)
                if key not in seen and length <= MAX_ITEM_CHARACTERS:
                    seen.add(key)
                    if (candidate.label is not None) == relabel:
                        kept.append(replace(candidate, confidence=None, label=None))
                    elif not relabel:
                        self._labelled += 1
            if len(seen) > MAX_POOL_PAIRS:
                raise LimitError(f"a campaign's pool is limited to {MAX_POOL_PAIRS:,} pairs")
            if kept:
                self.sizes[document.id] += len(kept)
                yield orjson.dumps(pack(kept))

    def item_lines(self, pool: Pool, kind: Kind) -> Iterator[bytes]:
        for entry in self._parsed(pool):
            for item in [entry] if isinstance(entry, Item) else _sentences(entry, kind):
                item.check_fits(kind)
                if item.gold:
                    raise InputError(f"item {item.id}: add gold questions once the campaign exists")
                if item.id in self.sizes:
                    raise InputError(f"two items have the id {item.id[:80]!r}")
                self.sizes[item.id] = 1
                yield ITEM.dump_json(item, exclude_defaults=True)
        if not self.sizes:
            raise InputError(f"the pool has no sentence with {kind} to ask about")

    def warnings(self) -> list[str]:
        found = []
        if self._failures:
            first = self._failures[0].reason
            found.append(f"{len(self._failures):,} documents were left out, such as: {first}")
        if self._labelled:
            found.append(
                f"{self._labelled:,} pairs were left out, as the pool already labels them."
            )
        return found

    def _parsed(self, pool: Pool) -> Iterator[Document | Item]:
        for are_items, run in groupby(pool, lambda entry: isinstance(entry, Item)):
            if are_items:
                yield from (entry for entry in run if isinstance(entry, Item))
                continue
            for batch in batches(entry for entry in run if not isinstance(entry, Item)):
                checkpoint()
                parsed = isolated(lambda some: self._parser.parse(some, all_trees=False), batch)
                self._failures += [result for result in parsed if isinstance(result, Failure)]
                yield from (result for result in parsed if isinstance(result, Document))


def _sentences(document: Document, kind: Kind) -> Iterator[Item]:
    """Each sentence that has events, or times, with those as its candidates."""
    events = by_sentence(document.sentences, document.events)
    times = by_sentence(document.sentences, document.times)
    for index, mentions in (events if kind is Kind.EVENTS else times).items():
        sentence = document.sentences[index]
        start = min(sentence.start, mentions[0].start)
        text = document.text[start : max(sentence.end, *(mention.end for mention in mentions))]
        spans = tuple(Span(mention.start - start, mention.end - start) for mention in mentions)
        yield Item(f"{document.id}#{start}", text, document.date, candidates=spans)
