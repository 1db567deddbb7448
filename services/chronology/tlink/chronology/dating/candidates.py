"""The anchors at which each event's period could start or end, and their features."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from tlink.chronology.dating.anchor import Anchor, distinct
from tlink.chronology.dating.anchors import Anchors
from tlink.chronology.dating.constraints import obey_prepositions, possible_periods
from tlink.chronology.dating.features import (
    ANCHOR_FEATURES,
    MODIFIES,
    TREE_FEATURES,
    AnchorFeatures,
)
from tlink.chronology.dating.offers import ROLE_BITS, Offer, Offers, Role
from tlink.chronology.dating.scales import bits
from tlink.chronology.dating.story import OPEN_ROW, Story

SLOTS = 20
"""The most anchors that an event chooses among. Slot 0 stands for an open side."""
FAR = 1e13
"""Where an open side lies, in seconds."""

_OWN = 5
CANDIDATE_FEATURES = ROLE_BITS + ANCHOR_FEATURES + TREE_FEATURES + 12

_SENTENCES_APART = (-20, -8, -4, -3, -2, -1, 0, 1, 2, 4, 10)
TIES = 2 * (len(_SENTENCES_APART) + 7)

Place = tuple[int, int]
"""The index of a sentence, and of a word in it."""


@dataclass(slots=True)
class Candidates:
    """For some events, arrays of [event, slot]. `anchors` has None for the open side.

    `firsts` and `lasts` are seconds. `axes` is 0 in the calendar, 1 on the story's own axis, and
    -1 for the open side. `allowed[event, start, end]` marks the pairs of slots that make a period.
    `periods` numbers the anchors so that equal periods have equal numbers. `is_own` marks the times
    of the event's sentence, and `modifies` those that depend on its word.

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
    ties: NDArray[np.int64]
    voices: NDArray[np.bool_]
    is_own: NDArray[np.bool_]
    modifies: NDArray[np.bool_]


