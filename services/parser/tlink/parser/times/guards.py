"""Whether words that the grammar reads as a time are one in this sentence."""

import re

from tlink.parser.times.candidates import TimeWords
from tlink.parser.times.lexicon import (
    CARDINALS,
    DAY_PARTS,
    MONTHS,
    ORDINALS,
    SEASONS,
    UNITS,
    WEEKDAYS,
)
from tlink.parser.times.not_dates import is_another_number
from tlink.parser.times.phrases import is_month, spell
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
_GIVEN_NAMES = frozenset("April May June August".split())
_NAMES = {*MONTHS, *WEEKDAYS}
# Names of newspapers and programmes, by the word before or after the one that looks like a time.
_BEFORE_IN_TITLES = frozenset("USA India Russia Psychology Christianity History".split())
_AFTER_IN_TITLES = frozenset(
    "Times Telegraph Mirror Mail Express Post Herald News Star Journal Review Show School"
    " Term".split()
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
_MAKING_A_CENTURY = frozenset("score hit make notch smash compile reach complete record".split())
_GAMES = frozenset("innings inning wicket batsman batter cricket snooker frame match".split())
# With the words before them, or after them, that make them no time.
_IDIOMS = re.compile(
    r"""(?x) \[now\]\ (?:,\ )?therefore | \[now\]\ and\ (?:again|then) | here\ (?:and|&)\ \[now\]
    | as\ \[recently\]\ as | \[soon\]\ after
    | (?:after|peak|office|working|opening|business)\ \[hours\]"""
)
_ONLY_AFTER = {Trust.AFTER_IN: "in", Trust.AFTER_ON: "on"}
_CLOCK = re.compile(r"\d\d?:\d\d(?::[\d.,]+)?")
_BEFORE_CLOCKS = frozenset("about approximately ~ ( [ | - – — : , and was".split())
_COUNTED_FROM = frozenset("before after prior following from".split())
_BARE_TENS = re.compile(r"\d0s")
_YEAR = re.compile(r"1\d{3}|20\d\d")
_YEARS_IN_BRACKETS = re.compile(r"\(\d{4}(?:[-–](?:\d{2,4}|present)?)?\)")
_ORDINAL = re.compile(rf"\d\d?(?:st|nd|rd|th)|{'|'.join(ORDINALS)}")


def is_something_else(words: TimeWords) -> bool:
    """Whether the words are no time here, or only a piece of one."""
    return (
        is_another_number(words)
        or _is_an_age(words)
        or _is_a_measure(words)
        or _is_cut_short(words)
        or _is_in_a_name(words)
        or _is_an_ordinary_word(words)
        or _is_a_score(words)
        or _is_in_an_idiom(words)
        or _takes_a_word_of_its_clause(words)
        or _is_a_verb_or_a_person(words)
    )


def _is_a_measure(words: TimeWords) -> bool:
    if ":" in words.last and len(words.span) == 1:  # a race won "in 2:08:44"
        return words.before == "in" or words.after in ("left", "remaining")
    if len(words.span) == 1 and _BARE_TENS.fullmatch(words.last):
        return True  # "within 10s", "in his 30s"
    if words.last not in _MEASURES or words.before in ("on", "since", "until"):
        return False
    near = {*words.sentence.lemmas, *map(str.lower, words.sentence.words)}
    return not near.isdisjoint(_MEASURES[words.last].split())


def _is_an_age(words: TimeWords) -> bool:
    rest = words.sentence.words[words.span.stop : words.span.stop + 3]
    following = [word for word in rest if word != "-"]
    if words.before.lower() == "aged" and words.last.rstrip("s") in ("month", "year"):
        return True
    return following[:1] in (["old"], ["olds"]) or following[:2] == ["of", "age"]


def _is_cut_short(words: TimeWords) -> bool:
    """ "Two days after" in "two days after the vote", or "the 20th" in "the 20th minute"."""
    inner = words.sentence.words[words.span.start + 1 : words.span.stop - 1]
    if not _COUNTED_FROM.isdisjoint(inner) and any(w.lower().rstrip("s") in UNITS for w in inner):
        return words.last not in ("now", "today") and _is_two_times(words, inner)
    if words.first[0].isdigit() and len(words.span) > 2 and _follows_its_month(words):
        return True  # "6 - February 29" in "February 6 - February 29"
    if _takes_a_neighbour(words):
        return True
    if words.last in ("earlier", "later"):
        return words.after == "than"
    if words.last in ("before", "after", "on", "back", "prior"):
        return words.after[:1].isalnum()
    if words.last in ("st", "nd", "rd", "th"):  # "the 25 th year"
        is_bare = words.meaning is not None and (words.meaning.shape or "").startswith("XXXX-XX")
        return is_bare and words.next_upos in ("NOUN", "PROPN", "ADJ")
    if len(words.span) != 2 or words.first.lower() != "the" or not _ORDINAL.fullmatch(words.last):
        return False
    counts = words.next_upos in ("NOUN", "PROPN", "ADJ", "NUM") or words.after in ("of", "-")
    return counts or words.before.lower() not in _BEFORE_DAYS


def _takes_a_neighbour(words: TimeWords) -> bool:
    """ "October, five" in "by 17 October, five had left"; "day, 11" in "that day, 11 men left"."""
    if len(words.span) == 1:
        return bool(_ORDINAL.fullmatch(words.last)) and words.next_upos in ("NOUN", "PROPN", "ADJ")
    second = words.word(words.span.start + 1)
    if words.first.lower() in MONTHS and second in ("'s", "’s"):  # "January's 9 percent rise"
        return words.last.isdigit() and len(words.last) <= 2
    if words.first.lower() in UNITS:
        return second in (",", "(") or (second in ("-", "–") and words.before.isalnum())
    if words.first.isdigit() and words.last.isdigit() and len(words.last) <= 2:
        # "3 - August 10" in "page 3 - August 10, 1999"
        return words.after == "," and bool(_YEAR.fullmatch(words.word(words.span.stop + 1)))
    if words.last == "day" and words.after == "of":  # "at 16:51 on the day of the crash"
        return words.meaning is not None and words.meaning.type == "TIME"
    has_day = words.before.isdigit() and len(words.before) <= 2 and words.first.lower() in MONTHS
    return has_day and second in (",", "the") and not _YEAR.fullmatch(words.last)


def _is_two_times(words: TimeWords, inner: list[str]) -> bool:
    """ "Shut for a week from Monday" and "two days after Monday's vote" each tell of two."""
    if words.after in ("'s", "’s") or (words.next_upos in ("NOUN", "PROPN") and words.is_modifier):
        return True
    is_appointed = words.word(words.span.start - 2) in ("set", "scheduled", "planned")
    opens_period = "from" in inner and words.after in ("to", "until", "through")
    is_length = words.before in ("for", "by", "of") or (words.before == "in" and "from" in inner)
    return opens_period or (is_length and not is_appointed)


def _follows_its_month(words: TimeWords) -> bool:
    dash = words.word(words.span.start + 1)
    return is_month(words.before) and dash in ("-", "–", ",") and len(words.first) <= 4


def _is_in_a_name(words: TimeWords) -> bool:
    if not words.last.istitle():
        return False
    if words.before in _BEFORE_IN_TITLES or words.after in _AFTER_IN_TITLES:
        return True
    common = words.last.lower() in (*SEASONS, *DAY_PARTS)  # "the Summer Olympics"
    return common and words.next_upos == "PROPN"


def _is_an_ordinary_word(words: TimeWords) -> bool:
    last = words.last.lower()
    if len(words.span) == 1 and "".join(spell(last)) in UNITS:  # "his senior year"
        return words.before.lower() not in ("of", "per", "all")
    if last in ("daily", "weekly", "monthly") and words.sentence.upos[words.span[-1]] == "NOUN":
        return True  # a newspaper
    if last == "half" and words.first != words.last and words.word(words.span[-1] - 1) != "a":
        return _BUSINESS.isdisjoint(words.sentence.lemmas)
    if _YEAR.fullmatch(last) and words.before == "at" and len(words.span) == 1:
        return True  # a score, a price or a clock
    is_bare = len(words.span) == 1 or words.word(words.span[-1] - 1).lower() in ("the", "a")
    is_a_kind = is_bare and words.sentence.deprels[words.span[-1]] == "compound"  # "night manager"
    return last in DAY_PARTS and (is_a_kind or words.before.lower() == "good")


def _is_a_score(words: TimeWords) -> bool:
    """A "second century" is a hundred runs if it is a player's, or is scored, or is in a game."""
    if words.last != "century" or not _ORDINAL.fullmatch(words.word(words.span[-1] - 1)):
        return False
    sentence, last = words.sentence, words.span[-1]
    if words.before.lower() in ("his", "her", "their", "my"):
        return True
    is_object = sentence.deprels[last] == "obj"
    is_scored = is_object and sentence.lemmas[sentence.heads[last]] in _MAKING_A_CENTURY
    return is_scored or (words.after == "of" and not _GAMES.isdisjoint(sentence.lemmas[last:][:5]))


def _is_in_an_idiom(words: TimeWords) -> bool:
    if len(words.span) > 1:
        return False
    earlier, later = words.word(words.span.start - 2), words.word(words.span.stop + 1)
    text = f"{earlier} {words.before} [{words.last}] {words.after} {later}"
    return bool(_IDIOMS.search(text.lower()))


def _takes_a_word_of_its_clause(words: TimeWords) -> bool:
    """ "The" in "the two-week crisis" is the crisis's, and "last" in "to last 30 days" a verb."""
    first, upos = words.first.lower(), words.sentence.upos[words.span.start]
    if len(words.span) == 1:
        return False
    if first in ("the", "a", "an"):
        is_length = words.meaning is not None and words.meaning.type == "DURATION"
        counts = is_length and words.last in UNITS and _is_a_number(words.word(words.span[1]))
        is_ordinal = len(words.span) == 2 and words.last == "second"  # "a second term"
        return (counts or is_ordinal) and words.next_upos in ("NOUN", "PROPN", "ADJ")
    if first in ("earlier", "later") and words.word(words.span[1]) == ",":
        return True  # "nine months earlier, in May 2002"
    return (first, upos) in (("last", "VERB"), ("that", "SCONJ"))


def _is_a_number(word: str) -> bool:
    return word[0].isdigit() or word.lower() in CARDINALS


def _is_a_verb_or_a_person(words: TimeWords) -> bool:
    sentence, index = words.sentence, words.span.start
    before, first = words.before.lower(), words.first.lower()
    if before in ("for", "in") and first == "sun" and len(words.span) == 1:
        return True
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
    # The parser ties some first names to their surnames as it does "June" to "the June Report".
    is_given = words.first in _GIVEN_NAMES and words.next_upos == "PROPN"
    is_tied = next_deprel == ["flat"] or (is_given and before not in _DETERMINERS)
    first_name = is_tied and words.after.istitle()
    order = index == 0 and deprel in ("root", "vocative") and words.after.islower()
    titled = before.rstrip(".") in LEADING_ABBREVIATIONS
    return first in MONTHS and (surname or first_name or order or titled)


def is_trusted(words: TimeWords, trust: Trust) -> bool:
    """Whether the phrase is a time here, whatever the tagger thinks."""
    sentence, span = words.sentence, words.span
    first, before = words.first.lower(), words.before.lower()
    if words.is_beside_happening or trust is Trust.CERTAIN or _is_a_period_of_account(words):
        return True
    if trust is Trust.NEVER:
        return False
    if len(span) == 1 and _YEAR.fullmatch(first) and _is_plainly_a_year(words):
        return True
    if _CLOCK.fullmatch(words.last) and trust is Trust.AFTER_PREPOSITION:
        is_first = words.opens_line and (len(words.last) > 4 or not words.after.islower())
        is_unmistakable = words.last[0] == "0" and len(words.last) > 4
        is_led = before in _PREPOSITIONS or (before in _BEFORE_CLOCKS and len(words.last) > 4)
        return is_first or is_led or is_unmistakable or len(span) > 1
    is_length = words.meaning is not None and words.meaning.type == "DURATION"
    if is_length and words.after in _COUNTED_FROM and (first == "a" or words.opens_line):
        return True  # "a day after he resigned", "Hours after the visit"
    if _modifies_a_noun(words) and not (is_length and len(span) > 1):
        return False
    if words.opens_line and trust is Trust.AFTER_PREPOSITION and _is_a_label(words):
        return True
    if trust in _ONLY_AFTER:  # "fell in 476", but not "in 300 of the cases"
        return before == _ONLY_AFTER[trust] and span.start not in sentence.heads[span.stop :]
    if trust is Trust.AFTER_PREPOSITION and before not in _PREPOSITIONS:
        return False
    if (
        first.isdigit()
        and len(first) <= 4
        and len(span) == 1
        and before in ("on", "over", "within")
    ):
        return False
    if first in ("last", "next"):
        return before not in _DETERMINERS  # "his last year"
    return first != "that" or sentence.upos[span.start] == "DET"


def _is_a_period_of_account(words: TimeWords) -> bool:
    """ "The quarter" in "the quarter ended 30 June", or "the first half" where trade is told of."""
    if words.first.lower() != "the":
        return False
    if words.last == "half":
        return words.before.lower() in _PREPOSITIONS and words.after != "of"
    end = words.word(words.span.stop + 1)
    has_end = words.last in ("quarter", "year") and words.after in ("ended", "ending")
    return has_end and (end[:1].isdigit() or is_month(end))


def _is_a_label(words: TimeWords) -> bool:
    """A date that stands alone in a heading or cell, or leads a list item: "1998: Founded"."""
    is_dated = words.meaning is not None and words.meaning.type == "DATE"
    is_plain_year = not words.first.isdigit() or "1500" < words.first < "2100"
    return is_dated and is_plain_year and words.after in ("", ":", "|", "-", "–", "—", "#")


def _is_plainly_a_year(words: TimeWords) -> bool:
    """ "A 2014 estimate", "(1815)", or the start of "1914-18"."""
    sentence, index = words.sentence, words.span.start
    end = words.word(index + 2)
    if words.after in ("-", "–", "/") and completed(words.first, end) and words.first[2:] != "00":
        return True
    if words.before == ":":  # "Year of manufacture: 1974"
        return any(word.lower() in ("year", "date") for word in sentence.words[:index][-5:])
    if words.before.lower() in _DETERMINERS:
        return sentence.xpos[sentence.heads[index]] in ("NN", "NNP") and words.after != "-"
    return bool(_YEARS_IN_BRACKETS.search("".join(sentence.words[max(index - 3, 0) : index + 4])))


def _modifies_a_noun(words: TimeWords) -> bool:
    """ "2000 troops", "the daily paper", "Friday Harbor"."""
    sentence, last = words.sentence, words.span[-1]
    head, deprel = sentence.heads[last], sentence.deprels[last]
    if head <= last or sentence.words[head].lower() in _NAMES:
        return False
    in_name = deprel == "compound" and sentence.upos[head] == "PROPN" and len(words.span) == 1
    return in_name or deprel in ("nummod", "amod")
