"""Signals of time in a parsed sentence, which the services and the timeline must read alike."""

from typing import Literal

from tlink.document.model import Sentence

Tense = Literal["past", "present", "future", "would", "modal"]

_TAGS: dict[str, Tense] = {"VBD": "past", "VBZ": "present", "VBP": "present"}
_MODALS: dict[str, Tense] = {
    **dict.fromkeys(["will", "'ll", "’ll", "wo", "shall"], "future"),
    **dict.fromkeys(["would", "'d", "’d"], "would"),
}
_DASHES = frozenset("-–/")
_PERIOD_JOINS = {"from": _DASHES | {"to", "until", "till", "through"}, "between": {"and"}}
_MOVING = frozenset("move postpone delay reschedule shift push bring change".split())


def tense_of(sentence: Sentence, verb: int) -> Tense | None:
    """The tense that this verb or auxiliary gives its clause. None for any other word."""
    tag = sentence.xpos[verb]
    return _MODALS.get(sentence.words[verb].lower(), "modal") if tag == "MD" else _TAGS.get(tag)


def is_bracketed_year(sentence: Sentence, word: int) -> bool:
    """Whether the word is a year that ends an aside, as in "(Darwin, 1859)" or "Smith (2011)"."""
    words = sentence.words
    if not words[word].isdigit() or words[word + 1 : word + 2] not in ([")"], [";"]):
        return False
    return words[:word].count("(") > words[:word].count(")")


def is_period(sentence: Sentence, start: range, end: range) -> bool:
    """Whether two times are the ends of one: "from May to June", unless something moved so."""
    if end.start != start.stop + 1:
        return False
    opening = sentence.words[start.start - 1].lower() if start.start else ""
    if "from" in sentence.words[start.start : start.stop]:  # "Friday from 10 pm" to "2 am"
        opening = "from"
    joins = _PERIOD_JOINS.get(opening, _DASHES | {"through"})
    is_move = _MOVING.intersection(sentence.lemmas[max(start.start - 6, 0) : start.start])
    return sentence.words[start.stop].lower() in joins and not is_move
