"""Whether words that the grammar reads as a time are one in this sentence."""

import re

from tlink.document import Sentence
from tlink.parser.times.lexicon import MONTHS, WEEKDAYS
from tlink.parser.times.rules import Trust
from tlink.parser.words import LEADING_ABBREVIATIONS

_PREPOSITIONS = frozenset(
    """in on at by since until till from to through throughout during for before after between
    within around over circa c. ca. born died b. d. dated due""".split()
)
_DETERMINERS = frozenset("the a his her its their our my your 's".split())
_SHORT_HOMONYMS = frozenset("mar sat sun wed mon jan".split())
_HOMONYMS = _SHORT_HOMONYMS | {"may", "march", "august", "fall", "spring"}
# Names of newspapers and programmes, by the word before or after the one that looks like a time.
_BEFORE_IN_TITLES = frozenset("USA India Russia Psychology Christianity History".split())
_AFTER_IN_TITLES = frozenset(
    """Times Telegraph Mirror Mail Express Post Herald News Star Journal Review Show
    School""".split()
)
_YEARS_IN_BRACKETS = re.compile(r"\(\d{4}(?:[-–]\d{2,4})?\)")


def is_something_else(sentence: Sentence, span: range) -> bool:
    """Whether the words are a verb, a name, an age or an amount of money."""
    words, before = sentence.words[span.start : span.stop], _word(sentence, span.start - 1)
    after = _word(sentence, span.stop)
    if before in ("$", "£", "€", "#") or after == "%":
        return True
    following = [word for word in sentence.words[span.stop : span.stop + 3] if word != "-"]
    if following[:1] in (["old"], ["olds"]) or following[:2] == ["of", "age"]:
        return True
    if words[-1] in ("before", "after", "on", "back") and after[:1].isalnum():
        return True  # "two days after the vote" is a duration, and "two days after" a date
    if words[-1].istitle() and (before in _BEFORE_IN_TITLES or after in _AFTER_IN_TITLES):
        return True
    if before.lower() in _PREPOSITIONS - {"to"} or any(word[0].isdigit() for word in words):
        return False
    if any(
        sentence.words[word].lower() in _HOMONYMS and sentence.upos[word] in ("VERB", "AUX")
        for word in span
    ):
        return True
    return len(span) == 1 and _is_homonym(sentence, span.start)


def _is_homonym(sentence: Sentence, index: int) -> bool:
    word, before = sentence.words[index], _word(sentence, index - 1).lower()
    if word.lower() in _SHORT_HOMONYMS or (word == "march" and before in _DETERMINERS):
        return True
    if word.lower() not in MONTHS:
        return False
    deprel, after = sentence.deprels[index], _word(sentence, index + 1)
    surname = deprel == "flat" and sentence.words[sentence.heads[index]].istitle()
    first_name = sentence.deprels[index + 1 : index + 2] == ["flat"] and after.istitle()
    order = index == 0 and deprel in ("root", "vocative") and after.islower()
    return surname or first_name or order or before.rstrip(".") in LEADING_ABBREVIATIONS


def is_trusted(sentence: Sentence, span: range, trust: Trust) -> bool:
    """Whether the phrase is a time here, whatever the tagger thinks."""
    first, before = sentence.words[span.start].lower(), _word(sentence, span.start - 1).lower()
    if trust is Trust.NEVER or _modifies_a_noun(sentence, span):
        return False
    if trust is Trust.AFTER_IN:  # "fell in 476", but not "in 300 of the cases"
        return before == "in" and span.start not in sentence.heads[span.stop :]
    if trust is Trust.AFTER_PREPOSITION and before not in _PREPOSITIONS:
        around = "".join(sentence.words[max(span.start - 3, 0) : span.stop + 3])
        return first.isdigit() and bool(_YEARS_IN_BRACKETS.search(around))
    if first in ("last", "next"):
        return before not in _DETERMINERS  # "his last year"
    if first == "the" and len(span) == 2 and sentence.words[span.stop - 1][0].isdigit():
        return _word(sentence, span.stop) != "of" or not sentence.words[span.stop - 1].endswith("h")
    return first != "that" or sentence.upos[span.start] == "DET"


def _modifies_a_noun(sentence: Sentence, span: range) -> bool:
    """ "2000 troops", "the daily paper", "Friday Harbor", "the 21st floor"."""
    last = span.stop - 1
    head, deprel = sentence.heads[last], sentence.deprels[last]
    if head <= last or sentence.words[head].lower() in (*MONTHS, *WEEKDAYS):
        return False
    in_name = deprel == "compound" and sentence.upos[head] == "PROPN" and len(span) == 1
    return in_name or deprel in ("nummod", "amod")


def _word(sentence: Sentence, index: int) -> str:
    return sentence.words[index] if 0 <= index < len(sentence.words) else ""
