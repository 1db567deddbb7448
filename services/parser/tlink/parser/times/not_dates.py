"""Numbers that look like years or clock times and are not: counts, codes, citations, addresses."""

import re

from tlink.parser.times.candidates import TimeWords
from tlink.parser.times.ranges import completed

_NUMBERED = """sections? sec articles? rules? pages? pp? rooms? suite flight route highway port
    version v model extension ext nos? number box bill resolution regulation form order docket case
    invoice serial bulletin chapter paragraph part line unit ticket issue pr error code windows
    local iso iec ansi astm ieee rfc din bs en nfpa ul hr sb ab stat wl"""
_REPORTERS = (
    r"""U\.?S\.?C\.?(?:A\.?)?|C\.?F\.?R\.?|F ?\. ?(?:[23] ?d|Supp \.)|U\.S\.|Ct \.|[23] d"""
)
_COURTS = r"""Cir|Supp|App|Ct|Bankr|Dist|Dept|ed|Ed|Mass|Me|Conn|Cal|Del|Tex|Fla|Ill|Pa|Rev"""
_STREETS = r"Street|St\.?|Avenue|Ave\.?|Road|Rd\.?|Boulevard|Blvd\.?|Drive|Lane|Parkway|Plaza"
_NAMED_FOR_A_YEAR = "Committee|Club|Foundation|Society|Group|Project|Institute|Fund|Corp|Inc|LLC"
_UNITS = """ft feet m km kg g mg ml mm cm lb lbs rpm mph knots kts mhz cc kb mb gb ms psi msl agl
    percent % ° iu miles metres meters tons tonnes acres"""

# What a bare number is when these words stand before it and these after it.
_TABLE = {
    "a price": (r"(?:[$£€¥₹]|US\$|USD|EUR|GBP|Rs \.?)", ""),
    "a measure": ("", rf"(?:- )?(?i:{'|'.join(_UNITS.split())})\.?(?: |$)"),
    "a numbered thing": (rf"(?:[#§¶+]|\b(?i:{'|'.join(_NUMBERED.split())})(?: ?\.)?)", ""),
    "a statute or a page of a law report": (rf"\d (?:{_REPORTERS})(?: at| \d+ ,)?", ""),
    "a part of a statute": ("", r"\( [a-z] \)|et seq"),
    "a law report's year": (r"\[", r"\] (?:\d|[A-Z]{2})"),
    "a report's number": ("", r"(?:WL|U\.S\. Dist|LEXIS) "),
    "the year of a cited case": (rf"\(.*(?:\b(?:{_COURTS}) ?\.?|(?:[A-Z]\.){{2,}})", r"\)"),
    "the year after a cited page": (rf"(?:{_REPORTERS}) [\d ,n.–-]+ \(", r"\)"),
    "a street address": (
        r"(?:^|(?<!\bin)(?<!\bIn))",
        rf"(?:[A-Z][\w.]* ){{1,3}}(?:{_STREETS})(?: |$)",
    ),
    "a name": (r"\b[Tt]he", rf"(?:{_NAMED_FOR_A_YEAR})\b"),
}
_NOT_YEARS = [
    (re.compile(rf"{before}$") if before else None, re.compile(after))
    for before, after in _TABLE.values()
]
_LEADS = frozenset("about around approximately over under nearly almost some only just".split())
_CITES = re.compile(
    rf"\d (?:{_REPORTERS}|S ?\. ?Ct ?\.|B\.R\.|[A-Z]\.[A-Z]\.(?:[A-Z]\.)*) (?:§ )*\d"
    r"|§|\bAnn \.|Restatement|(?i:lexis)|\btit \."
)
_BEFORE_TOLD_YEARS = frozenset(
    """in of from to until by since between during through throughout before after for the a an its
    his her their 's ’s""".split()
)
_CITED_LINES = re.compile(r"(?:Tr|Dep|Ex|No|Nos|ratio|scale|titer|titre|dilution)\b")
_BEFORE_EARLY_YEARS = frozenset("in of from to until by since between and around - – (".split())


