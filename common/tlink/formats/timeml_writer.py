"""Writing TimeML 1.2.1, laid out as in TempEval-3."""

import re
from collections.abc import Iterable, Sequence
from itertools import count

from lxml import etree

from tlink.document import Document, Event, Sentence, Time
from tlink.document.pairs import head_word
from tlink.document.spans import by_sentence
from tlink.formats.corpora.merge import highest_number
from tlink.formats.relations import TIMEML_NAMES
from tlink.formats.xml import Element

_SCHEMA_INSTANCE = "http://www.w3.org/2001/XMLSchema-instance"
_SCHEMA = "http://timeml.org/timeMLdocs/TimeML_1.2.1.xsd"
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_CLASSES = {"OCCURRENCE", "PERCEPTION", "REPORTING", "ASPECTUAL", "STATE", "I_STATE", "I_ACTION"}
_TYPES = {"DATE", "TIME", "DURATION", "SET"}
_UNKNOWN_VALUE = "XXXX-XX-XX"
_POS = {"VERB": "VERB", "AUX": "VERB", "ADJ": "ADJECTIVE", "ADP": "PREPOSITION"}
_TENSES = {"VBD": "PAST", "VBP": "PRESENT", "VBZ": "PRESENT", "VBG": "PRESPART", "VBN": "PASTPART"}

Inline = tuple[int, int, Element]
"""An element, after the offsets of the text that it is to hold."""


def write_timeml(document: Document) -> str:
    """The document as TimeML, which cannot hold VAGUE or NOT-RELATED links or crossing spans.

    A character that XML forbids becomes a space, so offsets stay the same.
    """
    root = etree.Element("TimeML", nsmap={"xsi": _SCHEMA_INSTANCE})
    root.set(f"{{{_SCHEMA_INSTANCE}}}noNamespaceSchemaLocation", _SCHEMA)
    etree.SubElement(root, "DOCID").text = _NOT_XML.sub(" ", document.id)
    if document.date:
        day = document.date.isoformat()
        created = mention_element(Time("t0", 0, 0, day, "DATE", day), "t0")
        created.set("functionInDocument", "CREATION_TIME")
        created.text = day
        etree.SubElement(root, "DCT").append(created)

    event_ids, time_ids = _valid_ids(document.events, "e"), _valid_ids(document.times, "t")
    spans = [(t.start, t.end, mention_element(t, time_ids[t.id])) for t in document.times]
    spans += [(e.start, e.end, mention_element(e, event_ids[e.id])) for e in document.events]
    body = etree.SubElement(root, "TEXT")
    fill(body, _NOT_XML.sub(" ", document.text), spans)

    written = attribute_values(body, "eid", "tid")
    for event, attributes in instance_attributes(document).items():
        if (eid := event_ids[event]) in written:
            etree.SubElement(root, "MAKEINSTANCE", eiid=f"ei{eid[1:]}", eventID=eid, **attributes)
    numbers = count(1)
    for link in document.links:
        eid, tid = event_ids[link.event], time_ids[link.time]
        if link.relation in TIMEML_NAMES and {eid, tid} <= written:
            lid, name = f"l{next(numbers)}", TIMEML_NAMES[link.relation]
            ends = {"eventInstanceID": f"ei{eid[1:]}", "relatedToTime": tid}
            etree.SubElement(root, "TLINK", lid=lid, relType=name, **ends)
            if link.confidence is not None:
                value = f"{link.confidence:.4f}"
                etree.SubElement(
                    root, "CONFIDENCE", tagType="TLINK", tagID=lid, confidenceValue=value
                )
    root.text = "\n"
    for child in root:
        child.tail = "\n"
    return serialise(root)


def attribute_values(root: Element, *names: str) -> set[str]:
    """One query a name, since libxml2 takes quadratic time over a union."""
    return {value for name in names for value in root.xpath(f".//@{name}", smart_strings=False)}


def serialise(root: Element) -> str:
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{etree.tostring(root, encoding="unicode")}\n'


