"""Whether words that the grammar reads as a time are one in this sentence."""

import re

from tlink.document import Sentence
from tlink.parser.times.lexicon import DAY_PARTS, MONTHS, ORDINALS, SEASONS, UNITS, WEEKDAYS
from tlink.parser.times.ranges import completed
from tlink.parser.times.rules import Trust
from tlink.parser.words import LEADING_ABBREVIATIONS

_PREPOSITIONS = frozenset(
    """in on at by since until till from to through throughout during for before after between
    within around over circa c. ca. born died b. d. dated due""".split()
)
_BEFORE_DAYS = frozenset("on by until till from to for and or before after since is was".split())
_DETERMINERS = frozenset("the a an his her its their our my your 's ’s".split())
_SHORT_HOMONYMS = frozenset("mar sat sun wed mon jan".split())
_HOMONYMS = _SHORT_HOMONYMS | {"may", "march", "august", "fall", "spring"}
_NAMES = {*MONTHS, *WEEKDAYS}
# Names of newspapers and programmes, by the word before or after the one that looks like a time.
_BEFORE_IN_TITLES = frozenset("USA India Russia Psychology Christianity History".split())
_AFTER_IN_TITLES = frozenset(
    "Times Telegraph Mirror Mail Express Post Herald News Star Journal Review Show School".split()
)
# "The second half" is part of a year near these words, and otherwise part of a match.
_BUSINESS = frozenset(
    """profit sale earning earnings revenue growth loss economy economic income output year quarter
    fiscal percent % market demand price export production result""".split()
)
# Near these words, "6/10", "the 90s" and "the third quarter" are not in the calendar.
_MEASURES = {
    **dict.fromkeys((f"{n}/10" for n in range(1, 11)), "pain score severity"),
    **dict.fromkeys((f"{n}0s" for n in range(1, 10)), "temperature highs lows degree"),
    "quarter": "score outscore touchdown quarterback pointer foul halftime",
}
_ONLY_AFTER = {Trust.AFTER_IN: "in", Trust.AFTER_ON: "on"}
_NUMBERED = frozenset(
    "section article rule page room suite flight route port version model extension no.".split()
)
_LOG_TIME = re.compile(r"\d\d:\d\d(?::\d\d)?")
_YEAR = re.compile(r"1\d{3}|20\d\d")
_YEARS_IN_BRACKETS = re.compile(r"\(\d{4}(?:[-–](?:\d{2,4}|present)?)?\)")
_ORDINAL = re.compile(rf"\d\d?(?:st|nd|rd|th)|{'|'.join(ORDINALS)}")


class Candidate:
    """Some words of a parsed sentence, and their neighbours. Beyond the sentence lies ""."""

    def __init__(self, sentence: Sentence, span: range) -> None:
        self.sentence, self.span = sentence, span
        self.first, self.last = sentence.words[span.start], sentence.words[span.stop - 1]
        self.before, self.after = self.word(span.start - 1), self.word(span.stop)
        self.next_upos = sentence.upos[span.stop] if self.after else ""

    def word(self, index: int) -> str:
        return self.sentence.words[index] if 0 <= index < len(self.sentence.words) else ""


def is_something_else(words: Candidate) -> bool:
    return (
        _is_an_amount(words)
        or _is_an_age(words)
        or _is_a_measure(words)
        or _is_cut_short(words)
        or _is_in_a_name(words)
        or _is_an_ordinary_word(words)
        or _is_a_verb_or_a_person(words)
    )


def _is_an_amount(words: Candidate) -> bool:
    if words.before in ("$", "£", "€", "#") or words.after == "%":
        return True
    if len(words.span) > 1 or not words.first.isdigit():
        return False
    # "From 2000 to 1500 units"
    end, unit = words.span.stop + 1, words.sentence.xpos[words.span.stop + 2 : words.span.stop + 3]
    is_change = (words.before, words.after, unit) == ("from", "to", ["NNS"])
    is_count = (
        is_change and words.word(end).isdigit() and not completed(words.first, words.word(end))
    )
    return is_count or words.before.lower() in _NUMBERED


def _is_a_measure(words: Candidate) -> bool:
    if ":" in words.last and len(words.span) == 1:  # a race won "in 2:08:44"
        return words.before == "in" or words.after in ("left", "remaining")
    if words.last not in _MEASURES or words.before in ("on", "since", "until"):
        return False
    near = {*words.sentence.lemmas, *map(str.lower, words.sentence.words)}
    return not near.isdisjoint(_MEASURES[words.last].split())


def _is_an_age(words: Candidate) -> bool:
    rest = words.sentence.words[words.span.stop : words.span.stop + 3]
    following = [word for word in rest if word != "-"]
    return following[:1] in (["old"], ["olds"]) or following[:2] == ["of", "age"]


