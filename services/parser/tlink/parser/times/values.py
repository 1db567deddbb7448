"""Gives each time in a document its TIMEX3 type and value, reading the text in order."""

import re
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from tlink.document import Document, Sentence, Time
from tlink.document.pairs import head_word, lineage
from tlink.document.signals import is_bracketed_year, is_period
from tlink.document.spans import by_sentence, words_of
from tlink.parser.times.grammar import Meaning, meaning_of
from tlink.parser.times.lexicon import MONTHS, UNITS, WEEKDAYS
from tlink.parser.times.periods import Anchor, Direction, anchor_of, period
from tlink.parser.times.phrases import canonical
from tlink.parser.times.ranges import CONNECTORS, completed
from tlink.parser.times.rules import Context
from tlink.parser.times.tense import Clauses

_DISTANT_DAYS = 550
_RECENT_SENTENCES = 3
_LONGEST_PHRASE = 16
_MONTH = "|".join(name[:3].title() for name in MONTHS)
_DAY_FIRST = re.compile(
    rf"\b(?:(?:1[3-9]|2\d|3[01])[/-]\d\d?[/-]\d\d|\d\d? (?:{_MONTH})[a-z]* \d{{4}})"
)
_MONTH_FIRST = re.compile(r"\b\d\d?[/-](?:1[3-9]|2\d|3[01])[/-]\d\d")
# Parts that do not tell what the whole means, as in "the fourth day".
_MEANS_LITTLE = re.compile(rf"(?:the )?\d+th|\d{{1,3}}|{'|'.join(UNITS)}")
_YEAR = re.compile(r"\b(?:1\d|20)\d\d\b")
_FROM_TODAY = re.compile(
    rf"(?<!the )\b(?:last|this|next) |yesterday|today|tomorrow|tonight"
    rf"|^\D*(?:{'|'.join(WEEKDAYS)})\D*$"
)
_NO_YEAR = re.compile(rf"(?!.*(?:\d{{3}}|'|last|this|next|year|day)).*\b(?:{'|'.join(MONTHS)})")
_COUNTS_DAYS = re.compile(r"\b(?:day|night|morning|afternoon|evening|hour)")
_MAIN_CLAUSE = frozenset({"root", "conj", "ccomp"})
_ASIDE = frozenset({"acl", "acl:relcl"})
_HUNDRED_HOURS = re.compile(r"\b(\d\d)(\d\d) hours$")
_LOOKS_BACK = re.compile(r"\b(?:earlier|ago|previous|prior|before)\b")


@dataclass(slots=True)
class _Phrase:
    """A time with its words. `text` is canonical, with what it borrows from a range's other end."""

    time: Time
    words: range
    before: str
    text: str


class _Episode(NamedTuple):
    """Main clauses in a row that share a year: "On 3 May 2019 he left. On 20 May he was back"."""

    anchor: Anchor
    sentence: int
    direction: Direction
    is_under_way: bool


