"""Describes the readings of one time to the network, and takes the likeliest."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from tlink.chronology.dating.anchor import Anchor
from tlink.chronology.dating.period import DAY, Extent, Period
from tlink.chronology.dating.readings import Form, amount_of, is_numbered_day
from tlink.chronology.dating.scales import bits, gap, log_scale
from tlink.chronology.dating.story import DATE_ROW, OPEN_ROW, Story, TimeMention
from tlink.chronology.dating.wording import ADMISSION, counted_from, marker_of
from tlink.document.model import Basis

RECENT = 5
"""A time may be read from so many of the periods named before it."""


class Source(IntEnum):
    """Why an anchor is offered as a time's reference. The lowest bits rank the recent ones."""

    HEADING = 1 << RECENT
    DOCUMENT_DATE = HEADING << 1
    ORIGIN = HEADING << 2
    NAMED = HEADING << 3
    """It was in force where the text first told of "surgery", for "two days after surgery"."""
    FOLLOWING = HEADING << 4
    PARSERS = HEADING << 5
    FIRST = HEADING << 6


_MARKERS = ("for", "within", "in", "on", "after", "since", "of", "at")
_FORM_BITS = len(Form)
_FLAGS = _FORM_BITS + RECENT + len(Source)
_OF_A_READING = 14
READING_FEATURES = _FLAGS + 10 + len(_MARKERS) + _OF_A_READING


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


def features_of(
    readings: Readings,
    story: Story,
    previous: Anchor | None,
    following: Anchor | None,
    whole_days: set[int],
) -> NDArray[np.float32]:
    """A row for each reading. `previous` is the last anchor before the time, `following` the next
    date that is stated whole, and `whole_days` the days of all such dates."""
    mention, today = readings.mention, story.today
    amount, syntax = amount_of(mention.time), story.syntax(mention.sentence)
    marker, named = marker_of(syntax, mention), counted_from(syntax, mention)
    parsed = readings.periods[1] if readings.forms[1] is Form.AS_PARSED else None
    before, after = (anchor.period if anchor else None for anchor in (previous, following))
    of_time = (
        today is not None,
        parsed is not None,
        mention.time.offset is not None,
        log_scale(amount.rough_seconds) if amount else 0,
        bool(whole_days),
        previous is not None and previous.period.is_relative,
        mention.time.type == "DURATION",
        is_numbered_day(mention.time),
        named is not None,
        named is not None and named.lemma in ADMISSION,
        *[marker == each for each in _MARKERS],
    )
    of_periods: dict[Extent, tuple[float, ...]] = {}  # many references lead to one period
    of_readings: list[float] = [0] * _OF_A_READING
    for period, reference in zip(readings.periods[1:], readings.references[1:], strict=True):
        assert period is not None
        if (extent := period.extent) not in of_periods:
            gaps = gap(period, today), gap(period, before), gap(period, after)
            of_periods[extent] = (
                *gaps,
                *map(abs, gaps),
                period.is_relative,
                parsed is not None and extent == parsed.extent,
                period.first // DAY in whole_days,
                log_scale(period.length),
            )
        base = reference.period if reference else period
        apart = mention.sentence - reference.sentence if reference and reference.mention else 0
        of_readings += (
            gap(period, base),
            *of_periods[extent],
            log_scale(base.length),
            math.log1p(abs(apart)) / 3,
            reference is not None and reference.sentence == mention.sentence,
        )
    ways = zip(readings.forms, readings.sources, strict=True)
    rows = np.empty((len(readings.forms), READING_FEATURES), np.float32)
    rows[:, :_FLAGS] = bits([1 << form | sources << _FORM_BITS for form, sources in ways], _FLAGS)
    rows[:, _FLAGS:-_OF_A_READING] = of_time
    rows[:, -_OF_A_READING:] = np.fromiter(of_readings, np.float32).reshape(-1, _OF_A_READING)
    return rows


def likeliest_anchor(readings: Readings, chances: list[float], row: int) -> Anchor | None:
    """The period with the most probability over all the ways to reach it, by its likeliest way."""
    extents = [period and period.extent for period in readings.periods]
    totals: dict[Extent | None, float] = {}
    for extent, chance in zip(extents, chances, strict=True):
        totals[extent] = totals.get(extent, 0) + chance
    if totals.pop(None) > 0.5:
        return None
    likeliest = max(totals, key=totals.__getitem__)
    best = max((n for n, each in enumerate(extents) if each == likeliest), key=chances.__getitem__)
    period, form = readings.periods[best], readings.forms[best]
    assert period is not None
    ways = zip(readings.periods, readings.references, chances, strict=True)
    agreeing = sum(
        chance * (reference.confidence if reference else 1)
        for other, reference, chance in ways
        if other and other.overlaps(period)
    )
    reference = readings.references[best]
    is_counted = form >= Form.COUNTED or readings.mention.time.offset is not None
    from_today = reference is not None and reference.row == DATE_ROW
    basis = Basis.COMPUTED if is_counted and not from_today else Basis.COMPLETED
    confidence = agreeing / (1 - chances[0] / 2)
    return Anchor(period, row, readings.mention, basis, reference, confidence, form)
