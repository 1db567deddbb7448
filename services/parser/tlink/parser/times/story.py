"""The time that a text has reached, from which its next times are completed and counted.

News and messages keep returning to their own date. A narrative goes on from the last date that
it named, and a look back ("She was built in 1998") does not lose the day that it is telling of.
"""

import re
from dataclasses import dataclass, replace
from datetime import MAXYEAR, date
from functools import cache

from tlink.parser.times.periods import Anchor, Direction, anchor_of
from tlink.parser.times.rules import Context, Meaning
from tlink.parser.times.years import Years

_RECENT_SENTENCES = 3
_DAYS_LEADING_UP = 7
_COUNTS_DAYS = re.compile(r"[+-]P(?:\w+D|T.+)")


@dataclass
class Story:
    """The dates named so far, less those that were named in passing."""

    today: Anchor | None
    is_news: bool
    speaks_of_today: bool
    """Whether the text has words such as "yesterday", or is a message."""
    years: Years
    day_first: bool = False
    last: Anchor | None = None
    last_sentence: int = -1
    thread: Anchor | None = None
    """The last day named, unless the story has since moved on to a later month or year."""
    thread_sentence: int = -1
    scene: Anchor | None = None
    """The last day that was named with a clock time, or in a heading."""
    heading: Anchor | None = None
    is_log: bool = False
    has_stated_scene: bool = False
    """Whether a clock time was named with its whole date, as reports do and news does not."""
    is_adrift: bool = False
    """Whether the story counts from a happening that has no date, as in "on day 3"."""

    def context(self, meaning: Meaning, sentence: int, in_present: bool) -> Context:
        """A sentence in the present tense is not part of a narrative: "It rains in July"."""
        today, narrative = self.today, self._is_narrative
        if narrative and in_present and sentence != self.last_sentence and not meaning.time_of_day:
            return Context(today, self.last, today, today, day_first=self.day_first)
        last = self.last if narrative or self._is_recent(self.last_sentence, sentence) else None
        base = self.last if narrative else today
        counts_days = bool(_COUNTS_DAYS.fullmatch(meaning.offset or ""))
        day = self._day(sentence)
        is_at_hand = last is None or self._is_recent(self.thread_sentence, sentence)
        if counts_days and day and (is_at_hand or "T" in f"{meaning.offset}"):
            last = day
        if self.is_log and counts_days and day:
            today = day  # a log's "yesterday" is the day before that of its line
        if last is None and not self.is_adrift and (self.speaks_of_today or not counts_days):
            last = today
        return Context(today, last, base, day or base, day_first=self.day_first)

    def completed(
        self, meaning: Meaning, context: Context, offset: int, weekday: int | None
    ) -> tuple[str | None, Anchor] | None:
        """A narrative's date without a year, in the likeliest year, and the time that gave it."""
        names_a_day = (meaning.shape or "")[8:10].isdigit()
        if self.today and not self._is_narrative:
            return None
        if context.base is self.today and not (names_a_day or context.is_past):
            return None  # "the monsoon arrives in July"
        is_promised = context.certain and context.direction is Direction.FUTURE
        if is_promised and (self.today or not names_a_day):
            return None

        @cache
        def in_year(year: int) -> str | None:
            if not 0 < year <= MAXYEAR:
                return None
            within = Anchor(date(year, 7, 1), "year")
            value = meaning.value(Context(base=within, day_first=self.day_first))
            day = anchor_of(value or "") if weekday and names_a_day else None
            return None if day and day.day.isoweekday() != weekday else value

        is_ahead = context.direction is Direction.FUTURE
        return self.years.choose(in_year, offset, self.today, is_ahead=is_ahead)

    def enter_section(self) -> None:
        """Under a new heading, clock times are again of the day that a heading last named."""
        if self.heading and not (self.thread and self.thread.clock and self.is_log):
            self.thread = self.scene = self.heading

    def quote_message(self, sent: Anchor | None) -> None:
        """Go on in another message, which has its own "today"."""
        self.today, self.last, self.thread, self.scene = sent, None, None, None

    def note(self, anchor: Anchor, sentence: int, *, is_label: bool, is_heading: bool) -> None:
        """Move the story to a time. A label is a heading, or the stamp that opens a log's line."""
        self.last, self.last_sentence, self.is_adrift = anchor, sentence, False
        self.years.note(anchor, in_passing=False)
        if anchor.knows("day"):
            self.thread, self.thread_sentence = anchor, sentence
            if anchor.clock is not None or is_heading:
                self.scene, self.is_log = anchor, is_label
            if is_heading:
                self.heading = anchor
        elif self.thread and (is_heading or _starts_after(anchor, self.thread.day)):
            self.thread = self.scene = self.heading = None

    def is_the_present(self, anchor: Anchor) -> bool:
        """Whether a narrative steps out to the day of writing, as in "today we hold"."""
        today, last = self.today, self.last
        is_today = today is not None and anchor.day == today.day and anchor.clock is None
        is_elsewhere = not self.is_news and (last is None or (anchor.day - last.day).days > 31)
        return is_today and (is_elsewhere or (self.has_stated_scene and not self.is_log))

    def lose_the_day(self) -> None:
        """The story has moved on by some days, from a happening whose date is not known here."""
        if self.last and self.last.knows("day"):
            self.last = replace(self.last, unit="month", clock=None)
        self.thread, self.is_adrift = None, not self.speaks_of_today

    @property
    def _is_narrative(self) -> bool:
        if self.is_news or self.today is None:
            return not self.is_news
        return self.last is not None and self.last.day < self.today.day

    def _day(self, sentence: int) -> Anchor | None:
        """The day that a bare clock time is of."""
        thread, scene = self.thread, self.scene
        is_recent = self._is_recent(self.thread_sentence, sentence)
        if self.is_news and not is_recent and self.speaks_of_today:
            return scene if self.is_log or self.has_stated_scene else None
        if thread and scene and thread.day < scene.day:
            is_close = (scene.day - thread.day).days <= _DAYS_LEADING_UP
            if sentence > self.thread_sentence + is_close:
                return scene  # the look back is over
        if thread and scene and thread.day == scene.day and thread.clock is None and self.is_log:
            return scene
        if thread is None:
            return None if self.is_adrift and not self.has_stated_scene else scene
        return thread if is_recent or not self.is_news else scene

    @staticmethod
    def _is_recent(then: int, now: int) -> bool:
        return now - then <= _RECENT_SENTENCES


def _starts_after(anchor: Anchor, day: date) -> bool:
    if not anchor.knows("month"):
        return anchor.day.year > day.year
    return (anchor.day.year, anchor.day.month) > (day.year, day.month)
