"""Reads a new campaign's pool, and keeps only what can be asked about."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import groupby

import orjson

from tlink.active.campaigns.passages import LINE, Passage, PoolLine, Questions, line_of
from tlink.active.campaigns.stored_pool import Annotate
from tlink.active.candidates import Candidate, candidates_of, pack
from tlink.batching.batches import Batch, batches, isolated
from tlink.document import Document, Failure
from tlink.formats.corpora.merge import fingerprint
from tlink.protocols.items import MAX_ITEM_CHARACTERS, Item, Kind
from tlink.protocols.parser import DocumentParser
from tlink.runtime.errors import InputError, LimitError
from tlink.runtime.stopping import checkpoint

MAX_POOL_PAIRS = 1_000_000

PoolInput = Iterable[Document | Failure | Item]


class Intake:
    """Turns a new pool into the lines to store. `sizes` then counts the items by document."""

    def __init__(self) -> None:
        self._failures: list[Failure] = []
        self._left_out: Counter[str] = Counter()
        self.sizes: Counter[str] = Counter()
        self.ready_made = 0

    def pair_lines(self, pool: PoolInput, parser: DocumentParser, relabel: bool) -> Iterator[bytes]:
        """A line for each document that has event-time pairs to ask about.

        A pair is kept only where it first comes, so wire copy cannot leak into the test set.
        """
        seen: set[str] = set()
        parse = partial(isolated, lambda some: parser.parse(some, all_trees=False))
        for document in self._through(parse, pool):
            if isinstance(document, Item):
                raise InputError("a campaign for relations needs documents, not ready-made items")
            kept = []
            for candidate in candidates_of(document):
                key, length = candidate.question.key, len(candidate.question.sentence)
                if key not in seen and length <= MAX_ITEM_CHARACTERS:
                    seen.add(key)
                    if self._is_asked(candidate, relabel):
                        kept.append(replace(candidate, confidence=None, label=None))
            _check_count(len(seen))
            if kept:
                self.sizes[document.id] += len(kept)
                yield orjson.dumps(pack(kept))

    def passage_lines(
        self, pool: PoolInput, kind: Kind, question: Questions, annotate: Annotate, model: str
    ) -> Iterator[bytes]:
        """A line for each document or ready-made item. A repeated passage is asked about once."""
        ids: set[str] = set()
        seen: set[tuple[str, ...]] = set()
        for entry in self._through(lambda batch: annotate(batch, model), pool):
            if isinstance(entry, Item):
                self._check_ready_made(entry, kind)
                passages = [Passage(entry)]
                yield LINE.dump_json(PoolLine(passages), exclude_defaults=True)
            else:
                asked = {_content(each.item): each for each in question.ask(entry)}
                if passages := [each for content, each in asked.items() if content not in seen]:
                    self.sizes[entry.id] += len(passages)
                    yield line_of(question.stored(entry), passages)
                seen.update(asked)
            for item in (passage.item for passage in passages):
                if item.id in ids:
                    raise InputError(f"two items have the id {item.id[:80]!r}")
                ids.add(item.id)
            _check_count(len(ids))
        if not ids:
            asked_about = kind if kind.is_ticked else "events"
            raise InputError(f"the pool has no sentence with {asked_about} to ask about")

    def warnings(self) -> list[str]:
        """What was left out of the pool, and why."""
        found = []
        if self._failures:
            first = self._failures[0].reason
            found.append(f"{len(self._failures):,} documents were left out, such as: {first}")
        return found + [
            f"{n:,} pairs were left out, as {why}." for why, n in self._left_out.items()
        ]

    def _is_asked(self, candidate: Candidate, relabel: bool) -> bool:
        if relabel:
            return candidate.label is not None
        if candidate.label is not None:
            self._left_out["the pool already labels them"] += 1
        elif candidate.question.time.type in ("DURATION", "SET") and candidate.question.level:
            # Nobody can say whether "said" comes before "three days".
            self._left_out["their time is the length or frequency of another event"] += 1
        else:
            return True
        return False

    def _check_ready_made(self, item: Item, kind: Kind) -> None:
        item.check_fits(kind)
        if item.gold:
            raise InputError(f"item {item.id}: add gold questions once the campaign exists")
        self.ready_made += 1

    def _through(
        self, stage: Callable[[Batch], Iterable[Document | Failure]], pool: PoolInput
    ) -> Iterator[Document | Item]:
        """The pool's items as they are, and its documents as the stage leaves them."""
        for are_items, run in groupby(pool, lambda entry: isinstance(entry, Item)):
            if are_items:
                yield from (entry for entry in run if isinstance(entry, Item))
                continue
            for batch in batches(entry for entry in run if not isinstance(entry, Item)):
                checkpoint()
                results = list(stage(batch))
                self._failures += [result for result in results if isinstance(result, Failure)]
                yield from (result for result in results if isinstance(result, Document))


def _content(item: Item) -> tuple[str, ...]:
    """The same for the same question in any copy of its passage."""
    cuts = [0, *(span.end for span in (item.event, item.other) if span)]
    return tuple(fingerprint(item.text[cut:]) for cut in cuts)


def _check_count(items: int) -> None:
    if items > MAX_POOL_PAIRS:
        raise LimitError(f"a campaign's pool is limited to {MAX_POOL_PAIRS:,} pairs or items")