def _is_cut_short(words: Candidate) -> bool:
    """ "Two days after" in "two days after the vote", or "the 20th" in "the 20th minute"."""
    if words.before in ("for", "by", "in") and words.word(words.span[-1] - 1) == "from":
        is_appointed = words.word(words.span.start - 2) in ("set", "scheduled", "planned")
        return words.last not in ("now", "today") and not is_appointed  # "shut for a week from"
    if words.last in ("earlier", "later"):
        return words.after == "than"
    if words.last in ("before", "after", "on", "back"):
        return words.after[:1].isalnum()
    if len(words.span) != 2 or words.first.lower() != "the" or not _ORDINAL.fullmatch(words.last):
        return False
    counts = words.next_upos in ("NOUN", "PROPN", "ADJ", "NUM") or words.after in ("of", "-")
    return counts or words.before.lower() not in _BEFORE_DAYS


def _is_in_a_name(words: Candidate) -> bool:
    if not words.last.istitle():
        return False
    if words.before in _BEFORE_IN_TITLES or words.after in _AFTER_IN_TITLES:
        return True
    common = words.last.lower() in (*SEASONS, *DAY_PARTS)  # "the Summer Olympics"
    return common and words.next_upos == "PROPN"


def _is_an_ordinary_word(words: Candidate) -> bool:
    last = words.last.lower()
    if len(words.span) == 1 and last in UNITS:  # "his senior year"
        return words.before.lower() not in ("of", "per", "all")
    if last in ("daily", "weekly", "monthly") and words.sentence.upos[words.span[-1]] == "NOUN":
        return True  # a newspaper
    if last == "half" and words.first != words.last and words.word(words.span[-1] - 1) != "a":
        return _BUSINESS.isdisjoint(words.sentence.lemmas)
    if _YEAR.fullmatch(last) and words.before == "at" and len(words.span) == 1:
        return True  # a score, a price or a clock
    return last in DAY_PARTS and words.before.lower() == "good"


def _is_a_verb_or_a_person(words: Candidate) -> bool:
    sentence, index = words.sentence, words.span.start
    before, first = words.before.lower(), words.first.lower()
    if before in _PREPOSITIONS and before != "to":
        return False
    if len(words.span) == 1 and first not in _HOMONYMS and first not in MONTHS:
        return False
    if any(words.word(place)[0].isdigit() for place in words.span):
        return False
    verbs = (words.word(w).lower() for w in words.span if sentence.upos[w] in ("VERB", "AUX"))
    if not _HOMONYMS.isdisjoint(verbs):
        return True
    if len(words.span) > 1:
        return False
    if first in _SHORT_HOMONYMS or (words.first == "march" and before in _DETERMINERS):
        return True
    deprel, next_deprel = sentence.deprels[index], sentence.deprels[index + 1 : index + 2]
    surname = deprel == "flat" and words.word(sentence.heads[index]).istitle()
    first_name = next_deprel == ["flat"] and words.after.istitle()
    order = index == 0 and deprel in ("root", "vocative") and words.after.islower()
    titled = before.rstrip(".") in LEADING_ABBREVIATIONS
    return first in MONTHS and (surname or first_name or order or titled)


def is_trusted(words: Candidate, trust: Trust) -> bool:
    """Whether the phrase is a time here, whatever the tagger thinks."""
    sentence, span = words.sentence, words.span
    first, before = words.first.lower(), words.before.lower()
    if trust is Trust.NEVER:
        return False
    if len(span) == 1 and _YEAR.fullmatch(first) and _is_plainly_a_year(words):
        return True
    if span.start == 0 and _LOG_TIME.fullmatch(first) and not words.after.islower():
        return True  # "09:14 Alert fired"
    if _modifies_a_noun(words):
        return False
    if trust in _ONLY_AFTER:  # "fell in 476", but not "in 300 of the cases"
        return before == _ONLY_AFTER[trust] and span.start not in sentence.heads[span.stop :]
    if trust is Trust.AFTER_PREPOSITION and before not in _PREPOSITIONS:
        return False
    if first.isdigit() and len(span) == 1 and before in ("on", "over", "within"):
        return False
    if first in ("last", "next"):
        return before not in _DETERMINERS  # "his last year"
    return first != "that" or sentence.upos[span.start] == "DET"


def _is_plainly_a_year(words: Candidate) -> bool:
    """ "A 2014 estimate", "(1815)", or the start of "1914-18"."""
    sentence, index = words.sentence, words.span.start
    end = words.word(index + 2)
    if words.after in ("-", "–", "/") and completed(words.first, end) and words.first[2:] != "00":
        return True
    if words.before.lower() in _DETERMINERS:
        return sentence.xpos[sentence.heads[index]] in ("NN", "NNP") and words.after != "-"
    return bool(_YEARS_IN_BRACKETS.search("".join(sentence.words[max(index - 3, 0) : index + 4])))


def _modifies_a_noun(words: Candidate) -> bool:
    """ "2000 troops", "the daily paper", "Friday Harbor"."""
    sentence, last = words.sentence, words.span[-1]
    head, deprel = sentence.heads[last], sentence.deprels[last]
    if head <= last or sentence.words[head].lower() in _NAMES:
        return False
    in_name = deprel == "compound" and sentence.upos[head] == "PROPN" and len(words.span) == 1
    return in_name or deprel in ("nummod", "amod")
