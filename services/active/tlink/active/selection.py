"""Spending a budget on a pool that is never held whole."""

import heapq
from array import array
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import asdict, dataclass
from decimal import Decimal
from hashlib import blake2b
from tempfile import TemporaryFile
from typing import Any

import numpy as np
import orjson

from tlink.active.budget import Budget
from tlink.active.candidates import Candidate, candidates_of, pack, unpack
from tlink.active.strategies import Strategy, strategy_named
from tlink.document import Document
from tlink.document.links import LinkKind
from tlink.document.pairs import LEVELS
from tlink.protocols.questions import Question
from tlink.runtime.errors import PreconditionError

# Spreading chooses among this many of the best candidates for each pair that it picks.
_SHORTLIST_FACTOR = 5
_SMALLEST_SHORTLIST = 2_000


@dataclass(frozen=True, slots=True)
class Pick:
    """A pair that was picked, and why.

    `score` is the classifier's uncertainty or, for a random strategy, the draw.
    """

    question: Question
    score: float
    reason: str

    def to_json(self) -> dict[str, Any]:
        question = self.question
        return {
            "document": question.document,
            "event": question.event.id,
            "time": question.time.id,
            "level": question.level,
            "score": self.score,
            "reason": self.reason,
            "key": question.key,
            "text": question.marked,
            "question": question.to_json(),
        }

    @classmethod
    def from_json(cls, value: dict[str, Any]) -> "Pick":
        return cls(Question.from_json(value["question"]), value["score"], value["reason"])


@dataclass(frozen=True, slots=True)
class PoolCounts:
    """The size of a pool.

    Each of the `pairs` is `repeated`, `labelled` (or handed out), or open and in `by_level`.
    """

    documents: int
    pairs: int
    repeated: int
    labelled: int
    by_level: dict[str, int]

    @property
    def open(self) -> int:
        return sum(self.by_level.values())


@dataclass(frozen=True, slots=True)
class Selection:
    """The picks, the best first, with the pool and the budget that they came of."""

    items: list[Pick]
    pool: PoolCounts
    budget: Budget
    strategy: str
    seed: int

    @property
    def cost(self) -> Decimal:
        return self.budget.cost(len(self.items))

    @property
    def saved(self) -> Decimal:
        """Against labelling every open pair of the pool."""
        return self.budget.cost(self.pool.open) - self.cost

    def summary(self) -> dict[str, Any]:
        """Everything but the items, as JSON."""
        levels = [min(pick.question.level, len(LEVELS) - 1) for pick in self.items]
        return {
            "strategy": self.strategy,
            "seed": self.seed,
            "limit": self.budget.limit,
            "price": float(self.budget.price),
            "judgments": self.budget.judgments,
            "cost": float(self.cost),
            "saved": float(self.saved),
            "pool": asdict(self.pool),
            "picked_by_level": {name: levels.count(level) for level, name in enumerate(LEVELS)},
        }

    def to_json(self) -> dict[str, Any]:
        return {"items": [pick.to_json() for pick in self.items], **self.summary()}

    @classmethod
    def from_json(cls, value: dict[str, Any], budget: Budget) -> "Selection":
        """The selection that `to_json` wrote, which was made within this budget."""
        items = list(map(Pick.from_json, value["items"]))
        return cls(items, PoolCounts(**value["pool"]), budget, value["strategy"], value["seed"])


def select(
    annotated: Iterable[Document],
    budget: Budget,
    *,
    strategy: str = "default",
    seed: int = 0,
    exclude: Collection[str] = (),
    kind: LinkKind = LinkKind.TIME,
) -> Selection:
    """Pick from parsed, classified documents. `exclude` holds keys of pairs that are taken."""
    with TemporaryFile() as spool:

        def first() -> Iterator[list[Candidate]]:
            for candidates in (candidates_of(document, kind) for document in annotated):
                spool.write(orjson.dumps(pack(candidates), option=orjson.OPT_APPEND_NEWLINE))
                yield candidates

        def again() -> Iterator[Iterator[Candidate]]:
            spool.seek(0)
            return map(unpack, map(orjson.loads, spool))

        return select_among(
            first(), budget, strategy=strategy, seed=seed, exclude=exclude, again=again
        )