class CandidateFinder:
    """Lists the candidates of one story's events."""

    def __init__(self, story: Story, anchors: Anchors) -> None:
        self._story, self._anchors = story, anchors
        self._offers, self._paragraphs = Offers(story, anchors), np.array(story.paragraphs)
        self._features = AnchorFeatures(story, anchors, self._offers.counts)
        self._numbers: dict[Anchor | None, int] = {None: 0}
        # A row for each anchor: its network row, first, last, axis, sentence, and its features.
        self._table: list[tuple[float, ...]] = [
            (OPEN_ROW, -FAR, FAR, -1, -1, *[0] * ANCHOR_FEATURES)
        ]

    def of(self, places: Sequence[Place]) -> Candidates:
        """The candidates of the events at these places, which are in text order."""
        slots: list[list[Anchor | None]] = []
        numbers, roles = (np.zeros((len(places), SLOTS), np.int64) for _ in range(2))
        trees = np.zeros((len(places), SLOTS, TREE_FEATURES), np.float32)
        current = np.zeros(len(places), np.int64)
        around: list[Offer] = []
        for event, (index, word) in enumerate(places):
            if not event or places[event - 1][0] != index:
                around = self._offers.around(index)
            own = self._own(index, word)
            same = self._offers.same_word(index, word)
            offered = distinct([*((a, Role.OWN) for a in own), same, *around])
            kept = [None, *offered][:SLOTS]
            slots.append(kept)
            numbers[event, : len(kept)] = [self._number(anchor) for anchor in kept]
            roles[event, : len(kept)] = [Role.OPEN, *offered.values()][:SLOTS]
            current[event] = self._number(around[0][0])
            for slot, anchor in enumerate(kept[: len(own) + 1]):
                if anchor and anchor.sentence == index:
                    trees[event, slot] = self._features.of_pair(index, word, anchor)
        candidates = self._assemble(places, slots, numbers, roles, trees, current)
        for place, anchors, allowed in zip(places, slots, candidates.allowed, strict=True):
            if place[0] in self._anchors.by_sentence:
                obey_prepositions(self._story, self._features, *place, anchors, allowed)
        return candidates

    def _own(self, index: int, word: int) -> list[Anchor]:
        """The anchors of the event's sentence, the nearest first."""
        own = self._anchors.by_sentence.get(index, [])
        if len(own) < 2:
            return own
        return sorted(own, key=lambda a: abs(a.mention.head - word) if a.mention else 0)[:_OWN]

    def _number(self, anchor: Anchor | None) -> int:
        """The anchor's row in the table of anchors, which is filled on first use."""
        if anchor and anchor not in self._numbers:
            self._numbers[anchor] = len(self._table)
            place = (anchor.row, *anchor.period.extent, anchor.sentence)
            self._table.append((*place, *self._features.of_anchor(anchor)))
        return self._numbers[anchor]

    def _assemble(
        self,
        places: Sequence[Place],
        slots: list[list[Anchor | None]],
        numbers: NDArray[np.int64],
        roles: NDArray[np.int64],
        trees: NDArray[np.float32],
        current: NDArray[np.int64],
    ) -> Candidates:
        """Adds how far each anchor lies from its event, in the text and from the story's time."""
        used, inverse = np.unique(np.column_stack([numbers, current]), return_inverse=True)
        table = np.array([self._table[number] for number in used.tolist()])
        inverse = inverse.reshape(len(places), SLOTS + 1)
        facts = table[:, :5][inverse]
        rows, firsts, lasts, axes, sentences = facts[:, :-1].transpose(2, 0, 1)
        _, now_first, now_last, now_axis, _ = facts[:, -1:].transpose(2, 0, 1)

        own = np.array([index for index, _ in places])[:, None]
        paragraphs = self._paragraphs
        in_text = sentences >= 0
        apart = (sentences - own) * in_text
        breaks = np.abs(paragraphs[sentences.astype(int)] - paragraphs[own]) * in_text
        seconds = np.maximum(firsts - now_last, 0) + np.minimum(lasts - now_first, 0)
        ahead = np.log1p(np.abs(seconds) / 60) / 12 * (axes == now_axis)
        lost = np.abs(self._features.lost[own + 1] - self._features.lost[sentences.astype(int) + 1])
        is_own, modifies = in_text & (apart == 0), trees[..., MODIFIES] > 0
        distances = [
            np.log1p(np.maximum(apart, 0)) / 3,
            np.log1p(np.maximum(-apart, 0)) / 3,
            apart == -1,
            np.log1p(breaks) / 2,
            in_text & (breaks == 0),
            ahead * (seconds > 0),
            ahead * (seconds < 0),
            axes == now_axis,
            np.log1p(lost),
            ~is_own & (self._features.lost[own + 1] > self._features.lost[own]),
            ~is_own & modifies.any(1, keepdims=True),
            ~is_own & is_own.any(1, keepdims=True),
        ]
        parts = [
            bits(roles.ravel().tolist(), ROLE_BITS).reshape(*roles.shape, -1),
            table[:, 5:].astype(np.float32)[inverse[:, :-1]],
            trees,
            np.stack(distances, -1, dtype=np.float32),
        ]
        allowed = possible_periods(firsts, lasts, axes, roles != 0)
        features = np.concatenate(parts, -1)
        _, periods = np.unique(table[:, 1:4], axis=0, return_inverse=True)
        return Candidates(
            *(slots, rows.astype(np.int64), features, firsts, lasts, axes.astype(np.int64)),
            allowed=allowed,
            periods=periods.ravel()[inverse[:, :-1]],
            ties=self._ties(places),
            voices=np.ones(len(places), np.bool_),
            is_own=is_own,
            modifies=modifies,
        )

    def _ties(self, places: Sequence[Place]) -> NDArray[np.int64]:
        """For each two events: how many sentences apart they are, or how they lie in their one
        sentence; and whether they have the same lemma."""
        sentences, numbers = self._story.sentences, dict[str, int]()
        facts = [
            (i, w, sentences[i].heads[w], numbers.setdefault(sentences[i].lemmas[w], len(numbers)))
            for i, w in places
        ]
        index, word, head, lemma = np.array(facts).T
        apart = index - index[:, None]
        across = np.searchsorted(_SENTENCES_APART, apart)
        within = (word > word[:, None]) + 2 * (head[:, None] == word) + 4 * (head == word[:, None])
        ties = np.where(apart == 0, len(_SENTENCES_APART) + 1 + within, across)
        return np.asarray(2 * ties + (lemma == lemma[:, None]), np.int64)
