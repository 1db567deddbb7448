"""Learning curves for events and times: hide a corpus's sentences, and buy them back."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from tlink.active.simulation import CurvePoint, Rows, Simulation, Split, points_of, share_needed
from tlink.document.doubt import WordDoubts, best_first

SHARES = (0.0, 0.05, 0.1, 0.15, 0.2, 0.3, 0.4, 0.5, 0.7, 1.0)
"""How many of the pool's words are labelled at each retraining. The first is the bundled model."""


class Fitted(Protocol):
    """A tagger that has learnt from some of the sentences."""

    def chances(self, row: int, /) -> Iterable[float]:
        """For each word of a sentence, the chance that it is in a mention."""

    def tally(self, rows: Rows, /) -> tuple[int, int, int]:
        """The mentions that are found rightly, that are found, and that the labels have."""


class SentenceLab(NamedTuple):
    """A corpus of sentences to buy labels from.

    `words` are each sentence's, and `fit` learns from some of the sentences.
    """

    words: Sequence[Sequence[str]]
    fit: Callable[[Rows], Fitted]

    def outcome(self, labelled: Rows, fitted: Fitted, test: Rows) -> list[int]:
        """The words that were bought, and the tally."""
        return [sum(len(self.words[row]) for row in labelled), *fitted.tally(test)]

    def curve(self, split: Split, seed: int | None) -> Iterator[list[int]]:
        """The outcomes short of the whole pool. With a `seed`, sentences are bought at random."""
        lengths = np.array(list(map(len, self.words)))
        labelled, total = split.pool[:0], lengths[split.pool].sum()
        ranked = np.random.default_rng(seed or 0).permutation(split.pool)
        for share in SHARES[:-1]:
            room = share * total - lengths[labelled].sum()
            bought, ranked = np.split(ranked, [(lengths[ranked].cumsum() <= room).sum()])
            labelled = np.concatenate([labelled, bought])
            fitted = self.fit(labelled)
            yield self.outcome(labelled, fitted, split.test)
            if seed is None:
                unsure = [WordDoubts.of(self.words[row], fitted.chances(row)) for row in ranked]
                ranked = ranked[list(best_first(unsure))]


def simulate_sentences(
    lab: SentenceLab,
    task: str,
    strategies: Sequence[str],
    splits_of: Callable[[int], Sequence[Split]],
    seeds: int,
    progress: Callable[[float], None] = lambda done: None,
) -> Simulation:
    """Draws each strategy's learning curve. A point's `labels` are words, its `accuracy` F1."""
    runs: dict[str, list[NDArray[Any]]] = {name: [] for name in strategies}
    known: dict[tuple[bytes, int | str | None], list[list[int]]] = {}
    for seed in range(seeds):
        progress(seed / seeds)
        splits = splits_of(seed)
        for name, own in runs.items():
            chance, curves = seed if name == "random" else None, []
            for split in splits:  # what no seed changes is worked out once
                pool = split.pool.tobytes()
                if (pool, "all") not in known:
                    known[pool, "all"] = [lab.outcome(split.pool, lab.fit(split.pool), split.test)]
                if (pool, chance) not in known:
                    known[pool, chance] = list(lab.curve(split, chance))
                curves.append(known[pool, chance] + known[pool, "all"])
            words, right, found, wanted = np.sum(curves, axis=0).T
            f1 = 2 * right / np.maximum(found + wanted, 1)
            own.append(np.column_stack([words / len(splits), f1]))
    curves_by_name: dict[str, list[CurvePoint]] = {
        name: points_of(own) for name, own in runs.items()
    }
    full = next(iter(curves_by_name.values()))[-1]
    needed = {name: share_needed(curve, full) for name, curve in curves_by_name.items()}
    return Simulation(curves_by_name, full, None, needed, seeds, int(wanted[-1]), task)
