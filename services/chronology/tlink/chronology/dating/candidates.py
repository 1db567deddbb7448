"""The anchors at which each event's period could start or end, and their features."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from tlink.chronology.dating.anchors import Anchor, Anchors, bits, distinct, gap, log_scale
from tlink.chronology.dating.offers import ROLE_BITS, Offer, Offers, Role
from tlink.chronology.dating.period import DAY
from tlink.chronology.dating.readings import Form
from tlink.chronology.dating.story import KINDS, OPEN_ROW, Story
from tlink.chronology.dating.wording import WITHIN, bound_of, governor_of, marker_of
from tlink.document import Relation
from tlink.document.model import Basis
from tlink.document.pairs import head_word, lineage, tree_path
from tlink.document.spans import by_sentence
from tlink.english.signals import is_period

SLOTS = 20
"""The most anchors that an event chooses among. Slot 0 stands for an open side."""
FAR = 1e13
"""Where an open side lies, in seconds."""

_OWN = 5
_RELATIONS = list(Relation)
_MARKERS = (WITHIN, {"for"}, {"between"}, {"to"}, {"of"}, {"within"}, {""})
_CROSSED = ("conj", "ccomp", "advcl", "acl", "xcomp", "parataxis", "nmod", "appos")
_BASES = (Basis.STATED, Basis.COMPLETED, Basis.COMPUTED)


_ANCHOR_FEATURES = 12 + len(_BASES) + len(KINDS) + len(_MARKERS) + len(_RELATIONS)
_TREE_FEATURES = 8 + len(_CROSSED) + len(_RELATIONS)
CANDIDATE_FEATURES = ROLE_BITS + _ANCHOR_FEATURES + _TREE_FEATURES + 8

_SENTENCES_APART = (-20, -8, -4, -3, -2, -1, 0, 1, 2, 4, 10)
TIES = 2 * (len(_SENTENCES_APART) + 7)

Place = tuple[int, int]
"""The index of a sentence, and of a word in it."""


@dataclass(slots=True)
class Candidates:
    """For some events, arrays of [event, slot]. `anchors` has None for the open side.

    `firsts` and `lasts` are seconds. `axes` is 0 in the calendar, 1 on the story's own axis, and
    -1 for the open side. `allowed[event, start, end]` marks the pairs of slots that make a period.
    `periods` numbers the anchors so that equal periods have equal numbers.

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


