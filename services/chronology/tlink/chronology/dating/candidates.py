"""The anchors at which each event's period could start or end, and their features."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tlink.chronology.dating.anchor import Anchor, distinct
from tlink.chronology.dating.anchors import Anchors
from tlink.chronology.dating.constraints import obey_preposition, possible_periods
from tlink.chronology.dating.features import ANCHOR_FEATURES, TREE_FEATURES, AnchorFeatures
from tlink.chronology.dating.offers import ROLE_BITS, Offers, Role, Setting
from tlink.chronology.dating.scales import bits, renumbered
from tlink.chronology.dating.story import Place, Story
from tlink.chronology.dating.table import AnchorTable
from tlink.chronology.dating.ties import ties_of

SLOTS = 20
"""The most anchors that an event chooses among. Slot 0 stands for an open side."""

_OWN = 5
_OF_THE_ANCHOR = slice(ROLE_BITS, ROLE_BITS + ANCHOR_FEATURES)
_OF_THE_TREE = slice(_OF_THE_ANCHOR.stop, _OF_THE_ANCHOR.stop + TREE_FEATURES)
CANDIDATE_FEATURES = _OF_THE_TREE.stop + 12


@dataclass(slots=True)
class Candidates:
    """For some events, arrays of [event, slot]. `anchors` has None for the open side.

    `firsts` and `lasts` are seconds. `axes` is 0 in the calendar, 1 on the story's own axis, and
    -1 for the open side. `allowed[event, start, end]` marks the pairs of slots that make a period.
    `periods` numbers the anchors so that equal periods have equal numbers, and `confidences` are
    their own. `is_own` marks the times of the event's sentence, and `modifies` those that depend on
    its word.

    Events sway each other's dates: `ties[event, other]` says how two lie in the text, as a number
    below `TIES`, and `voices` marks the events that may sway others.
    """

    anchors: list[list[Anchor | None]]
    rows: NDArray[np.int64]
    features: NDArray[np.float32]
    firsts: NDArray[np.float64]
    lasts: NDArray[np.float64]
    axes: NDArray[np.int64]
    allowed: NDArray[np.bool_]
    periods: NDArray[np.int64]
    confidences: NDArray[np.float64]
    ties: NDArray[np.int64]
    voices: NDArray[np.bool_]
    is_own: NDArray[np.bool_]
    modifies: NDArray[np.bool_]


class _Lineup(NamedTuple):
    """An event's anchors. `slots` has a row of their numbers in the table and a row of their roles,
    and `current` is the number of the story's current time."""

    anchors: list[Anchor | None]
    slots: NDArray[np.int64]
    current: int


