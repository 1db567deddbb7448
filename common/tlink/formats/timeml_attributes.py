"""The attributes of TimeML's tags, with only the values that its DTD allows."""

import re

from tlink.document import Document, Event, Time
from tlink.document.pairs import head_word
from tlink.document.spans import by_sentence
from tlink.english.syntax import Syntax
from tlink.english.verbs import VerbGroup, is_negated, verb_group

NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")

_CLASSES = {"OCCURRENCE", "PERCEPTION", "REPORTING", "ASPECTUAL", "STATE", "I_STATE", "I_ACTION"}
_TYPES = {"DATE", "TIME", "DURATION", "SET"}
_MODS = frozenset(
    """BEFORE AFTER ON_OR_BEFORE ON_OR_AFTER LESS_THAN MORE_THAN EQUAL_OR_LESS EQUAL_OR_MORE START
    MID END APPROX""".split()
)
_TOKEN = re.compile(r"[A-Za-z0-9_.:-]+")
_UNKNOWN_VALUE = "XXXX-XX-XX"
_POS = {
    **dict.fromkeys(("VERB", "AUX"), "VERB"),
    **dict.fromkeys(("NOUN", "PROPN"), "NOUN"),
    "ADJ": "ADJECTIVE",
    "ADP": "PREPOSITION",
}
_PARTICIPLES = {"VBG": "PRESPART", "VBN": "PASTPART"}


def event_attributes(event: Event) -> dict[str, str]:
    """The attributes of an EVENT, but for its id."""
    return {"class": event.kind if event.kind in _CLASSES else "OCCURRENCE"}


def time_attributes(time: Time) -> dict[str, str]:
    """The attributes of a TIMEX3, but for its id. A value that is cut is whole in `comment`."""
    token = _TOKEN.match(time.value or "")  # which ends before a zone's plus sign
    attributes = {
        "type": time.type if time.type in _TYPES else "DATE",
        "value": token[0] if token else _UNKNOWN_VALUE,
    }
    if time.value and time.value != attributes["value"]:
        attributes["comment"] = NOT_XML.sub(" ", time.value)
    if time.mod in _MODS:
        attributes["mod"] = time.mod
    if time.freq and _TOKEN.fullmatch(time.freq):
        attributes["freq"] = time.freq
    if time.quant:
        attributes["quant"] = NOT_XML.sub(" ", time.quant)
    return attributes


def instance_attributes(document: Document) -> dict[str, dict[str, str]]:
    """The attributes of each event's MAKEINSTANCE, by its id, as far as its parse tells."""
    unknown = {"tense": "NONE", "aspect": "NONE", "polarity": "POS", "pos": "NONE"}
    attributes = {event.id: unknown for event in document.events}
    for index, events in by_sentence(document.sentences, document.events).items():
        if (sentence := document.sentences[index]).heads:
            syntax = Syntax(sentence)
            attributes.update((e.id, _grammar(syntax, head_word(sentence, e))) for e in events)
    return attributes


def _grammar(syntax: Syntax, word: int) -> dict[str, str]:
    group = verb_group(syntax, word)
    aspects = ["PERFECTIVE"] * group.is_perfect + ["PROGRESSIVE"] * group.is_progressive
    attributes = {
        "tense": _tense(group),
        "aspect": "_".join(aspects) or "NONE",
        "polarity": "NEG" if is_negated(syntax, word) else "POS",
        "pos": _POS.get(syntax.sentence.upos[word], "NONE"),
    }
    if group.modal and group.tense != "future":
        attributes["modality"] = NOT_XML.sub(" ", group.modal)
    return attributes


def _tense(group: VerbGroup) -> str:
    if group.tense in ("past", "present", "future"):
        return group.tense.upper()
    return "INFINITIVE" if group.is_infinitive else _PARTICIPLES.get(group.tag, "NONE")
