"""Describes a story's anchors to the network, alone and beside an event of their sentence."""

import math
from collections import Counter
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from tlink.chronology.dating.anchor import Anchor
from tlink.chronology.dating.anchors import Anchors
from tlink.chronology.dating.period import DAY
from tlink.chronology.dating.readings import Form
from tlink.chronology.dating.scales import gap, log_scale
from tlink.chronology.dating.story import KINDS, Story
from tlink.chronology.dating.wording import WITHIN, bound_of, governor_of, marker_of
from tlink.document import Relation
from tlink.document.model import Basis
from tlink.document.pairs import lineage, tree_path
from tlink.english.signals import is_period

_RELATIONS = list(Relation)
_MARKERS = (WITHIN, {"for"}, {"between"}, {"to"}, {"of"}, {"within"}, {""})
_CROSSED = ("conj", "ccomp", "advcl", "acl", "xcomp", "parataxis", "nmod", "appos")
_BASES = (Basis.STATED, Basis.COMPLETED, Basis.COMPUTED)


ANCHOR_FEATURES = 12 + len(_BASES) + len(KINDS) + len(_MARKERS) + len(_RELATIONS)
TREE_FEATURES = 11 + len(_CROSSED) + len(_RELATIONS)


class AnchorFeatures:
    """`counts` says how many anchors start on each day."""

    def __init__(self, story: Story, anchors: Anchors, counts: Counter[int]) -> None:
        self._story, self._anchors, self._counts = story, anchors, counts
        in_order = anchors.in_order
        self._links = self._links_by_place()
        self.edges = self._edges_of_periods()
        self._neighbours = {
            anchor: (before, after)
            for before, anchor, after in zip(
                [None, *in_order], in_order, [*in_order[1:], None], strict=False
            )
        }
        self._governors = {
            anchor: governor_of(story.syntax(anchor.sentence), anchor.mention)
            for anchor in in_order
            if anchor.mention
        }
        self.lost = self._lost_so_far()

    def of_anchor(self, anchor: Anchor) -> tuple[float, ...]:
        period, mention = anchor.period, anchor.mention
        marker, bound, kind = "none", None, None
        if mention:
            syntax, kind = self._story.syntax(anchor.sentence), self._story.kinds[anchor.sentence]
            marker, bound = marker_of(syntax, mention), bound_of(syntax, mention)
        neighbours = self._neighbours.get(anchor, (None, None))
        from_today = gap(period, self._story.today)
        return (
            period.is_relative,
            period.clock is not None,
            log_scale(period.length),
            from_today,
            from_today > 0,
            *(gap(period, other.period) if other else 0 for other in neighbours),
            math.log1p(self._counts[period.first // DAY]) / 2,
            self.edges.get(anchor) == 1,
            self.edges.get(anchor) == -1,
            anchor.form is Form.LASTING_FROM,
            anchor.form is Form.LASTING_TO,
            *[anchor.basis is each for each in _BASES],
            *[kind is each for each in KINDS],
            *[marker in each for each in _MARKERS],
            *[bound is each for each in _RELATIONS],
        )

    def of_pair(self, index: int, word: int, anchor: Anchor) -> list[float]:
        """How the event's word and a time in its sentence are joined."""
        assert anchor.mention is not None
        syntax, time = self._story.syntax(index), anchor.mention.head
        verb, own = syntax.predicate(word), self._anchors.by_sentence[index]
        above = lineage(syntax.heads, verb)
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
            len(own) == 1,
            2 * self.modifies(anchor, verb),
            2 * any(self.modifies(other, verb) for other in own if other is not anchor),
            self._governors[anchor] in above,
            *[name in crossed for name in _CROSSED],
            *[confidence * (relation is each) for each in _RELATIONS],
        ]

    def _links_by_place(self) -> dict[tuple[int, str], tuple[Relation, float]]:
        """What the classifier says of each event's head word and each time's id."""
        heads = self._story.heads
        return {
            (heads[link.event], link.time): (link.relation, link.confidence or 1.0)
            for link in self._story.document.links
            if link.event in heads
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

    def _lost_so_far(self) -> NDArray[np.int64]:
        """How many sentences before each have a time that moves the story, but got no place."""
        placed = {anchor.mention.time.id for anchor in self._governors if anchor.mention}
        lost = np.zeros(len(self._story.sentences) + 1, np.int64)
        for index, mentions in self._story.times.items():
            moving = (m.time for m in mentions if m.time.offset or m.time.type in ("DATE", "TIME"))
            lost[index + 1] = any(time.id not in placed for time in moving)
        return lost.cumsum()

    def modifies(self, anchor: Anchor, verb: int) -> bool:
        """Whether the time modifies the verb, or the other one of "ordered and shipped in May"."""
        syntax, governor = self._story.syntax(anchor.sentence), self._governors[anchor]
        is_joined = syntax.relations[verb] == "conj" and syntax.heads[verb] == governor
        return governor == verb or (is_joined and governor + 2 == verb < anchor.words.start)