@dataclass
class _Story:
    """The dates named so far. News keeps returning to its own date, and a narrative does not."""

    today: Anchor | None
    is_news: bool
    day_first: bool
    last: Anchor | None = None
    last_sentence: int = -1
    before_aside: Anchor | None = None
    """If `last` was named in passing ("the driver, banned in 2019, fled"), the date before it."""
    episode: _Episode | None = None

    def context(self, phrase: str, sentence: int, in_present: bool) -> Context:
        """A sentence in the present tense is not part of a narrative: "It rains in July"."""
        narrative = not self.is_news and (self.today is None or self._is_distant(self.last))
        if narrative and in_present and sentence != self.last_sentence:
            return Context(self.today, self.last, self.today, self.today, day_first=self.day_first)
        last = self.last if narrative or self._is_recent(sentence) else None
        if last and self.before_aside and not last.knows("day") and _COUNTS_DAYS.search(phrase):
            last = self.before_aside
        base = self.last if narrative else self.today
        day = last if last and (last.knows("day") or narrative) else base
        return Context(self.today, last or self.today, base, day, day_first=self.day_first)

    def follow_episode(self, meaning: Meaning, phrase: _Phrase, index: int, way: Direction) -> None:
        """Move a date with no year into the episode, unless it lies nearer to today as it is."""
        episode, today, now = self.episode, self.today, anchor_of(phrase.time.value or "")
        if not (today and now):
            return
        has_year = now.knows("month") and _YEAR.search(phrase.text)
        self.episode = _Episode(now, index, way, is_under_way=False) if has_year else None
        if not episode or index > episode.sentence + 1 or not _NO_YEAR.match(phrase.text):
            return
        value = meaning.value(Context(today, episode.anchor, episode.anchor))
        then = anchor_of(value or "")
        if then and way is episode.direction and (then.day - today.day).days * way >= 0:
            is_nearer = abs(then.day - episode.anchor.day) < abs(now.day - today.day)
            if is_nearer or episode.is_under_way or index == episode.sentence:
                phrase.time.value = value
                self.episode = _Episode(then, index, way, is_under_way=True)

    def note(self, value: str, phrase: str, sentence: int, is_aside: bool) -> None:
        if value.startswith("BC"):
            self.last = None
        anchor = anchor_of(value)
        # In news, "a year earlier" is an aside: the story stays where it was.
        if anchor and not (self.is_news and _LOOKS_BACK.search(phrase) and anchor.unit != "day"):
            self.before_aside = self.last if is_aside and self._is_recent(sentence) else None
            self.last, self.last_sentence = anchor, sentence

    def _is_recent(self, sentence: int) -> bool:
        return sentence - self.last_sentence <= _RECENT_SENTENCES

    def _is_distant(self, anchor: Anchor | None) -> bool:
        return bool(anchor and self.today and (self.today.day - anchor.day).days > _DISTANT_DAYS)


def give_values(document: Document) -> None:
    """Fill in the types and values that the document's times lack."""
    groups = by_sentence(document.sentences, document.times)
    phrases = {index: _phrases(document.sentences[index], groups[index]) for index in groups}
    today = Anchor(document.date) if document.date else None
    is_news = _is_news([phrase.text for some in phrases.values() for phrase in some], today)
    figures = any("/" in time.text or time.text.count("-") > 1 for time in document.times)
    story = _Story(today, is_news, day_first=figures and _writes_day_first(document.text))
    for index, some in phrases.items():
        _read_sentence(story, index, document.sentences[index], some)
    for time in document.times:
        time.type = time.type or "DATE"


def _read_sentence(story: _Story, index: int, sentence: Sentence, phrases: list[_Phrase]) -> None:
    clauses, day = Clauses(sentence), None
    in_present = "VBD" not in sentence.xpos and not {"VBZ", "VBP"}.isdisjoint(sentence.xpos)
    unread = [phrase for phrase in phrases if phrase.time.value is None]
    # "At noon the ship left Cork, on 11 April": times of day wait for the sentence's day.
    for phrase in sorted(phrases, key=_needs_day):
        time, words, head = phrase.time, phrase.words, head_word(sentence, phrase.time)
        above = {sentence.deprels[word] for word in lineage(sentence.heads, head)[1:]}
        if time.value is None:
            context = story.context(phrase.text, index, in_present)
            context.day = day or context.day
            direction, certain = clauses.direction(words, head)
            # "He invades in June 1812 and returns in October" is no timetable.
            is_historic = in_present and story.last_sentence == index and "MD" not in sentence.xpos
            context.look(direction, certain and not is_historic)
            if meaning := _meaning_in(sentence, phrase, head, context.direction):
                time.type, time.value = time.type or meaning.type, meaning.value(context)
                if direction and context.base is story.today and above <= _MAIN_CLAUSE:
                    story.follow_episode(meaning, phrase, index, direction)
        is_citation = len(words) == 1 and is_bracketed_year(sentence, words.start)
        if not is_citation and phrase.before != "since":
            story.note(time.value or "", phrase.text, index, is_aside=bool(above & _ASIDE))
        anchor = anchor_of(time.value or "")
        if anchor and anchor.knows("day") and (day is None or _needs_day(phrase)):
            day = anchor
    for first, second in pairwise(unread):
        _reconcile(sentence, first, second, story.today)