class CandidateFinder:
    """Lists the candidates of one story's events."""

    def __init__(self, story: Story, anchors: Anchors) -> None:
        self._story, self._anchors = story, anchors
        self._offers, self._paragraphs = Offers(story, anchors), np.array(story.paragraphs)
        self._features = AnchorFeatures(story, anchors, self._offers.counts)
        self._around = cache(self._offers.around)
        self._lineups: dict[tuple[object, ...], _Lineup] = {}
        known = [anchors.origin, *anchors.in_order, *self._offers.whole_days.values()]
        known += [anchors.today] if anchors.today else []
        self._table = AnchorTable(known)
        self._described = np.zeros((1 + len(known), CANDIDATE_FEATURES), np.float32)
        self._described[1:, _OF_THE_ANCHOR] = list(map(self._features.of_anchor, known))

    def of(self, places: Sequence[Place]) -> Candidates:
        """The candidates of the events at these places, which are in text order."""
        settings = {index: self._offers.setting(index) for index in dict(places)}
        lineups = [self._lineup(index, word, settings[index]) for index, word in places]
        numbers, roles = np.array([lineup.slots for lineup in lineups]).transpose(1, 0, 2).copy()
        table, own = self._table, np.array([index for index, _ in places])[:, None]
        firsts, lasts, axes = table.firsts[numbers], table.lasts[numbers], table.axes[numbers]
        sentences = table.sentences[numbers]
        candidates = Candidates(
            anchors=[lineup.anchors for lineup in lineups],
            rows=table.rows[numbers],
            features=self._described.take(numbers, 0),
            firsts=firsts,
            lasts=lasts,
            axes=axes,
            allowed=possible_periods(firsts, lasts, axes, roles != 0),
            periods=renumbered(table.periods[numbers])[1],
            confidences=table.confidences[numbers],
            ties=ties_of(self._story.sentences, places),
            voices=np.ones(len(places), np.bool_),
            is_own=sentences == own,
            modifies=np.zeros(numbers.shape, np.bool_),
        )
        candidates.features[..., :ROLE_BITS] = bits(roles, ROLE_BITS)
        self._add_trees(candidates, places)
        current = np.array([lineup.current for lineup in lineups])[:, None]
        self._add_distances(candidates, own, sentences, current)
        return candidates

    def _lineup(self, index: int, word: int, setting: Setting) -> _Lineup:
        """Most events share theirs with those around them."""
        own, same = self._own(index, word), self._offers.same_word(index, word)
        if (key := (setting, same, *own)) not in self._lineups:
            around = self._around(setting)
            offered = distinct([*[(a, Role.OWN) for a in own], (same, Role.SAME_WORD), *around])
            anchors, numbers = [None, *offered][:SLOTS], self._table.numbers
            slots = np.zeros((2, SLOTS), np.int64)
            slots[0, : len(anchors)] = [numbers[anchor] for anchor in anchors]
            slots[1, : len(anchors)] = [Role.OPEN, *offered.values()][:SLOTS]
            self._lineups[key] = _Lineup(anchors, slots, numbers[around[0][0]])
        return self._lineups[key]

    def _own(self, index: int, word: int) -> list[Anchor]:
        """The anchors of the event's sentence, the nearest first."""
        own = self._anchors.by_sentence.get(index, [])
        if len(own) < 2:
            return own
        return sorted(own, key=lambda a: abs(a.mention.head - word) if a.mention else 0)[:_OWN]

    def _add_trees(self, candidates: Candidates, places: Sequence[Place]) -> None:
        """Adds how each event is joined to the times of its sentence, and what that rules out."""
        for event, slot in np.argwhere(candidates.is_own).tolist():
            (index, word), anchors = places[event], candidates.anchors[event]
            anchor = anchors[slot]
            assert anchor is not None
            verb = self._story.syntax(index).predicate(word)
            modifies = self._features.modifies(anchor, verb)
            if slot <= _OWN:
                tree = self._features.of_pair(index, word, anchor)
                candidates.features[event, slot, _OF_THE_TREE] = tree
                candidates.modifies[event, slot] = modifies
            if modifies and anchor not in self._features.edges:
                obey_preposition(self._story, verb, anchors, slot, candidates.allowed[event])

    def _add_distances(
        self,
        candidates: Candidates,
        own: NDArray[np.int64],
        sentences: NDArray[np.int64],
        current: NDArray[np.int64],
    ) -> None:
        """Adds how far each anchor lies from its event, in the text and from the story's time."""
        table, in_text = self._table, sentences >= 0
        on_its_axis = candidates.axes == table.axes[current]
        apart = (sentences - own) * in_text
        breaks = np.abs(self._paragraphs[sentences] - self._paragraphs[own]) * in_text
        seconds = np.maximum(candidates.firsts - table.lasts[current], 0)
        seconds += np.minimum(candidates.lasts - table.firsts[current], 0)
        ahead = np.log1p(np.abs(seconds) / 60) / 12 * on_its_axis
        lost, is_outside = self._features.lost, ~candidates.is_own
        distances = [
            np.log1p(np.maximum(apart, 0)) / 3,
            np.log1p(np.maximum(-apart, 0)) / 3,
            apart == -1,
            np.log1p(breaks) / 2,
            in_text & (breaks == 0),
            ahead * (seconds > 0),
            ahead * (seconds < 0),
            on_its_axis,
            np.log1p(np.abs(lost[own + 1] - lost[sentences + 1])),
            is_outside & (lost[own + 1] > lost[own]),
            is_outside & candidates.modifies.any(1, keepdims=True),
            is_outside & candidates.is_own.any(1, keepdims=True),
        ]
        for column, values in enumerate(distances, _OF_THE_TREE.stop):
            candidates.features[..., column] = values
