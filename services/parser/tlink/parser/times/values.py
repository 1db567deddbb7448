"""Gives each time in a document its TIMEX3 type and value, reading the text in order."""

import re
from bisect import bisect_right
from dataclasses import replace
from datetime import date, timedelta
from itertools import chain, pairwise
from typing import NamedTuple

from tlink.document import Document, Sentence
from tlink.document.model import DOCUMENT_DATE, Block, BlockKind, DateSource
from tlink.document.spans import by_sentence
from tlink.english.signals import is_period
from tlink.parser.times.grammar import meaning_of
from tlink.parser.times.habits import Habits
from tlink.parser.times.lexicon import WEEKDAYS
from tlink.parser.times.mentions import TimeMention, mentions_in
from tlink.parser.times.offsets import offset_in
from tlink.parser.times.periods import Anchor, Direction, anchor_of, period
from tlink.parser.times.phrases import canonical
from tlink.parser.times.rules import Context, Meaning
from tlink.parser.times.tense import ClauseDirections
from tlink.parser.times.viewpoint import begin_story, heads_a_message

_MAIN_CLAUSE = frozenset({"root", "conj", "ccomp"})
_AFTER_MIDNIGHT = ("after midnight", "past midnight")
_PAST_TAGS = frozenset({"VBD", "VBN"})
_LACKS_ONLY_YEAR = re.compile(r"XXXX-(?:\d\d|[QH]\d|SP|SU|FA|WI)")
_SAYS_WHICH = re.compile(r"\b(?:last|this|next|that|following|previous|coming|year)\b")
_SAYS_NOTHING = re.compile(r"[X\-WQHE]*|.*_REF")
_MOVES_BY_DAYS = re.compile(r"\+P(?!0D)\w+[DWMY]")
# How many later days, told as past, show that a date from this source is not that of writing.
_PROOFS_AGAINST: dict[str, int] = {DateSource.FILE_NAME: 1, DateSource.DATELINE: 2}
_TYPO_DAYS = 330  # a day so far ahead is more likely a mistyped year


class _Episode(NamedTuple):
    """Main clauses in a row that share a year: "On 3 May 2019 he left. On 20 May he was back"."""

    anchor: Anchor
    sentence: int
    direction: Direction
    is_under_way: bool


def give_values(document: Document, habits: Habits) -> None:
    """Fill in the types and values that the document's times lack, and what those rest on."""
    kinds = dict(zip(map(id, document.times), _block_kinds(document), strict=True))
    mentions = {
        index: mentions_in(document.sentences[index], times, [kinds[id(t)] for t in times], habits)
        for index, times in by_sentence(document.sentences, document.times).items()
    }
    unread = [time for time in document.times if time.value is None]
    told = _Reader(document, habits, mentions).read()
    if document.date and (last_day := _last_day_told(document, told)):
        # The date was that on which the story began, and not that of writing.
        opening = Anchor(document.date, source=DOCUMENT_DATE)
        document.date, document.date_source = last_day, DateSource.LAST_DAY_TOLD.value
        for time in unread:
            time.value = None
        _Reader(document, habits, mentions).read(opening)
    for time in document.times:
        time.type = time.type or "DATE"


def _last_day_told(document: Document, told: list[date]) -> date | None:
    """The last of the days that are told as past, if they show the document's date to be wrong."""
    needed = _PROOFS_AGAINST.get(document.date_source or "")
    later = [day for day in told if document.date and 0 < (day - document.date).days < _TYPO_DAYS]
    return max(later) if needed and len(later) >= needed else None


def _block_kinds(document: Document) -> list[set[BlockKind]]:
    """For each time, the kinds of the blocks that hold it."""
    starts = [time.start for time in document.times]
    kinds: list[set[BlockKind]] = [set() for _ in starts]
    for block in document.blocks:
        for place in range(
            bisect_right(starts, block.start - 1), bisect_right(starts, block.end - 1)
        ):
            kinds[place].add(block.kind)
    return kinds


