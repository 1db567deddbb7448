"""Gives each time in a document its TIMEX3 type and value, reading the text in order."""

import re
from dataclasses import dataclass, replace

from tlink.document import Document, Sentence, Time
from tlink.document.pairs import head_word
from tlink.document.spans import by_sentence, words_of
from tlink.parser.times.grammar import Meaning, meaning_of
from tlink.parser.times.lexicon import MONTHS, UNITS, WEEKDAYS
from tlink.parser.times.periods import Anchor, Direction, anchor_of
from tlink.parser.times.phrases import canonical
from tlink.parser.times.ranges import CONNECTORS, completed
from tlink.parser.times.rules import Context
from tlink.parser.times.tense import direction_of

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
_LOOKS_BACK = re.compile(r"\b(?:earlier|ago|previous|prior|before)\b")


@dataclass
class _Story:
    """The dates named so far. News keeps returning to its own date, and a narrative does not."""

    today: Anchor | None
    is_news: bool
    last: Anchor | None = None
    last_sentence: int = -1

    def context(self, sentence: int, in_present: bool) -> Context:
        """A sentence in the present tense is not part of a narrative: "It rains in July"."""
        narrative = not self.is_news and (self.today is None or self._is_distant(self.last))
        if narrative and in_present and sentence != self.last_sentence:
            return Context(self.today, self.last, self.today, self.today)
        last = (
            self.last if narrative or sentence - self.last_sentence <= _RECENT_SENTENCES else None
        )
        base = self.last if narrative else self.today
        day = last if last and (last.knows("day") or narrative) else base
        return Context(self.today, last or self.today, base, day)

    def note(self, value: str, phrase: str, sentence: int) -> None:
        if value.startswith("BC"):
            self.last = None
        anchor = anchor_of(value)
        # In news, "a year earlier" is an aside: the story stays where it was.
        if anchor and not (self.is_news and _LOOKS_BACK.search(phrase) and anchor.unit != "day"):
            self.last, self.last_sentence = anchor, sentence

    def _is_distant(self, anchor: Anchor | None) -> bool:
        return bool(anchor and self.today and (self.today.day - anchor.day).days > _DISTANT_DAYS)


def give_values(document: Document) -> None:
    """Fill in the types and values that the document's times lack."""
    groups = by_sentence(document.sentences, document.times)
    phrases = {index: _phrases(document.sentences[index], groups[index]) for index in groups}
    today = Anchor(document.date) if document.date else None
    story = _Story(today, _is_news([p for some in phrases.values() for p in some], today))
    figures = any("/" in time.text or time.text.count("-") > 1 for time in document.times)
    day_first = figures and _writes_day_first(document.text)
    for index, times in groups.items():
        sentence, day = document.sentences[index], None
        in_present = "VBD" not in sentence.xpos and not {"VBZ", "VBP"}.isdisjoint(sentence.xpos)
        # "At noon the ship left Cork, on 11 April": times of day wait for the sentence's day.
        pairs = sorted(zip(times, phrases[index], strict=True), key=lambda x: _needs_day(x[1]))
        for time, phrase in pairs:
            if time.value is None:
                context = story.context(index, in_present)
                context = replace(context, day=day or context.day, day_first=day_first)
                _give_value(time, phrase, sentence, context)
            if not _is_citation(document.text, time):
                story.note(time.value or "", phrase, index)
            if day is None and (anchor := anchor_of(time.value or "")) and anchor.knows("day"):
                day = anchor
    for time in document.times:
        time.type = time.type or "DATE"


def _is_citation(text: str, time: Time) -> bool:
    """The year in "(Darwin, 1859)" does not move the story."""
    return time.text.isdigit() and text[time.end : time.end + 1] in (")", ";")


def _is_news(phrases: list[str], today: Anchor | None) -> bool:
    """Whether the text speaks from its own date, more than it names years long past."""
    years = [int(year) for phrase in phrases for year in _YEAR.findall(phrase)]
    near = sum(bool(_FROM_TODAY.search(phrase)) for phrase in phrases)
    if today is None:
        return near > len(years)
    distant = sum(year < today.day.year - 1 for year in years)
    return 5 * (near + len(years) - distant) > distant


def _writes_day_first(text: str) -> bool:
    return bool(_DAY_FIRST.search(text)) and not _MONTH_FIRST.search(text)


def _phrases(sentence: Sentence, times: list[Time]) -> list[str]:
    spans = [words_of(sentence, time) for time in times]
    phrases = [
        canonical(sentence.words[span.start : span.stop][:_LONGEST_PHRASE]) for span in spans
    ]
    for second in range(len(spans) - 1, 0, -1):
        between = sentence.words[spans[second - 1].stop : spans[second].start]
        if len(between) == 1 and between[0] in CONNECTORS:
            ends = completed(phrases[second - 1], phrases[second])
            phrases[second - 1 : second + 1] = ends or phrases[second - 1 : second + 1]
    return phrases


def _needs_day(phrase: str) -> bool:
    meaning = meaning_of(phrase)
    return bool(meaning and meaning.time_of_day)


def _give_value(time: Time, phrase: str, sentence: Sentence, context: Context) -> None:
    words = words_of(sentence, time)
    head = head_word(sentence, time)
    direction, certain = direction_of(sentence, words, head)
    meaning = meaning_of(phrase) or _longest_known(phrase)
    if context.base is not context.today:
        # A narrative's past tense moves on from its last date, and "will" leaves the narrative.
        if direction is Direction.FUTURE and certain:
            context = replace(context, base=context.today or context.base)
        else:
            direction, certain = Direction.NEAREST, False
    after_in = [word.lower() for word in sentence.words[words.start - 1 : words.start]] == ["in"]
    if after_in and direction is Direction.FUTURE and sentence.deprels[head] == "obl":
        meaning = meaning_of(f"{phrase} from now") or meaning  # "will open in two weeks"
    if meaning:
        time.type = time.type or meaning.type
        time.value = meaning.value(replace(context, direction=direction, certain=certain))


def _longest_known(phrase: str) -> Meaning | None:
    """The meaning of the longest part that the rules know: "a flat second quarter"."""
    words = phrase.split()
    for length in range(len(words) - 1, 0, -1):
        for start in range(len(words) - length, -1, -1):
            part = " ".join(words[start : start + length])
            if not _MEANS_LITTLE.fullmatch(part) and (meaning := meaning_of(part)):
                return meaning
    return None
