"""Groups a collection's tellings by the happening that they tell.

The chances below were chosen on ECB+'s and Event StoryLine's training and development topics.
"""

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tlink.chronology.happenings.clustering import Clusters, Pair
from tlink.chronology.happenings.scorer import Scored, bundled_scorer
from tlink.chronology.happenings.telling import Telling
from tlink.chronology.happenings.tellings import Tellings
from tlink.chronology.happenings.vetoes import Vetoes
from tlink.chronology.happenings.words import Ints, Places
from tlink.runtime.stopping import checkpoint

LIKELY = 0.33
"""The mean chance from which joining two groups gives the best CoNLL F1."""
SURE = 0.7
"""The mean chance from which a timeline joins two groups."""
ON_ONE_DAY = 0.25
"""The same, for groups that are dated to the same day."""
DISPUTED = 0.35
"""The same, for groups that disagree. It can be low, since their entry shows both sides."""
_LEAST = min(LIKELY, SURE, ON_ONE_DAY, DISPUTED)
_IN_A_LOT = 4096


class Lot(NamedTuple):
    """Some tellings, by their places and in order, that can join no others, and their pairs.

    `subjects` pairs the quake of "a quake struck" with its verb. `across` are the places of those
    that are linked with another document's, at whatever remove.
    """

    tellings: dict[int, Telling]
    pairs: list[Pair]
    chorus: list[list[int]]
    subjects: list[list[int]]
    across: list[int]


class Groups(NamedTuple):
    """For each telling, the names of its `sure` group and of the `likely` one that holds that.

    A group is named by the place of one of its tellings.
    """

    sure: Places
    likely: Places


def find_groups(tellings: Tellings) -> Groups:
    scored = bundled_scorer().score(tellings) if tellings else Scored()
    return groups_of(tellings, scored, parts_of(tellings, scored))


def groups_of(tellings: Tellings, scored: Scored, parts: Places) -> Groups:
    """The groups within each of the `parts`."""
    groups, habits = Groups(np.arange(len(parts)), np.arange(len(parts))), tellings.habits()
    for lot in lots(tellings, scored, parts):
        clusters = sure_clusters(lot, habits)
        names = clusters.names()
        groups.sure[list(names)] = list(names.values())
        clusters.join(LIKELY, among=lot.across)
        names = clusters.names()
        groups.likely[list(names)] = list(names.values())
    return groups


def parts_of(tellings: Tellings, scored: Scored) -> Places:
    """For each telling, the first of those that it may come to join, at whatever remove."""
    pairs = np.column_stack((scored.first, scored.second))
    links = np.concatenate((pairs[scored.chances >= _LEAST], scored.chorus, tellings.subjects))
    return _connected(len(tellings), links)


def lots(tellings: Tellings, scored: Scored, parts: Places) -> Iterator[Lot]:
    """The tellings that may join another, a few thousand at a time, which bounds the memory."""
    subjects = tellings.subjects
    sizes = np.bincount(parts, minlength=len(parts))
    sizes[sizes == 1] = 0
    lot_of = np.where(sizes > 0, (sizes.cumsum() - sizes) // _IN_A_LOT, -1)[parts]
    documents, is_across = tellings.documents, np.zeros(len(parts), bool)
    is_across[parts[documents != documents[parts]]] = True
    numbers = np.arange(lot_of.max(initial=-1) + 2)

    def by_lot(lots: Places) -> Iterator[Places]:
        order = lots.argsort(kind="stable")
        return (order[start:end] for start, end in pairwise(lots[order].searchsorted(numbers)))

    is_within = parts[scored.first] == parts[scored.second]
    lots_of_pairs = np.where(is_within, lot_of[scored.first], -1)
    every = lot_of, lots_of_pairs, lot_of[scored.chorus[:, 0]], lot_of[subjects[:, 0]]
    for places, own, in_chorus, of_subjects in zip(*map(by_lot, every), strict=True):
        checkpoint()
        yield Lot(
            {place: tellings[place] for place in places.tolist()},
            list(zip(*(each[own].tolist() for each in scored[:3]), strict=True)),
            scored.chorus[in_chorus].tolist(),
            subjects[of_subjects].tolist(),
            places[is_across[parts[places]]].tolist(),
        )


def _connected(count: int, links: Ints) -> Places:
    """For each of so many places, the least that a chain of links leads to."""
    parts = np.arange(count)
    while len(links := links[parts[links[:, 0]] != parts[links[:, 1]]]):
        ends = parts[links]
        np.minimum.at(parts, ends.max(1), ends.min(1))
        while not np.array_equal(parts, further := parts[parts]):
            parts = further
    return parts


def likely_clusters(lot: Lot) -> Clusters:
    """The groups by the scorer alone."""
    clusters = Clusters(lot.tellings, lot.pairs)
    clusters.join(LIKELY)
    return clusters


def sure_clusters(lot: Lot, habits: NDArray[np.bool_]) -> Clusters:
    """The groups that a timeline shows.

    Tellings that agree are joined first. So two documents that both tell of two payments give two
    entries, and no conflict.
    """
    clusters, vetoes = Clusters(lot.tellings, lot.pairs), Vetoes(lot.tellings, habits)
    clusters.join(SURE, vetoes.restating)
    clusters.join_pairs(lot.chorus, vetoes.chorusing)
    clusters.join(SURE, vetoes.retelling)
    clusters.join(ON_ONE_DAY, vetoes.coinciding)
    clusters.join(DISPUTED, vetoes.disputing)
    clusters.join_pairs(lot.subjects, vetoes.taking_place)
    return clusters
