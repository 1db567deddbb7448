"""The time that a text has reached, from which its next times are completed and counted.

News and messages keep returning to their own date. A narrative goes on from the last date that
it named, and a look back ("She was built in 1998") does not lose the day that it is telling of.
"""

import re
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from datetime import date

from tlink.parser.times.periods import Anchor, Direction, anchor_of
from tlink.parser.times.rules import Context, Meaning

_RECENT_SENTENCES = 3
_REMEMBERED = 8
_COUNTS_DAYS = re.compile(r"[+-]P(?:\w+D|T.+)")
# What makes a year unlikely for a date that has none. Each is a cost, and the least sum wins.
_COST_OF_OLDER_MENTION = 0.5
_COST_OF_BARE_YEAR = 0.7
_COST_OF_CHANGING_YEAR = 0.3
_DAYS_FORWARD_PER_COST = 240
_DAYS_BACK_PER_COST = 150


@dataclass
class Story:
    """The dates named so far, less those that were named in passing."""

    today: Anchor | None
    is_news: bool
    speaks_of_today: bool
    """Whether the text has words such as "yesterday", or is a message."""
    day_first: bool = False
    years: dict[str, set[int]] = field(default_factory=dict)
    """The years that the whole text gives to each month and day, such as "07-14"."""
    last: Anchor | None = None
    last_sentence: int = -1
    thread: Anchor | None = None
    """The last day named, unless the story has since moved on to a later month or year."""
    thread_sentence: int = -1
    scene: Anchor | None = None
    """The last day that was named with a clock time, or in a heading."""
    heading: Anchor | None = None
    is_log: bool = False
    is_adrift: bool = False
    """Whether the story counts from a happening that has no date, as in "on day 3"."""
    _named: deque[Anchor] = field(default_factory=lambda: deque(maxlen=_REMEMBERED))

    def context(self, meaning: Meaning, sentence: int, in_present: bool) -> Context:
        """A sentence in the present tense is not part of a narrative: "It rains in July"."""
        today, narrative = self.today, self._is_narrative
        if narrative and in_present and sentence != self.last_sentence and not meaning.time_of_day:
            return Context(today, self.last, today, today, day_first=self.day_first)
        last = self.last if narrative or self._is_recent(self.last_sentence, sentence) else None
        base = self.last if narrative else today
        counts_days = bool(_COUNTS_DAYS.fullmatch(meaning.offset or ""))
        day = self._day(sentence)
        if (
            counts_days
            and day
            and (self._is_recent(self.thread_sentence, sentence) or last is None)
        ) or (counts_days and day and "T" in f"{meaning.offset}"):
            last = day
        if last is None and not self.is_adrift and (self.speaks_of_today or not counts_days):
            last = today
        return Context(today, last, base, day or base, day_first=self.day_first)

    def completed(self, meaning: Meaning, context: Context) -> tuple[str | None, Anchor] | None:
        """A narrative's date without a year, in the likeliest year, and the time that gave it."""
        if context.base is self.today or not self._named or context.direction is Direction.FUTURE:
            return None
        best = min(self._options(meaning, context), key=lambda option: option[0], default=None)
        return best and best[1:]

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
        if not self._named or self._named[0] != anchor:
            self._named.appendleft(anchor)
        if anchor.knows("day"):
            self.thread, self.thread_sentence = anchor, sentence
            if anchor.clock is not None or is_heading:
                self.scene, self.is_log = anchor, is_label
            if is_heading:
                self.heading = anchor
        elif self.thread and (is_heading or _starts_after(anchor, self.thread.day)):
            self.thread = self.scene = self.heading = None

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
            return scene if self.is_log else None
        if thread and scene and thread.day < scene.day and sentence > self.thread_sentence + 1:
            return scene  # the look back is over
        if thread and scene and thread.day == scene.day and thread.clock is None and self.is_log:
            return scene
        return thread if is_recent or not self.is_news else scene

    def _options(
        self, meaning: Meaning, context: Context
    ) -> Iterator[tuple[float, str | None, Anchor]]:
        known = self.years.get((meaning.shape or "")[5:10], ())
        for rank, anchor in enumerate(self._named):
            for change in (0, 1, -1) if anchor.knows("half") else (0,):
                year = anchor.day.year + change
                within = Anchor(date(min(max(year, 1), 9999), 7, 1), "year")
                value = meaning.value(Context(base=within, day_first=self.day_first))
                if not (found := anchor_of(value or "")):
                    continue
                cost = rank * _COST_OF_OLDER_MENTION + abs(change) * _COST_OF_CHANGING_YEAR
                cost += _cost_of_gap(anchor, found) - (year in known)
                if self.today and found.day > self.today.day and context.is_past:
                    cost += 2
                yield cost, value, anchor

    @staticmethod
    def _is_recent(then: int, now: int) -> bool:
        return now - then <= _RECENT_SENTENCES


def _cost_of_gap(anchor: Anchor, found: Anchor) -> float:
    if not anchor.knows("half"):
        return _COST_OF_BARE_YEAR
    days = (found.day - anchor.day).days
    return days / _DAYS_FORWARD_PER_COST if days >= 0 else -days / _DAYS_BACK_PER_COST


def _starts_after(anchor: Anchor, day: date) -> bool:
    if not anchor.knows("month"):
        return anchor.day.year > day.year
    return (anchor.day.year, anchor.day.month) > (day.year, day.month)
