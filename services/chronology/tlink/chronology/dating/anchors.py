"""Reads a document's times in order, and gives each its place on a timeline."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from enum import IntFlag

import numpy as np
from numpy.typing import NDArray

from tlink.chronology.dating.period import DAY, Period, period_of, story_days
from tlink.chronology.dating.readings import Form, amount_of, needs_reference, readings_from
from tlink.chronology.dating.story import DATE_ROW, OPEN_ROW, ORIGIN_ROW, Story, TimeMention
from tlink.chronology.dating.wording import counted_from, is_citation
from tlink.document.model import DOCUMENT_DATE, Basis, BlockKind

PRESENT = "PRESENT_REF"
_RECENT = 5
"""A time may be read from so many of the periods named before it."""
_LOOK_BACK = 60
"""Bounds the search for them, where a log names one day again and again."""


@dataclass(slots=True, eq=False)
class Anchor:
    """A period that events can be dated by: a time's, the document's date or the story's origin.

    `reference` is the anchor that it was completed or counted from, and `confidence` the chance
    that the whole chain was read rightly. `row` is its row in the network.
    """

    period: Period
    row: int
    mention: TimeMention | None = None
    basis: Basis = Basis.STATED
    reference: "Anchor | None" = None
    confidence: float = 1.0
    form: Form = Form.AS_PARSED
    root: "Anchor | None" = field(init=False)
    """The far end of the chain of references, if there is one."""

    def __post_init__(self) -> None:
        self.root = self.reference and (self.reference.root or self.reference)

    @property
    def sentence(self) -> int:
        return self.mention.sentence if self.mention else -1


class Source(IntFlag):
    """Why an anchor is offered as a time's reference. The lowest bits rank the recent ones."""

    HEADING = 1 << _RECENT
    DOCUMENT_DATE = HEADING << 1
    ORIGIN = HEADING << 2
    NAMED = HEADING << 3
    """It was in force where the text first told of "surgery", for "two days after surgery"."""
    FOLLOWING = HEADING << 4
    PARSERS = HEADING << 5
    FIRST = HEADING << 6


_SOURCE_BITS = _RECENT + len(Source)
READING_FEATURES = len(Form) + _SOURCE_BITS + 20


@dataclass(slots=True)
class Readings:
    """What one time could mean. The first reading is always that it has no place."""

    mention: TimeMention
    forms: list[Form] = field(default_factory=lambda: [Form.NONE])
    periods: list[Period | None] = field(default_factory=lambda: [None])
    references: list[Anchor | None] = field(default_factory=lambda: [None])
    sources: list[int] = field(default_factory=lambda: [0])

    def add(self, form: Form, period: Period, reference: Anchor | None, sources: int) -> None:
        self.forms.append(form)
        self.periods.append(period)
        self.references.append(reference)
        self.sources.append(sources)

    def reference_rows(self) -> NDArray[np.int64]:
        return np.array([each.row if each else OPEN_ROW for each in self.references], np.int64)


Weigh = Callable[[Readings, NDArray[np.float32]], NDArray[np.float32]]
"""From a time's readings and their features, to the probability of each."""


