"""Reads a document's times in order, and gives each its place on a timeline."""

from collections.abc import Collection
from dataclasses import replace

from tlink.chronology.dating.anchor import PRESENT, Anchor, distinct
from tlink.chronology.dating.fiscal import stated_period
from tlink.chronology.dating.period import DAY, Extent, months_to, part_of, period_of, story_days
from tlink.chronology.dating.readings import (
    Form,
    amount_of,
    needs_reference,
    readings_from,
    starts_at_one,
)
from tlink.chronology.dating.story import DATE_ROW, ORIGIN_ROW, Story, TimeMention
from tlink.chronology.dating.weighing import (
    RECENT,
    Readings,
    Source,
    Weigh,
    features_of,
    likeliest_anchor,
)
from tlink.chronology.dating.wording import (
    ADMISSION,
    Named,
    counted_from,
    is_of_the_present,
    is_speakers_day,
    is_time_limit,
    lasts_onward,
    telling_times,
    tells_of_admission,
)
from tlink.document.model import DOCUMENT_DATE, Basis, BlockKind
from tlink.runtime.properties import cached_property

_ALL_FORMS = frozenset(Form)
_LOOK_BACK = 60
"""Bounds the search for recent anchors, where a log names one day again and again."""


class Anchors:
    """The anchors of a story. `in_order` are those of its times, and `by_sentence` groups them."""

    def __init__(self, story: Story, weigh: Weigh) -> None:
        self._story, self._weigh = story, weigh
        self.today = Anchor(story.today, DATE_ROW) if story.today else None
        self.origin = Anchor(story_days(0, 0), ORIGIN_ROW)
        self._dated_origin: Anchor | None = None
        self.in_order: list[Anchor] = []
        self.by_sentence: dict[int, list[Anchor]] = {}
        self.headings: list[Anchor | None] = []
        """For each sentence, the date in the heading of its section."""
        self._by_time: dict[str, Anchor] = {DOCUMENT_DATE: self.today} if self.today else {}
        self._following = _following_dates(story)
        self._whole_days = {anchor.period.first // DAY for anchor in self._following.values()}
        self._in_force: list[Anchor] = []
        """For each sentence that has been read, the last anchor up to its end."""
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
        if index in story.times:
            self._read_times(index, story.times[index])
        own = self.by_sentence.get(index, [])
        if own and is_heading:
            headings.append((story.depths[index], own[0]))
        if own and self._dated_origin is None and tells_of_admission(story.sentences[index]):
            days = (anchor for anchor in own if anchor.period.length <= DAY)
            self._dated_origin = next((a for a in days if not a.period.is_relative), None)
        self._in_force.append(self.in_order[-1] if self.in_order else self.origin)

    def _read_times(self, index: int, mentions: list[TimeMention]) -> None:
        before = len(self.in_order)
        telling, months = telling_times(self._story.syntax(index), mentions)
        for mention in _days_first(telling):
            if anchor := self._read(mention):
                length = months.get(mention.time.id)
                if length and (period := months_to(anchor.period, length)):
                    anchor = replace(anchor, period=period)
                self.in_order.append(anchor)
                self._by_time[mention.time.id] = anchor
        if own := sorted(self.in_order[before:], key=lambda anchor: anchor.words.start):
            self.in_order[before:] = self.by_sentence[index] = own

    def _read(self, mention: TimeMention) -> Anchor | None:
        time, row = mention.time, self._story.row(mention.sentence, mention.head)
        if time.type == "SET":
            return None
        stated = stated_period(time, self._story.document.fiscal_start)
        parsed = self._story.today if time.value == PRESENT else stated
        parsers = self.today if time.value == PRESENT else self._by_time.get(time.anchor or "")
        is_unfounded = self._story.is_case_report and time.anchor and not parsers
        parsed = part_of(parsed, time.mod) if parsed and not is_unfounded else None
        if not needs_reference(time):
            basis = Basis.COMPLETED if parsers else Basis.STATED
            sureness = parsers.confidence if parsers else 1.0
            return parsed and Anchor(parsed, row, mention, basis, parsers, sureness)

        readings = Readings(mention)
        forms = self._forms(mention)
        if parsed:
            readings.add(Form.AS_PARSED, parsed, parsers, 0)
        for reference, sources in self._references(mention, parsers).items():
            for form, period in readings_from(time, reference.period):
                if form in forms:
                    readings.add(form, part_of(period, time.mod), reference, sources)
        if len(readings.forms) == 1:
            return None
        previous = self.in_order[-1] if self.in_order else None
        following = self._following.get(time.id)
        features = features_of(readings, self._story, previous, following, self._whole_days)
        chances = self._weigh(readings, features)
        return likeliest_anchor(readings, chances.tolist(), row)

    def _forms(self, mention: TimeMention) -> Collection[Form]:
        """The ways of reading the time that its words leave open."""
        syntax = self._story.syntax(mention.sentence)
        if is_time_limit(syntax, mention):
            return Form.LASTING_FROM, Form.LASTING_TO
        return (Form.LASTING_FROM,) if lasts_onward(syntax, mention) else _ALL_FORMS

    def _references(self, mention: TimeMention, parsers: Anchor | None) -> dict[Anchor, int]:
        """The anchors that the time could be read from, each with the bits of its `Source`."""
        is_from_today = parsers is not None and parsers is self.today
        if is_from_today and is_of_the_present(mention):
            return {}
        if is_speakers_day(mention):  # only a dated heading, as in a diary, can stand for today
            heading = None if parsers else self.headings[mention.sentence]
            return distinct([(heading, Source.HEADING)])
        named = counted_from(self._story.syntax(mention.sentence), mention)
        following = self._following.get(mention.time.id)
        if following and following.sentence != mention.sentence and amount_of(mention.time):
            following = None  # a later date may lend its year, but nothing is counted from it
        offered = [
            *((anchor, 1 << rank) for rank, anchor in enumerate(self.recent(len(self.in_order)))),
            (self.headings[mention.sentence], Source.HEADING),
            (self.today, Source.DOCUMENT_DATE),
            (self._dated_origin or self.origin, Source.ORIGIN),
            (named and self._in_force_at(named.lemma), Source.NAMED),
            (following, Source.FOLLOWING),
            (parsers, Source.PARSERS),
            (self.in_order[0] if self.in_order else None, Source.FIRST),
        ]
        found = distinct(offered).items()
        # The parser reads tense better than the network, which has seen too few weekdays.
        if is_from_today and (mention.time.stated or "").startswith("XXXX-W"):
            return {each: sources for each, sources in found if not sources & Source.DOCUMENT_DATE}
        if self._counts_from_origin(mention, named):
            return {each: sources for each, sources in found if sources & Source.ORIGIN}
        return dict(found)

    def _in_force_at(self, lemma: str) -> Anchor | None:
        """The last anchor where an earlier sentence first had this word, if the story counts."""
        index = self._first_sentences.get(lemma) if self._is_counting else None
        return self._in_force[index] if index is not None and index < len(self._in_force) else None

    @cached_property
    def _first_sentences(self) -> dict[str, int]:
        last_first = reversed(list(enumerate(self._story.sentences)))
        return {lemma.lower(): index for index, each in last_first for lemma in each.lemmas}

    def _counts_from_origin(self, mention: TimeMention, named: Named | None) -> bool:
        """Whether only the origin can be meant, as by "day 3" or "a week after admission"."""
        has_date = self._dated_origin is not None
        if named:
            return named.lemma in ADMISSION and has_date
        is_in_calendar = self.in_order and not self.in_order[-1].period.is_relative
        return starts_at_one(mention.time) and (has_date or not is_in_calendar)

    def recent(self, end: int, count: int = RECENT) -> list[Anchor]:
        """The last anchors of different periods before a place in `in_order`, nearest first."""
        found: dict[Extent, Anchor] = {}
        for anchor in reversed(self.in_order[max(end - _LOOK_BACK, 0) : end]):
            found.setdefault(anchor.extent, anchor)
            if len(found) == count:
                break
        return list(found.values())


def _days_first(mentions: list[TimeMention]) -> list[TimeMention]:
    """A sentence's times in the order of reading: "at 2 am on Saturday" needs its day first."""
    starts = {each.time.id: each.time.start for each in mentions}
    return sorted(
        mentions, key=lambda each: starts.get(each.time.anchor or "", 0) > each.time.start
    )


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
