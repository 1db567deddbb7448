"""Signals of time in a parsed sentence, which the services and the timeline must read alike."""

from typing import Literal

from tlink.document.model import Sentence

Tense = Literal["past", "present", "future", "would", "modal"]

_TAGS: dict[str, Tense] = {"VBD": "past", "VBZ": "present", "VBP": "present"}
_MODALS: dict[str, Tense] = {
    **dict.fromkeys(["will", "'ll", "’ll", "wo", "shall"], "future"),
    **dict.fromkeys(["would", "'d", "’d"], "would"),
}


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