class Anchors:
    """The anchors of a story. `in_order` are those of its times, and `by_sentence` groups them."""

    def __init__(self, story: Story, weigh: Weigh) -> None:
        self._story, self._weigh = story, weigh
        self.today = Anchor(story.today, DATE_ROW) if story.today else None
        self.origin = Anchor(story_days(0, 0), ORIGIN_ROW)
        self.in_order: list[Anchor] = []
        self.by_sentence: dict[int, list[Anchor]] = {}
        self.headings: list[Anchor | None] = []
        """For each sentence, the date in the heading of its section."""
        self._by_time: dict[str, Anchor] = {DOCUMENT_DATE: self.today} if self.today else {}
        self._following = _following_dates(story)
        self._whole_days = {anchor.period.first // DAY for anchor in self._following.values()}
        self._in_force_at: dict[str, Anchor] = {}
        self._is_counting = any(m.time.offset for some in story.times.values() for m in some)
        self._open_headings: list[tuple[int, Anchor]] = []
        for index in range(len(story.sentences)):
            self._read_sentence(index)

    def _read_sentence(self, index: int) -> None:
        story, headings = self._story, self._open_headings
        is_heading = story.kinds[index] is BlockKind.HEADING
        while is_heading and headings and headings[-1][0] >= story.depths[index]:
            headings.pop()
        self.headings.append(headings[-1][1] if headings else None)
        for mention in story.times.get(index, ()):
            if not is_citation(story.syntax(index), mention) and (anchor := self._read(mention)):
                self.in_order.append(anchor)
                self.by_sentence.setdefault(index, []).append(anchor)
                self._by_time[mention.time.id] = anchor
        if is_heading and index in self.by_sentence:
            headings.append((story.depths[index], self.by_sentence[index][0]))
        if self._is_counting:
            current = self.in_order[-1] if self.in_order else self.origin
            for lemma in story.sentences[index].lemmas:
                self._in_force_at.setdefault(lemma.lower(), current)

    def _read(self, mention: TimeMention) -> Anchor | None:
        time, row = mention.time, self._story.row(mention.sentence, mention.head)
        parsed = self._story.today if time.value == PRESENT else period_of(time.value)
        parsers = self.today if time.value == PRESENT else self._by_time.get(time.anchor or "")
        if not needs_reference(time):
            basis = Basis.COMPLETED if parsers else Basis.STATED
            sureness = parsers.confidence if parsers else 1.0
            return parsed and Anchor(parsed, row, mention, basis, parsers, sureness)

        readings = Readings(mention)
        if parsed:
            readings.add(Form.AS_PARSED, parsed, parsers, 0)
        for reference, sources in self._references(mention, parsers).items():
            for form, period in readings_from(time, reference.period):
                readings.add(form, period, reference, sources)
        if len(readings.forms) == 1:
            return None
        chances = self._weigh(readings, self._features(readings, parsed))
        return _likeliest(readings, chances.tolist(), row)

    def _references(self, mention: TimeMention, parsers: Anchor | None) -> dict[Anchor, int]:
        """The anchors that the time could be read from, each with the bits of its `Source`."""
        named = counted_from(self._story.syntax(mention.sentence), mention)
        offered = [
            *((anchor, 1 << rank) for rank, anchor in enumerate(self.recent(len(self.in_order)))),
            (self.headings[mention.sentence], Source.HEADING),
            (self.today, Source.DOCUMENT_DATE),
            (self.origin, Source.ORIGIN),
            (named and self._in_force_at.get(named.lemma), Source.NAMED),
            (self._following.get(mention.time.id), Source.FOLLOWING),
            (parsers, Source.PARSERS),
            (self.in_order[0] if self.in_order else None, Source.FIRST),
        ]
        return distinct(offered)

    def recent(self, end: int, count: int = _RECENT) -> list[Anchor]:
        """The last anchors with different periods before this place in `in_order`, nearest first."""
        found: dict[tuple[int, int, bool], Anchor] = {}
        for place in range(end - 1, max(end - _LOOK_BACK, 0) - 1, -1):
            found.setdefault(self.in_order[place].period.extent, self.in_order[place])
            if len(found) == count:
                break
        return list(found.values())

    def _features(self, readings: Readings, parsed: Period | None) -> NDArray[np.float32]:
        mention, today = readings.mention, self._story.today
        amount = amount_of(mention.time)
        previous = self.in_order[-1].period if self.in_order else None
        following = self._following.get(mention.time.id)
        of_time = (
            today is not None,
            parsed is not None,
            mention.time.offset is not None,
            log_scale(amount.rough_seconds) if amount else 0,
            bool(self._whole_days),
            previous is not None and previous.is_relative,
        )
        rows = [(*of_time, *[0] * 14)]
        for period, reference in zip(readings.periods[1:], readings.references[1:], strict=True):
            assert period is not None
            base = reference.period if reference else period
            apart = mention.sentence - reference.sentence if reference and reference.mention else 0
            gaps = [gap(period, other) for other in (base, today, previous)]
            gaps.append(gap(period, following.period if following else None))
            of_reading = (
                *gaps,
                *map(abs, gaps[1:]),
                period.is_relative,
                parsed is not None and period.extent == parsed.extent,
                period.first // DAY in self._whole_days,
                log_scale(period.length),
                log_scale(base.length),
                math.log1p(abs(apart)) / 3,
                reference is not None and reference.sentence == mention.sentence,
            )
            rows.append((*of_time, *of_reading))
        flags = [1 << f | s << len(Form) for f, s in zip(readings.forms, readings.sources)]  # noqa: B905
        return np.hstack([bits(flags, len(Form) + _SOURCE_BITS), np.array(rows, np.float32)])


def distinct(offered: list[tuple[Anchor | None, int]]) -> dict[Anchor, int]:
    """The first anchor of each period, with the flags of all that share the period."""
    first: dict[tuple[int, int, bool], Anchor] = {}
    flags: dict[Anchor, int] = {}
    for anchor, flag in offered:
        if anchor:
            kept = first.setdefault(anchor.period[:3], anchor)
            flags[kept] = flags.get(kept, 0) | int(flag)
    return flags


def bits(flags: list[int], count: int) -> NDArray[np.float32]:
    """A row of zeros and ones for each number, from its lowest bit."""
    return (np.array(flags, np.int64)[:, None] >> np.arange(count) & 1).astype(np.float32)


def log_scale(seconds: float) -> float:
    """A signed length of time, squeezed so that a minute is near 0 and a century near 1.5."""
    return math.copysign(math.log1p(abs(seconds) / 60) / 12, seconds)


def gap(period: Period, other: Period | None) -> float:
    """How far a period lies after another, on the log scale. 0 if they touch or cannot be compared."""
    if other is None or other.is_relative != period.is_relative:
        return 0
    return log_scale(max(period.first - other.last, 0) + min(period.last - other.first, 0))


def _following_dates(story: Story) -> dict[str, Anchor]:
    """By a time's id, the next date after it that the text states whole."""
    found: dict[str, Anchor] = {}
    following = None
    for mention in reversed([each for some in story.times.values() for each in some]):
        if following:
            found[mention.time.id] = following
        row = story.row(mention.sentence, mention.head)
        if not needs_reference(mention.time) and (period := period_of(mention.time.value)):
            following = Anchor(period, row, mention)
    return found


def _likeliest(readings: Readings, chances: list[float], row: int) -> Anchor | None:
    """The period with the most probability over all the ways to reach it, by its likeliest way."""
    extents = [period and period.extent for period in readings.periods]
    totals: dict[tuple[int, int, bool] | None, float] = {}
    for extent, chance in zip(extents, chances, strict=True):
        totals[extent] = totals.get(extent, 0) + chance
    if totals.pop(None) > 0.5:
        return None
    likeliest = max(totals, key=totals.__getitem__)
    best = max((n for n, each in enumerate(extents) if each == likeliest), key=chances.__getitem__)
    period, form = readings.periods[best], readings.forms[best]
    assert period is not None
    agreeing = sum(
        chance * (reference.confidence if reference else 1)
        for other, reference, chance in zip(readings.periods, readings.references, chances)  # noqa: B905
        if other and other.overlaps(period)
    )
    reference = readings.references[best]
    is_counted = form >= Form.COUNTED or readings.mention.time.offset is not None
    from_today = reference is not None and reference.row == DATE_ROW
    basis = Basis.COMPUTED if is_counted and not from_today else Basis.COMPLETED
    confidence = agreeing / (1 - chances[0] / 2)
    return Anchor(period, row, readings.mention, basis, reference, confidence, form)