class _Reader:
    """Reads a document's sentences in order, and keeps the story that they tell."""

    def __init__(
        self, document: Document, habits: Habits, groups: dict[int, list[TimeMention]]
    ) -> None:
        self._document, self._habits, self._mentions = document, habits, groups
        mentions = list(chain.from_iterable(groups.values()))
        self._story = begin_story(document, mentions)
        figures = any("/" in one.text or one.text.count("-") > 1 for one in mentions)
        self._story.day_first = figures and habits.day_first
        self._headings = [b.start for b in document.blocks if b.kind is BlockKind.HEADING]
        self._quotes = [b for b in document.blocks if b.kind is BlockKind.QUOTED_MESSAGE]
        self._section = 0
        self._quoting: list[tuple[Block, Anchor | None]] = []  # with the "today" outside each
        self._episode: _Episode | None = None
        self._told: list[date] = []

    def read(self, opening: Anchor | None = None) -> list[date]:
        """Give every time its value. Returns the days that are told of as past."""
        if opening:
            self._story.is_news = False
            self._story.note(opening, -1, is_label=False, is_heading=True)
        for index, mentions in self._mentions.items():
            self._read_sentence(index, mentions)
        return self._told

    def _read_sentence(self, index: int, mentions: list[TimeMention]) -> None:
        sentence = self._document.sentences[index]
        self._move_to(sentence)
        clauses, day = ClauseDirections(sentence), None
        unread = [mention for mention in mentions if mention.time.value is None]
        # "At noon the ship left Cork, on 11 April": times of day wait for the sentence's day.
        for mention in sorted(mentions, key=_needs_day):
            if mention.time.value is None:
                self._read(mention, index, clauses, day)
            anchor = anchor_of(mention.time.value or "")
            anchor = anchor and anchor.named_by(mention.time.id)
            self._note(mention, anchor, index)
            if anchor and anchor.knows("day") and (day is None or _needs_day(mention)):
                day = anchor
        for first, second in pairwise(unread):
            _reconcile(sentence, first, second, self._story.today)

    def _move_to(self, sentence: Sentence) -> None:
        section = bisect_right(self._headings, sentence.start)
        if section != self._section:
            self._section = section
            self._story.enter_section()
        while self._quoting and self._quoting[-1][0].end <= sentence.start:
            self._story.quote_message(self._quoting.pop()[1])

    def _read(
        self, mention: TimeMention, index: int, clauses: ClauseDirections, day: Anchor | None
    ) -> None:
        story, time, sentence = self._story, mention.time, mention.words.sentence
        direction, certain = clauses.direction(mention.words.span, mention.head)
        if not (meaning := _meaning_in(mention, direction)):
            return
        in_present = "VBD" not in sentence.xpos and not {"VBZ", "VBP"}.isdisjoint(sentence.xpos)
        context = story.context(meaning, index, in_present and not mention.is_label)
        context.day = day or context.day
        context.in_log = mention.is_label and story.is_log
        # "He invades in June 1812 and returns in October" is no timetable.
        is_historic = in_present and story.last_sentence == index and "MD" not in sentence.xpos
        if not mention.is_label:  # a log tells in any tense of what is over
            context.look(direction, certain and not is_historic)
        time.type, time.value = time.type or meaning.type, meaning.value(context)
        source = _source(meaning, context, time.value)
        lacks_year = _LACKS_ONLY_YEAR.match(meaning.shape or "") and not meaning.offset
        if lacks_year and not _SAYS_WHICH.search(mention.text):
            weekday = next(filter(None, map(WEEKDAYS.get, mention.text.split())), None)
            completed = story.completed(meaning, context, time.start, weekday)
            time.value, source = completed or (time.value, source)
        if direction and context.base is story.today and mention.above <= _MAIN_CLAUSE:
            source = self._follow_episode(meaning, mention, index, direction) or source
        if self._is_after_midnight(meaning, context, time.value):
            time.value = meaning.value(replace(context, direction=Direction.FUTURE))
        time.anchor = source.source if source else None
        self._describe(mention, meaning)
        is_stamp = mention.is_label and meaning.type == "TIME"
        is_logged = (
            is_stamp and "MD" not in sentence.xpos and not _PAST_TAGS.isdisjoint(sentence.xpos)
        )
        found = anchor_of(time.value or "")
        if (
            found
            and found.knows("day")
            and (is_logged or (certain and direction is Direction.PAST))
        ):
            self._told.append(found.day)

    def _describe(self, mention: TimeMention, meaning: Meaning) -> None:
        """Fill in what the words say apart from the context."""
        time, words, offset = mention.time, mention.words, meaning.offset
        if meaning.type == "DURATION" and time.value:
            offset = offset_in(words.sentence, words.span, mention.text, time.value)
        stated = meaning.value(Context(day_first=True)) if self._story.day_first else meaning.shape
        if stated and (_SAYS_NOTHING.fullmatch(stated) or (offset and meaning.type == "DURATION")):
            stated = None
        time.stated = time.value if stated and "X" not in stated else stated
        time.offset, time.mod, time.quant, time.freq = (
            offset,
            meaning.mod,
            meaning.quant,
            meaning.freq,
        )
        has_clock = meaning.type == "TIME" and ":" in (time.value or "")
        time.zone = meaning.zone or (self._habits.zone if has_clock else None)

    def _is_after_midnight(self, meaning: Meaning, context: Context, value: str | None) -> bool:
        """Monday's news of "1 a.m. Tuesday" was written after midnight, not six days late."""
        found, today = anchor_of(value or ""), context.today
        if not (found and today and context.base is today and meaning.type == "TIME"):
            return False
        is_early = found.clock is not None and found.clock < timedelta(hours=6)
        is_weekday = (meaning.shape or "").startswith("XXXX-WXX")
        return is_weekday and is_early and (today.day - found.day).days == 6

    def _note(self, mention: TimeMention, anchor: Anchor | None, index: int) -> None:
        story, time = self._story, mention.time
        if anchor and anchor.knows("day") and heads_a_message(self._document, mention):
            around = [quote for quote in self._quotes if quote.start <= time.end < quote.end]
            if around:
                self._quoting.append((around[-1], story.today))
            story.quote_message(replace(anchor, clock=None))
        elif (time.value or "").startswith("BC"):
            story.last = story.thread = None
        elif anchor is None:
            if (
                _MOVES_BY_DAYS.fullmatch(time.offset or "")
                and not story.is_news
                and mention.above <= _MAIN_CLAUSE
            ):
                story.lose_the_day()
            story.is_adrift |= bool(time.offset) and not story.speaks_of_today
        elif mention.is_incidental and story.last and not mention.is_aside:
            story.years.note(anchor, in_passing=True)
        elif not mention.is_aside and not story.is_the_present(anchor):
            story.has_stated_scene |= anchor.clock is not None and time.stated == time.value
            # In news, "a year earlier" is an aside too: the story stays where it was.
            looks_back = (time.offset or "").startswith("-") and anchor.unit != "day"
            if not (story.is_news and looks_back and not mention.text.startswith("last")):
                story.note(anchor, index, is_label=mention.is_label, is_heading=mention.is_heading)

    def _follow_episode(
        self, meaning: Meaning, mention: TimeMention, index: int, way: Direction
    ) -> Anchor | None:
        """Move a date with no year into the episode, unless it lies nearer to today as it is."""
        episode, today, time = self._episode, self._story.today, mention.time
        if not (today and (now := anchor_of(time.value or ""))):
            return None
        has_year = now.knows("month") and (meaning.shape or "X")[0] != "X"
        self._episode = _Episode(now.named_by(time.id), index, way, False) if has_year else None
        lacks_year = re.match(r"XXXX-\d\d", meaning.shape or "") and not _SAYS_WHICH.search(
            mention.text
        )
        if not episode or index > episode.sentence + 1 or not lacks_year:
            return None
        value = meaning.value(Context(today, episode.anchor, episode.anchor))
        then = anchor_of(value or "")
        if then and way is episode.direction and (then.day - today.day).days * way >= 0:
            is_nearer = abs(then.day - episode.anchor.day) < abs(now.day - today.day)
            if is_nearer or episode.is_under_way or index == episode.sentence:
                time.value = value
                self._episode = _Episode(then.named_by(time.id), index, way, True)
                return episode.anchor
        return None