def is_another_number(words: TimeWords) -> bool:
    """Whether the figures in these words count, measure or name something."""
    if words.before in ("$", "£", "€", "#") or words.after == "%":
        return True
    if not words.last[0].isdigit():
        return False
    if ":" in words.last:
        cited = " ".join(words.sentence.words[max(words.span.start - 3, 0) : words.span.start])
        return len(words.span) == 1 and (words.is_in_code or bool(_CITED_LINES.search(cited)))
    if not words.last.replace(",", "").isdigit():
        return False
    if _ends_in_a_count(words):
        return True
    is_bare = not any(
        word[0].isalnum()
        for word in words.sentence.words[words.span.start + 1 : words.span.stop - 1]
    )
    if words.meaning is None and len(words.span) > 1:  # the tagger's "12 U.S.C. 1823"
        return _is_in_table(TimeWords(words.sentence, words.span[-1:]))
    if not is_bare or not (len(words.span) == 1 or words.first.lower() in _LEADS):
        return False
    number = TimeWords(words.sentence, words.span[-1:])
    return number.is_in_code or _is_a_count(number) or _is_in_table(number) or _is_cited(number)


def _is_cited(number: TimeWords) -> bool:
    """In a sentence that cites law, a year needs a word such as "in" or "the" to be the story's."""
    words, index = number.sentence.words, number.span.start
    is_led = number.before.lower() in _BEFORE_TOLD_YEARS and words[:index].count("(") <= words[
        :index
    ].count(")")
    is_range_end = number.word(index - 2).isdigit() and number.word(index - 3) in (
        "from",
        "between",
    )
    is_told = number.last >= "1900" and (is_led or is_range_end)
    return not is_told and bool(_CITES.search(" ".join(words)))


def _is_in_table(number: TimeWords) -> bool:
    words, index = number.sentence.words, number.span.start
    before = " ".join(words[max(index - 9, 0) : index])
    after = " ".join(words[index + 1 : index + 6])
    return any(
        closing.match(after) and (opening is None or opening.search(before))
        for opening, closing in _NOT_YEARS
    )


def _ends_in_a_count(words: TimeWords) -> bool:
    """ "On 28 August, 600 troops landed", "on the day 3 people died"."""
    previous = words.word(words.span.stop - 2)
    if len(words.span) == 1 or len(words.last) > 3 or previous.upper() in ("AD", "A.D.", "-", "–"):
        return False
    is_plural = words.sentence.xpos[words.span.stop : words.span.stop + 1] == ["NNS"]
    if previous.lower() in ("day", "week", "month", "at", "of"):
        return is_plural or words.word(words.span.stop - 3).lower() in ("a", "per", "the", "each")
    is_year = any(
        word[0].isdigit() for word in words.sentence.words[words.span.start : words.span.stop - 1]
    )
    return is_year and (previous == "," or is_plural)


def _is_a_count(number: TimeWords) -> bool:
    sentence, stop = number.sentence, number.span.stop
    if "," in number.last:
        return True
    is_plural = sentence.xpos[stop : stop + 1] == ["NNS"]
    if len(number.last) == 3:
        counts = number.next_upos in ("NOUN", "ADJ") or number.after == "of"
        return counts or number.before.lower() not in _BEFORE_EARLY_YEARS
    if len(number.last) == 4 and not "1000" < number.last < "2200":
        return True
    if is_plural and number.last < "1900" and number.before.lower() not in ("the", "in", "its"):
        return True
    # "From 2000 to 1500 units"
    end, unit = number.word(stop + 1), sentence.xpos[stop + 2 : stop + 3]
    is_change = (number.before, number.after, unit) == ("from", "to", ["NNS"])
    return is_change and end.isdigit() and not completed(number.last, end)