def select_among(
    pool: Iterable[Iterable[Candidate]],
    budget: Budget,
    *,
    strategy: str = "default",
    seed: int = 0,
    exclude: Collection[str] = (),
    again: Callable[[], Iterable[Iterable[Candidate]]] | None = None,
) -> Selection:
    """Pick from the candidates of each document.

    A pool with labels needs `again`, which reads it a second time: a label late in the pool can
    take a pair off the shortlist after the pair that should follow it has been let go.
    """
    chosen = strategy_named(strategy)
    # With the same draws, a random test set would lack the unsure pairs that earlier rounds took.
    salt = f"{seed}" if chosen.uses_uncertainty else f"{seed} random"
    taken = set(exclude)
    shortlist = _Shortlist(max(budget.limit * _SHORTLIST_FACTOR, _SMALLEST_SHORTLIST))
    documents, keys, levels = 0, array("Q"), array("B")
    for candidates in pool:
        documents += 1
        for candidate in candidates:
            key, level = candidate.question.key, candidate.question.level
            keys.append(int(key, 16))
            levels.append(min(level, len(LEVELS) - 1))
            if candidate.label is not None:
                taken.add(key)
                shortlist.discard(key)
            elif key not in taken and chosen.allows(level):
                draw = _draw(key, salt)
                uncertainty = _uncertainty(candidate) if chosen.uses_uncertainty else 1.0
                shortlist.offer(key, (chosen.score(uncertainty, draw), draw), candidate)
    if again and shortlist.has_gaps:
        return select_among(again(), budget, strategy=strategy, seed=seed, exclude=taken)
    picks = _pick(shortlist.best(), chosen, budget.limit)
    return Selection(picks, _count(documents, keys, levels, taken), budget, strategy, seed)


_Entry = tuple[tuple[float, float], Candidate]


class _Shortlist:
    """The best candidates so far, one for each key."""

    def __init__(self, size: int) -> None:
        self._size = size
        self._entries: dict[str, _Entry] = {}
        self._was_cut = self.has_gaps = False

    def offer(self, key: str, priority: tuple[float, float], candidate: Candidate) -> None:
        if key not in self._entries or priority > self._entries[key][0]:
            self._entries[key] = priority, candidate
        if len(self._entries) > 1.2 * self._size:
            kept = heapq.nlargest(self._size, self._entries.items(), key=lambda item: item[1][0])
            self._entries, self._was_cut = dict(kept), True

    def discard(self, key: str) -> None:
        if self._entries.pop(key, None) and self._was_cut:
            self.has_gaps = True

    def best(self) -> list[_Entry]:
        return heapq.nlargest(self._size, self._entries.values(), key=lambda entry: entry[0])


def _draw(key: str, salt: str) -> float:
    """Uniform on [0, 1), and the same wherever in the pool the pair stands."""
    return int.from_bytes(blake2b(f"{salt} {key}".encode(), digest_size=6).digest()) / 2**48


def _uncertainty(candidate: Candidate) -> float:
    if candidate.confidence is None:
        raise PreconditionError(f"{candidate.question.document}: classify it before selecting")
    return 1 - candidate.confidence


def _pick(entries: list[_Entry], strategy: Strategy, limit: int) -> list[Pick]:
    scores = [score for (score, _), _ in entries]
    candidates = [candidate for _, candidate in entries]
    order = strategy.rank(
        scores, [c.structure for c in candidates], [c.question.document for c in candidates]
    )
    seen: Counter[str] = Counter()
    picks = []
    for index in order[:limit]:
        candidate = candidates[index]
        seen[candidate.structure] += 1
        score, why = scores[index], "drawn at random"
        if strategy.uses_uncertainty:
            score = _uncertainty(candidate)
            why = (
                f"the classifier is {candidate.confidence:.0%} sure; "
                f"pick {seen[candidate.structure]} of the structure {candidate.structure}"
            )
        reason = f"Level {candidate.question.level}; {why}"
        picks.append(Pick(candidate.question, round(score, 6), reason))
    return picks


def _count(documents: int, keys: "array[int]", levels: "array[int]", taken: set[str]) -> PoolCounts:
    distinct, first = np.unique(np.frombuffer(keys, np.uint64), return_index=True)
    is_taken = np.isin(distinct, np.array([int(key, 16) for key in taken], np.uint64))
    counts = np.bincount(np.frombuffer(levels, np.uint8)[first[~is_taken]], minlength=len(LEVELS))
    by_level = dict(zip(LEVELS, counts.tolist(), strict=True))
    return PoolCounts(
        documents, len(keys), len(keys) - len(distinct), int(is_taken.sum()), by_level
    )
