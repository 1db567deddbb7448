"""Lengths of time that are counted from a happening: "two days after surgery", "after 48 hours"."""

import re

from tlink.document import Sentence

_OF_NOTICE = r"(?:['’]s? )?(?:prior |advance )?(?:written )?notice"
# The words before a duration, the words after it, and which way it is counted. The first fit wins.
_PATTERNS = [
    (re.compile(rf"(?:.* )?(?:{before})"), re.compile(rf"(?:{after})(?: .*)?"), sign)
    for before, after, sign in (
        ("for|every|lasted", "before|after|prior to|following", None),
        (".*", _OF_NOTICE, None),
        (".*", "(?:- )?(?:long )?(?:history|duration|evolution)|['’]s? (?:history|duration)", "-"),
        (".*", "of (?:evolution|duration)", "-"),
        (".*", "(?:or more |immediately )?(?:before|prior|preceding|earlier|previously)", "-"),
        (".*", "beforehand|ahead of|in advance|pre-?operatively|pre-?op|ago", "-"),
        (".*", r"(?:or more |immediately )?(?:after|following|later|into|post\S*)", "+"),
        (".*", "thereafter|afterwards?|from|(?:of )?(?:follow - up|follow up|followup)", "+"),
        ("since|evolving for|lasting for|(?:dat|go)(?:es|ing) back(?: to)?", ".*", "-"),
        ("at", "of (?:age|gestation|pregnancy|life|amenorrh.*)|.*gestation.*", None),
        (r"after(?: an?| the| only| just| about)?|within(?: \w+ly| about)?|at|at an?", ".*", "+"),
        (r"(?:follow - up|follow up|followup|period|delay) (?:of|at)|by", "[,.]|", "+"),
    )
]
_WORKING_DAYS = re.compile(r"(?:business|working|trading|banking) day")
# "Presented with a cough for three days" began three days before.
_COMPLAINT = re.compile(r"\b(?:present\w+ .*with|complain\w+|suffering|history of)\b(?!.*ed\b)")
_LEADS = re.compile(r"(?:the )?(?:(past|last|previous|preceding|recent)|next|following|coming) ")


def offset_in(sentence: Sentence, words: range, phrase: str, duration: str) -> str | None:
    """The signed duration, if the words around it count it from something."""
    before = " ".join(sentence.words[max(words.start - 4, 0) : words.start]).lower()
    after = " ".join(sentence.words[words.stop : words.stop + 4]).lower()
    if _WORKING_DAYS.search(phrase) and (days := re.fullmatch(r"P(\d+)D", duration)):
        duration = f"P{int(days[1]) + int(days[1]) // 5 * 2}D"  # with the weekends that they span
    if lead := _LEADS.match(phrase):
        return None if after.startswith("of ") else f"{'-' if lead[1] else '+'}{duration}"
    if before.endswith(" for") and _COMPLAINT.search(" ".join(sentence.words[: words.start])):
        return f"-{duration}"
    for opening, closing, sign in _PATTERNS:
        if closing.fullmatch(after) and opening.fullmatch(before):
            return sign and f"{sign}{duration}"
    return None