def _source(meaning: Meaning, context: Context, value: str | None) -> Anchor | None:
    """The one anchor of the context that gives this value, if the words alone do not."""
    if value is None or "X" not in (meaning.shape or "") or value == meaning.shape:
        return None
    anchors = (context.today, context.last, context.base, context.day)
    for one in dict.fromkeys(filter(None, anchors[::-1] if meaning.time_of_day else anchors)):
        today, last, base, day = (anchor if anchor == one else None for anchor in anchors)
        if meaning.value(replace(context, today=today, last=last, base=base, day=day)) == value:
            return one
    return context.base


def _reconcile(
    sentence: Sentence, first: TimeMention, second: TimeMention, today: Anchor | None
) -> None:
    """Make "the quarter ended 30 June" end then, and "from Monday to Friday" run forwards."""
    start, end = anchor_of(first.time.value or ""), anchor_of(second.time.value or "")
    if not (start and end):
        return

    def read(text: str, anchor: Anchor, direction: Direction) -> str | None:
        meaning = meaning_of(text)
        context = Context(today, anchor, anchor, anchor, direction, certain=True)
        return meaning.value(context) if meaning else None

    opening, closing = first.words.span, second.words.span
    if sentence.words[opening.stop : closing.start] in (["ended"], ["ending"]):
        if first.text in ("the quarter", "the year", "the fiscal year"):
            first.time.value, first.time.anchor = period(end, start.unit), second.time.id
    elif start.unit == end.unit and start.day > end.day and is_period(sentence, opening, closing):
        later = read(second.text, start, Direction.FUTURE)
        if later and later != second.time.value and (today is None or start.day >= today.day):
            second.time.value, second.time.anchor = later, first.time.id
            return
        # Without the year that "28 December to 3 January 2025" lent it.
        earlier = read(canonical(sentence.words[opening.start : opening.stop]), end, Direction.PAST)
        if earlier and earlier != first.time.value:
            if first.time.stated == first.time.value:
                first.time.stated = earlier
            first.time.value, first.time.anchor = earlier, second.time.id


def _needs_day(mention: TimeMention) -> bool:
    """ "At noon", and "an hour later", which must wait its turn among the times of day."""
    meaning = mention.meaning
    return bool(meaning and (meaning.time_of_day or "T" in (meaning.offset or "")))


def _meaning_in(mention: TimeMention, direction: Direction) -> Meaning | None:
    """ "Two weeks" is a duration, but a date in "will open in two weeks"."""
    sentence, start = mention.words.sentence, mention.words.span.start
    is_midnight = mention.meaning is not None and mention.meaning.time_of_day == "24:00"
    if is_midnight and f"{mention.before} {mention.text}".endswith(_AFTER_MIDNIGHT):
        return meaning_of("00:00")  # the small hours of the day that is being told of
    is_record = "JJS" in sentence.xpos[:start][-3:]  # "is the highest in a decade"
    is_ahead = direction is Direction.FUTURE and sentence.deprels[mention.head] == "obl"
    if is_ahead and not is_record and mention.before == "in":
        return meaning_of(f"{mention.text} from now") or mention.meaning
    return mention.meaning