def mention_element(mention: Event | Time, identifier: str) -> Element:
    """An empty tag with the attributes that TimeML requires."""
    if isinstance(mention, Event):
        kind = mention.kind if mention.kind in _CLASSES else "OCCURRENCE"
        return etree.Element("EVENT", {"eid": identifier, "class": kind})
    kind = mention.type if mention.type in _TYPES else "DATE"
    value = _NOT_XML.sub(" ", mention.value or _UNKNOWN_VALUE)
    return etree.Element("TIMEX3", tid=identifier, type=kind, value=value)


def fill(body: Element, text: str, spans: Iterable[Inline]) -> None:
    """Put the text into an empty element, with each span's empty element around its part.

    A span that crosses the end of an earlier one is left out.
    """
    position, stack = 0, [(len(text), body)]

    def advance(end: int) -> None:
        nonlocal position
        parent, part, position = stack[-1][1], text[position:end], end
        if (last := next(parent.iterchildren(reversed=True), None)) is None:
            parent.text = (parent.text or "") + part or None
        else:
            last.tail = (last.tail or "") + part or None

    for start, end, element in sorted(
        spans, key=lambda span: (span[0], span[1] > span[0], -span[1])
    ):
        while len(stack) > 1 and stack[-1][0] <= start:
            advance(stack[-1][0])
            stack.pop()
        if end <= stack[-1][0]:
            advance(start)
            stack[-1][1].append(element)
            stack.append((end, element))
    while stack:
        advance(stack[-1][0])
        stack.pop()


def instance_attributes(document: Document) -> dict[str, dict[str, str]]:
    """The attributes of each event's MAKEINSTANCE, by the event's id, as far as its parse tells."""
    unknown = {"tense": "NONE", "aspect": "NONE", "polarity": "POS", "pos": "OTHER"}
    attributes = {event.id: unknown for event in document.events}
    for index, events in by_sentence(document.sentences, document.events).items():
        if (sentence := document.sentences[index]).heads:
            attributes.update((e.id, _grammar(sentence, head_word(sentence, e))) for e in events)
    return attributes


def _grammar(sentence: Sentence, word: int) -> dict[str, str]:
    below = [other for other, head in enumerate(sentence.heads) if head == word]
    verbs = [other for other in below if sentence.deprels[other].startswith(("aux", "cop"))]
    verbs += [word] if sentence.xpos[word].startswith("VB") else []
    tags, lemmas = [sentence.xpos[v] for v in verbs], [sentence.lemmas[v].lower() for v in verbs]
    modal = lemmas[0] if tags[:1] == ["MD"] else None
    tense = _TENSES.get(tags[0], "NONE") if tags else "NONE"
    if modal in ("will", "shall"):
        tense, modal = "FUTURE", None
    elif any(sentence.xpos[other] == "TO" for other in below):
        tense = "INFINITIVE"
    aspects = ["PERFECTIVE"] * ("have" in lemmas[:-1]) + ["PROGRESSIVE"] * ("VBG" in tags[1:])
    negated = any(sentence.lemmas[other].lower() in ("not", "never", "no") for other in below)
    upos = sentence.upos[word]
    return {
        "tense": tense,
        "aspect": "_".join(aspects) or "NONE",
        "polarity": "NEG" if negated else "POS",
        "pos": _POS.get(upos, "NOUN" if upos in ("NOUN", "PROPN") else "OTHER"),
    } | ({"modality": _NOT_XML.sub(" ", modal)} if modal else {})


def _valid_ids(mentions: Sequence[Event | Time], prefix: str) -> dict[str, str]:
    """Each mention's own id if TimeML allows it, and otherwise a new one. t0 is the date's."""
    numbers = count(highest_number(mention.id for mention in mentions) + 1)
    return {
        m.id: m.id if re.fullmatch(f"(?!t0$){prefix}[0-9]+", m.id) else f"{prefix}{next(numbers)}"
        for m in mentions
    }
