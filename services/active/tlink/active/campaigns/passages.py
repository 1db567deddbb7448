"""A stored pool of whole documents, each with the passages that can be asked about.

Events, times, the order of events and their dates are all learned and predicted in context, so
their campaigns keep the documents.
"""

import heapq
import random
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any, NamedTuple, Protocol

from pydantic import TypeAdapter

from tlink.active.campaigns.stored_pool import Annotate, Labels, Lines
from tlink.active.strategies import FAR, Strategy
from tlink.document import Document, Event
from tlink.document.doubt import WordDoubts, best_first
from tlink.document.failures import raising_failures
from tlink.document.unmarked import raw_text
from tlink.formats.jsonl import from_record, to_record
from tlink.protocols.items import Item, ItemSpan
from tlink.runtime.parts import batched
from tlink.runtime.stopping import checkpoint

_SHORTLIST_FACTOR = 20
_DOCUMENTS_AT_ONCE = 32


@dataclass(frozen=True, slots=True)
class Passage:
    """An item whose offsets are its document's, less `offset`.

    The first `lead` characters of its text are extracts from further up.
    """

    item: Item
    offset: int = 0
    lead: int = 0

    @property
    def end(self) -> int:
        return self.offset + len(self.item.text)

    def is_in(self, text: str) -> bool:
        return text.startswith(self.item.text[self.lead :], self.offset + self.lead)

    def place_of(self, span: ItemSpan | None) -> tuple[int, int]:
        """Where a span of the item lies in the document."""
        return (self.offset + span.start, self.offset + span.end) if span else (0, 0)


@dataclass(frozen=True, slots=True)
class PoolLine:
    """One line of a stored pool: a document and its passages, or a ready-made item alone."""

    passages: list[Passage]
    document: dict[str, Any] | None = None

    @property
    def name(self) -> str:
        return str(self.document["id"]) if self.document else ""

    def read(self) -> Document:
        return from_record(self.document, "the campaign's pool")


LINE = TypeAdapter(PoolLine)


class Guess(NamedTuple):
    """A model's answer, its doubt from 0 to 1, and perhaps the words that it is `unsure` of."""

    answer: str
    doubt: float
    unsure: WordDoubts | None = None


class Questions(Protocol):
    """One kind of question about documents."""

    def ask(self, annotated: Document) -> Iterator[Passage]:
        """All that could be asked of the document."""

    def stored(self, annotated: Document) -> Document:
        """The document without what the campaign's models are to predict."""

    def guess(self, annotated: Document, asked: Sequence[Passage]) -> Iterator[Guess]:
        """For each passage, the answer that the annotations give."""

    def label(self, stored: Document, answers: Sequence[tuple[Passage, str]]) -> Document:
        """The document with these answers as its labels."""


def line_of(document: Document, passages: list[Passage]) -> bytes:
    """The stored form of a document and its passages."""
    return LINE.dump_json(PoolLine(passages, to_record(document)), exclude_defaults=True)


def with_events(document: Document) -> Document:
    """The raw text with its events given, so that every model answers about the same ones."""
    events = [Event(each.id, each.start, each.end, each.text) for each in document.events]
    return replace(raw_text(document), events=events, events_given=True)


@dataclass(frozen=True)
class PassagePool:
    """The `StoredPool` of a campaign for events, times, order or dates."""

    lines: Lines
    question: Questions
    annotate: Annotate

    def items(self, keys: Collection[str]) -> dict[str, Item]:
        return {p.item.id: p.item for line in self._with(keys) for p in line.passages}

    def sentences(self) -> Iterator[tuple[str, set[str]]]:
        for line in map(LINE.validate_json, self.lines()):
            yield line.name, {passage.item.text for passage in line.passages}

    def select(
        self,
        is_open: Callable[[str, str], bool],
        size: int,
        strategy: Strategy,
        model: str,
        seed: int,
    ) -> list[str]:
        lines, chance = self._where(is_open), random.Random(seed)
        if strategy.uses_uncertainty:
            guesses = self._guesses(lines, model)
        else:
            guesses = (
                (line.name, p.item.id, Guess("", 0)) for line in lines for p in line.passages
            )
        scored = (
            (
                guess.doubt if guess.unsure else strategy.score(guess.doubt, chance.random()),
                name,
                key,
                guess.unsure,
            )
            for name, key, guess in guesses
        )
        best = heapq.nlargest(_SHORTLIST_FACTOR * size, scored, key=lambda each: each[0])
        if words := [unsure for *_, unsure in best if unsure]:
            order: Iterable[int] = best_first(words)
        else:
            order = strategy.rank([b[0] for b in best], [FAR] * len(best), [b[1] for b in best])
        return [best[index][2] for index in islice(order, size)]

    def predict(self, keys: Collection[str], model: str) -> Labels:
        return {key: guess.answer for _, key, guess in self._guesses(self._with(keys), model)}

    def documents(self, labels: Labels) -> list[Document]:
        return [
            self.question.label(line.read(), [(p, labels[p.item.id]) for p in line.passages])
            for line in self._with(labels)
        ]

    def _guesses(self, lines: Iterable[PoolLine], model: str) -> Iterator[tuple[str, str, Guess]]:
        """Each passage's document and id, and the model's guess."""
        for page in batched(lines, _DOCUMENTS_AT_ONCE):
            checkpoint()
            annotated = raising_failures(self.annotate([line.read() for line in page], model))
            for line, document in zip(page, annotated, strict=True):
                guesses = self.question.guess(document, line.passages)
                for passage, guess in zip(line.passages, guesses, strict=True):
                    yield line.name, passage.item.id, guess

    def _with(self, keys: Collection[str]) -> Iterator[PoolLine]:
        wanted = set(keys)
        return self._where(lambda _, key: key in wanted)

    def _where(self, test: Callable[[str, str], bool]) -> Iterator[PoolLine]:
        for line in map(LINE.validate_json, self.lines()):
            if passages := [each for each in line.passages if test(line.name, each.item.id)]:
                yield PoolLine(passages, line.document)