def _reconcile(sentence: Sentence, first: _Phrase, second: _Phrase, today: Anchor | None) -> None:
    """Make "the quarter ended 30 June" end then, and "from Monday to Friday" run forwards."""
    start, end = anchor_of(first.time.value or ""), anchor_of(second.time.value or "")
    if not (start and end):
        return

    def read(text: str, anchor: Anchor, direction: Direction) -> str | None:
        meaning = meaning_of(text)
        context = Context(today, anchor, anchor, anchor, direction, certain=True)
        return meaning.value(context) if meaning else None

    if sentence.words[first.words.stop : second.words.start] in (["ended"], ["ending"]):
        if first.text in ("the quarter", "the year", "the fiscal year"):
            first.time.value = period(end, start.unit)
    elif start.unit == end.unit and start.day > end.day:
        if not is_period(sentence, first.words, second.words):
            return
        later = read(second.text, start, Direction.FUTURE)
        if later and later != second.time.value and (today is None or start.day >= today.day):
            second.time.value = later
        else:  # without the year that "28 December to 3 January 2025" lent it
            own = canonical(sentence.words[first.words.start : first.words.stop])
            first.time.value = read(own, end, Direction.PAST) or first.time.value


def _is_news(phrases: list[str], today: Anchor | None) -> bool:
    """Whether the text speaks from its own date, more than it names years long past."""
    years = [int(year) for phrase in phrases for year in _YEAR.findall(phrase)]
    near = sum(bool(_FROM_TODAY.search(phrase)) for phrase in phrases)
    if today is None:
        return near > len(years)
    distant = sum(year < today.day.year - 1 for year in years)
    return 5 * (near + len(years) - distant) >= distant


def _writes_day_first(text: str) -> bool:
    return bool(_DAY_FIRST.search(text)) and not _MONTH_FIRST.search(text)


def _phrases(sentence: Sentence, times: list[Time]) -> list[_Phrase]:
    phrases = []
    for time in times:
        words = words_of(sentence, time)
        text = canonical(sentence.words[words.start : words.stop][:_LONGEST_PHRASE])
        before = sentence.words[words.start - 1].lower() if words.start else ""
        hours = _HUNDRED_HOURS.search(text)
        if hours and (before == "at" or hours[1][0] == "0"):  # "at 1430 hours" is no duration
            text = f"{hours[1]}:{hours[2]}"
        phrases.append(_Phrase(time, words, before, text))
    for second, first in pairwise(reversed(phrases)):
        between = sentence.words[first.words.stop : second.words.start]
        is_joined = len(between) == 1 and between[0] in CONNECTORS
        if is_joined and (ends := completed(first.text, second.text)):
            first.text, second.text = ends
    return phrases


def _needs_day(phrase: _Phrase) -> bool:
    """ "At noon", and "an hour later", which must wait its turn among the times of day."""
    meaning = meaning_of(phrase.text)
    if meaning is None or meaning.type != "TIME":
        return False
    return bool(meaning.time_of_day) or phrase.text.endswith(("earlier", "later"))


def _meaning_in(
    sentence: Sentence, phrase: _Phrase, head: int, direction: Direction
) -> Meaning | None:
    """ "Two weeks" is a duration, but a date in "will open in two weeks"."""
    is_record = "JJS" in sentence.xpos[: phrase.words.start][-3:]  # "is the highest in a decade"
    is_ahead = direction is Direction.FUTURE and sentence.deprels[head] == "obl" and not is_record
    from_now = is_ahead and phrase.before == "in" and meaning_of(f"{phrase.text} from now")
    return from_now or meaning_of(phrase.text) or _longest_known(phrase.text)


def _longest_known(phrase: str) -> Meaning | None:
    """The meaning of the longest part that the rules know: "a flat second quarter"."""
    words = phrase.split()
    for length in range(len(words) - 1, 0, -1):
        for start in range(len(words) - length, -1, -1):
            part = " ".join(words[start : start + length])
            if not _MEANS_LITTLE.fullmatch(part) and (meaning := meaning_of(part)):
                return meaning
    return None
