"""The anchors outside a sentence that could date its events, and the reason for offering each."""

from bisect import bisect_left, bisect_right
from collections import Counter
from dataclasses import replace
from enum import IntEnum
from typing import NamedTuple

from tlink.chronology.dating.anchor import Anchor, distinct
from tlink.chronology.dating.anchors import Anchors
from tlink.chronology.dating.period import DAY, widened
from tlink.chronology.dating.scales import gap
from tlink.chronology.dating.story import Story
from tlink.chronology.dating.wording import governor_of

_EARLIER, _LATER = 6, 3
_CONTENT = frozenset({"NOUN", "VERB", "PROPN", "ADJ"})
_MOST_SHARING = 6
"""A word that more dated sentences than this have does not tell which of them is meant."""


class Role(IntEnum):
    """Why an anchor is a candidate. The lowest bits rank those before and after the sentence."""

    OWN = 1 << (_EARLIER + _LATER)
    HEADING = OWN << 1
    DOCUMENT_DATE = OWN << 2
    ORIGIN = OWN << 3
    WHOLE_DAY = OWN << 4
    """The day of the nearest clock time."""
    FIRST = OWN << 5
    COMMONEST = OWN << 6
    """The first time on the day that the text names most often."""
    CLOSING = OWN << 7
    """The last time on that day."""
    FURTHEST = OWN << 8
    """The latest time that the story has reached."""
    SUCCESSOR = OWN << 9
    """The next date in the calendar after the last one in the text."""
    SAME_WORD = OWN << 10
    """It dates the same word in another sentence."""
    SIMILAR = OWN << 11
    """Its sentence shares the most words, as a log line does with the summary of it."""
    OPEN = OWN << 12


ROLE_BITS = _EARLIER + _LATER + len(Role)
Offer = tuple[Anchor | None, int]


class Setting(NamedTuple):
    """All that a sentence's offers depend on, which its neighbours often share.

    `before` and `after` count the anchors up to its start and up to its end.
    """

    before: int
    after: int
    heading: Anchor | None
    similar: Anchor | None


class Offers:
    """`counts` says how many of the story's anchors start on each day, and `whole_days` gives the
    day of each that has a clock time."""

    def __init__(self, story: Story, anchors: Anchors) -> None:
        self._story, self._anchors = story, anchors
        in_order = anchors.in_order
        self._sentences = [anchor.sentence for anchor in in_order]
        self._by_time = sorted(in_order, key=_chronological)
        self.counts = Counter(anchor.period.first // DAY for anchor in in_order)
        commonest = max(self.counts, key=self.counts.__getitem__, default=None)
        on_that_day = [each for each in self._by_time if each.period.first // DAY == commonest]
        self._landmarks: list[Offer] = [
            *((each, Role.FIRST) for each in in_order[:1]),
            *((each, Role.COMMONEST) for each in on_that_day[:1]),
            *((each, Role.CLOSING) for each in on_that_day[-1:]),
        ]
        self._furthest = self._furthest_so_far()
        self._dating, self._sharing = self._by_lemma()
        self.whole_days = {
            anchor: replace(anchor, period=widened(anchor.period, 10) or anchor.period)
            for anchor in in_order
            if anchor.period.clock
        }

    def setting(self, index: int) -> Setting:
        before, after = bisect_left(self._sentences, index), bisect_right(self._sentences, index)
        return Setting(before, after, self._anchors.headings[index], self._most_similar(index))

    def around(self, setting: Setting) -> list[Offer]:
        """The offers to every event in this setting, the story's current time first."""
        anchors, (before, after, heading, similar) = self._anchors, setting
        earlier = anchors.recent(before, _EARLIER)
        following = anchors.in_order[after : after + 2 * _LATER]
        later = list(distinct([(each, 0) for each in following]))
        ranked = [(anchor, 1 << rank) for rank, anchor in enumerate(earlier)]
        current = earlier[0] if earlier else None
        days = [self.whole_days[each] for each in earlier[:2] + later if each.period.clock]
        return [
            (current, 1),
            (heading, Role.HEADING),
            (anchors.today, Role.DOCUMENT_DATE),
            (anchors.origin, Role.ORIGIN),
            *ranked[1:3],
            *[(anchor, 1 << _EARLIER + rank) for rank, anchor in enumerate(later[:_LATER])],
            (days[0] if days else None, Role.WHOLE_DAY),
            (similar, Role.SIMILAR),
            *self._landmarks,
            (self._furthest[before], Role.FURTHEST),
            (current and self._successor(current), Role.SUCCESSOR),
            *ranked[3:],
        ]

    def same_word(self, index: int, word: int) -> Anchor | None:
        """The first anchor that dates this word in another sentence."""
        for anchor in self._dating.get(self._story.sentences[index].lemmas[word].lower(), ()):
            if anchor.sentence != index:
                return anchor
        return None

    def _successor(self, anchor: Anchor) -> Anchor | None:
        end = anchor.period.is_relative, anchor.period.last
        place = bisect_right(self._by_time, end, key=_chronological)
        return self._by_time[place] if place < len(self._by_time) else None

    def _most_similar(self, index: int) -> Anchor | None:
        shared: dict[Anchor, float] = {}
        for lemma in filter(self._sharing.__contains__, self._content(index)):
            sharing = self._sharing[lemma]
            for anchor in sharing:
                if anchor.sentence != index:
                    shared[anchor] = shared.get(anchor, 0) + len(sharing) ** -0.5
        is_alike = shared and max(shared.values()) > 1.2
        return max(shared, key=shared.__getitem__) if is_alike else None

    def _content(self, index: int) -> dict[str, None]:
        """The sentence's distinct content words, in order."""
        sentence = self._story.sentences[index]
        tagged = zip(sentence.lemmas, sentence.upos, strict=False)
        return {lemma.lower(): None for lemma, tag in tagged if tag in _CONTENT}

    def _furthest_so_far(self) -> list[Anchor | None]:
        """For each number of anchors read, the latest that is not after the document's date."""
        furthest: list[Anchor | None] = [None]
        for anchor in self._anchors.in_order:
            best = furthest[-1]
            is_past = gap(anchor.period, self._story.today) <= 0
            is_later = best is None or _chronological(anchor) > _chronological(best)
            furthest.append(anchor if is_past and is_later else best)
        return furthest

    def _by_lemma(self) -> tuple[dict[str, list[Anchor]], dict[str, list[Anchor]]]:
        """The anchors that modify each word or its verb, and, if it is rare, those beside it."""
        dating: dict[str, list[Anchor]] = {}
        sharing: dict[str, list[Anchor]] = {}
        for index, own in self._anchors.by_sentence.items():
            syntax = self._story.syntax(index)
            for lemma in self._content(index):
                sharing.setdefault(lemma, []).append(own[0])
            for anchor in own:
                assert anchor.mention is not None
                head = governor_of(syntax, anchor.mention)
                for word in (head, *syntax.below(head, "obj", "nsubj", "conj", "xcomp", "obl")):
                    if len(known := dating.setdefault(syntax.lemmas[word].lower(), [])) < 3:
                        known.append(anchor)
        rare = {lemma: some for lemma, some in sharing.items() if len(some) <= _MOST_SHARING}
        return dating, rare


def _chronological(anchor: Anchor) -> tuple[bool, int]:
    return anchor.period.is_relative, anchor.period.first