class CandidateFinder:
    def __init__(self, story: Story, anchors: Anchors) -> None:
        self._story, self._anchors = story, anchors
        in_order = anchors.in_order
        self._offers = Offers(story, anchors)
        self._links = self._links_by_place()
        self._edges = self._edges_of_periods()
        self._neighbours = {
            anchor: (before, after)
            for before, anchor, after in zip(
                [None, *in_order], in_order, [*in_order[1:], None], strict=False
            )
        }
        self._numbers: dict[Anchor | None, int] = {None: 0}
        # A row for each anchor: its network row, first, last, axis, sentence, and its features.
        self._table: list[tuple[float, ...]] = [
            (OPEN_ROW, -FAR, FAR, -1, -1, *[0] * _ANCHOR_FEATURES)
        ]

    def of(self, places: Sequence[Place]) -> Candidates:
        """The candidates of the events at these places, which are in text order."""
        slots: list[list[Anchor | None]] = []
        numbers, roles = (np.zeros((len(places), SLOTS), np.int64) for _ in range(2))
        trees = np.zeros((len(places), SLOTS, _TREE_FEATURES), np.float32)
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
                    trees[event, slot] = self._tree_features(index, word, anchor)
        candidates = self._assemble(places, slots, numbers, roles, trees, current)
        for place, anchors, allowed in zip(places, slots, candidates.allowed, strict=True):
            if place[0] in self._anchors.by_sentence:
                self._obey_prepositions(*place, anchors, allowed)
        return candidates

    def _obey_prepositions(
        self, index: int, word: int, anchors: list[Anchor | None], allowed: NDArray[np.bool_]
    ) -> None:
        """Rules out "in May" for "closed until May", whatever the network would make of it."""
        syntax = self._story.syntax(index)
        verb = syntax.predicate(word)
        outside = [n for n, anchor in enumerate(anchors) if anchor and anchor.sentence != index]
        for slot, anchor in enumerate(anchors):
            if not anchor or not anchor.mention or slot in outside or anchor.form >= Form.COUNTED:
                continue
            bound = bound_of(syntax, anchor.mention)
            is_own = bound and governor_of(syntax, anchor.mention) == verb
            if not is_own or anchor in self._edges or marker_of(syntax, anchor.mention) == "from":
                continue
            kept = np.zeros_like(allowed)
            if self._story.statuses(index).is_only_delayed(verb):
                kept[slot, slot] = True
            elif bound in (Relation.BEFORE, Relation.BEFORE_OR_OVERLAP):
                kept[:, slot], kept[[slot, *outside], slot] = True, False
            else:
                kept[slot, :], kept[slot, [slot, *outside]] = True, False
            if (allowed & kept).any():
                allowed &= kept

    def _own(self, index: int, word: int) -> list[Anchor]:
        """The anchors of the event's sentence, the nearest first."""
        own = self._anchors.by_sentence.get(index, [])
        if len(own) < 2:
            return own
        return sorted(own, key=lambda a: abs(a.mention.head - word) if a.mention else 0)[:_OWN]

    def _links_by_place(self) -> dict[tuple[int, str], tuple[Relation, float]]:
        """What the classifier says of each event's head word and each time's id."""
        document, sentences = self._story.document, self._story.sentences
        words = {
            event.id: head_word(sentences[index], event)
            for index, events in by_sentence(sentences, document.events).items()
            if index in self._story.times
            for event in events
        }
        return {
            (words[link.event], link.time): (link.relation, link.confidence or 1.0)
            for link in document.links
            if link.event in words
        }

    def _edges_of_periods(self) -> dict[Anchor, int]:
        """1 for the anchor that opens "from May to June", and -1 for the one that closes it."""
        edges = {}
        for index, own in self._anchors.by_sentence.items():
            for start, end in pairwise(own):
                assert start.mention is not None and end.mention is not None
                if is_period(self._story.sentences[index], start.mention.words, end.mention.words):
                    edges[start], edges[end] = 1, -1
        return edges

    def _number(self, anchor: Anchor | None) -> int:
        """The anchor's row in the table of anchors, which is filled on first use."""
        if anchor and anchor not in self._numbers:
            self._numbers[anchor] = len(self._table)
            place = (anchor.row, *anchor.period.extent, anchor.sentence)
            self._table.append((*place, *self._anchor_features(anchor)))
        return self._numbers[anchor]

    def _anchor_features(self, anchor: Anchor) -> tuple[float, ...]:
        period, mention = anchor.period, anchor.mention
        marker, bound, kind = "none", None, None
        if mention:
            syntax, kind = self._story.syntax(anchor.sentence), self._story.kinds[anchor.sentence]
            marker, bound = marker_of(syntax, mention), bound_of(syntax, mention)
        before, after = self._neighbours.get(anchor, (None, None))
        from_today = gap(period, self._story.today)
        return (
            period.is_relative,
            period.clock is not None,
            log_scale(period.length),
            from_today,
            from_today > 0,
            gap(period, before and before.period),
            gap(period, after and after.period),
            math.log1p(self._offers.counts[period.first // DAY]) / 2,
            self._edges.get(anchor) == 1,
            self._edges.get(anchor) == -1,
            anchor.form is Form.LASTING_FROM,
            anchor.form is Form.LASTING_TO,
            *[anchor.basis is each for each in _BASES],
            *[kind is each for each in KINDS],
            *[marker in each for each in _MARKERS],
            *[bound is each for each in _RELATIONS],
        )

    def _tree_features(self, index: int, word: int, anchor: Anchor) -> list[float]:
        """How the event's word and a time in its sentence are joined."""
        assert anchor.mention is not None
        syntax, time = self._story.syntax(index), anchor.mention.head
        above = lineage(syntax.heads, syntax.predicate(word))
        path = tree_path(above, lineage(syntax.heads, time))
        ups = sum(step in above for step in path) - 1
        crossed = {syntax.relations[step] for place, step in enumerate(path) if place != ups}
        relation, confidence = self._links.get((word, anchor.mention.time.id), (None, 0))
        return [
            len(path) == 2,
            len(path) == 3,
            math.log1p(ups),
            math.log(len(path) - ups),
            time < word,
            math.log1p(abs(time - word)) / 3,
            sum(step in syntax.finite for step in path[1:]) / 2,
            len(self._anchors.by_sentence[index]) == 1,
            *[name in crossed for name in _CROSSED],
            *[confidence * (relation is each) for each in _RELATIONS],
        ]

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
        paragraphs = np.array(self._story.paragraphs)
        in_text = sentences >= 0
        apart = (sentences - own) * in_text
        breaks = np.abs(paragraphs[sentences.astype(int)] - paragraphs[own]) * in_text
        seconds = np.maximum(firsts - now_last, 0) + np.minimum(lasts - now_first, 0)
        ahead = np.log1p(np.abs(seconds) / 60) / 12 * (axes == now_axis)
        distances = [
            np.log1p(np.maximum(apart, 0)) / 3,
            np.log1p(np.maximum(-apart, 0)) / 3,
            apart == -1,
            np.log1p(breaks) / 2,
            in_text & (breaks == 0),
            ahead * (seconds > 0),
            ahead * (seconds < 0),
            axes == now_axis,
        ]
        parts = [
            bits(roles.ravel().tolist(), ROLE_BITS).reshape(*roles.shape, -1),
            table[:, 5:].astype(np.float32)[inverse[:, :-1]],
            trees,
            np.stack(distances, -1, dtype=np.float32),
        ]
        allowed = _allowed(firsts, lasts, axes, roles != 0)
        features = np.concatenate(parts, -1)
        _, periods = np.unique(table[:, 1:4], axis=0, return_inverse=True)
        return Candidates(
            *(slots, rows.astype(np.int64), features, firsts, lasts, axes.astype(np.int64)),
            allowed=allowed,
            periods=periods.ravel()[inverse[:, :-1]],
            ties=self._ties(places),
            voices=np.ones(len(places), np.bool_),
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


def _allowed(
    firsts: NDArray[np.float64],
    lasts: NDArray[np.float64],
    axes: NDArray[np.float64],
    filled: NDArray[np.bool_],
) -> NDArray[np.bool_]:
    """A period runs forwards on one axis. Only one in the calendar may have an open side."""
    forwards = (firsts[:, :, None] <= firsts[:, None, :]) & (lasts[:, :, None] <= lasts[:, None, :])
    allowed: NDArray[np.bool_] = forwards & (axes[:, :, None] == axes[:, None, :])
    allowed[:, 0, :] = allowed[:, :, 0] = axes == 0
    return allowed & filled[:, :, None] & filled[:, None, :]
