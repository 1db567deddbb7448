"""Writing TimeML 1.2.1, laid out as in TempEval-3."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import count

from lxml import etree

from tlink.document import Document, Event, Link, Relation, Time
from tlink.document.links import AnyLink, LinkKind, links_of
from tlink.document.model import DOCUMENT_DATE, EventLink, TimeMLLink
from tlink.formats.corpora.merge import highest_number
from tlink.formats.outputs import MARK
from tlink.formats.relations import TIMEML_NAMES
from tlink.formats.timeml_attributes import (
    NOT_XML,
    event_attributes,
    instance_attributes,
    time_attributes,
)
from tlink.formats.xml import Element

_SCHEMA_INSTANCE = "http://www.w3.org/2001/XMLSchema-instance"
_SCHEMA = "http://timeml.org/timeMLdocs/TimeML_1.2.1.xsd"
_BETWEEN_EVENTS = TIMEML_NAMES | {Relation.OVERLAP: "SIMULTANEOUS"}
_FARTHEST_LEVEL = 1
_SURELY_SIMULTANEOUS = 0.7

Inline = tuple[int, int, Element]
"""An element, after the offsets of the text that it is to hold."""


def write_timeml(document: Document) -> str:
    """The document as TimeML, which cannot hold VAGUE or NOT-RELATED links or crossing spans.

    A character that XML forbids becomes a space, so offsets stay the same.
    """
    root = etree.Element("TimeML", nsmap={"xsi": _SCHEMA_INSTANCE})
    root.set(f"{{{_SCHEMA_INSTANCE}}}noNamespaceSchemaLocation", _SCHEMA)
    etree.SubElement(root, "DOCID").text = NOT_XML.sub(" ", document.id)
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
    fill(body, NOT_XML.sub(" ", document.text), spans)

    written = attribute_values(body, "eid", "tid")
    for event, attributes in instance_attributes(document).items():
        if (eid := event_ids[event]) in written:
            etree.SubElement(root, "MAKEINSTANCE", eiid=f"ei{eid[1:]}", eventID=eid, **attributes)
    if document.date:
        written.add(DOCUMENT_DATE)
    links = _links(document, event_ids, time_ids)
    _add_links(root, ((k, sure) for k, sure in links if {k.source, k.target} <= written))
    root.text = "\n"
    for child in root:
        child.tail = "\n"
    return serialise(root).replace("?>\n", f"?>\n<!-- {MARK} -->\n", 1)


def timeml_links(document: Document) -> list[TimeMLLink]:
    """The links that `write_timeml` writes, between the document's own ids."""
    events, times = (
        {each.id: each.id for each in own} for own in (document.events, document.times)
    )
    return [link for link, _ in _links(document, events, times)]


def _links(
    document: Document, event_ids: dict[str, str], time_ids: dict[str, str]
) -> list[tuple[TimeMLLink, float | None]]:
    """Those that TimeML has a name for, each with its confidence.

    The surest come first, since programs that read a graph let the later of two links yield.
    """
    day = document.date and document.date.isoformat()
    whens = {event.id: event.when for event in document.events}
    found = []
    for link in _fit_to_reason_from(document):
        (source, target), name = link.ids, TIMEML_NAMES.get(link.relation)
        if isinstance(link, EventLink):
            target, name = event_ids[target], _BETWEEN_EVENTS.get(link.relation)
        elif isinstance(link, Link):
            target = time_ids[target]
        elif link.relation is Relation.OVERLAP:  # what holds on the day mostly outlasts it
            when = whens[source]
            name = name if when and when.start == when.end == day else "INCLUDES"
        if name:
            found.append((TimeMLLink(event_ids[source], name, target), link.confidence))
    return sorted(found, key=lambda each: -1 if each[1] is None else -each[1])


def _fit_to_reason_from(document: Document) -> Iterator[AnyLink]:
    """Every label, and the predictions but for two weak sorts.

    Programs that read TimeML infer from each link as from a fact, so a wrong one spreads. The
    grammar hardly joins an event to a far time, and SIMULTANEOUS passes every order on.
    """
    dating = {(event, each.time) for each in document.statements for event in each.events}
    for link in (each for kind in LinkKind for each in links_of(document, kind)):
        is_far = isinstance(link, Link) and (link.level or 0) > _FARTHEST_LEVEL
        is_joining = isinstance(link, EventLink) and link.relation is Relation.OVERLAP
        is_weak = link.confidence is not None and (
            (is_far and link.ids not in dating)
            or (is_joining and link.confidence < _SURELY_SIMULTANEOUS)
        )
        if not is_weak:
            yield link


def _add_links(root: Element, links: Iterable[tuple[TimeMLLink, float | None]]) -> None:
    for number, (link, confidence) in enumerate(links, 1):
        lid, ends = f"l{number}", {"eventInstanceID": f"ei{link.source[1:]}"}
        if link.target.startswith("t"):
            ends["relatedToTime"] = link.target
        else:
            ends["relatedToEventInstance"] = f"ei{link.target[1:]}"
        etree.SubElement(root, "TLINK", lid=lid, relType=link.relation, **ends)
        if confidence is not None:
            value = f"{confidence:.4f}"
            etree.SubElement(root, "CONFIDENCE", tagType="TLINK", tagID=lid, confidenceValue=value)


def attribute_values(root: Element, *names: str) -> set[str]:
    """One query a name, since libxml2 takes quadratic time over a union."""
    return {value for name in names for value in root.xpath(f".//@{name}", smart_strings=False)}


def serialise(root: Element) -> str:
    """The element as the text of an XML file."""
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{etree.tostring(root, encoding="unicode")}\n'


def mention_element(mention: Event | Time, identifier: str) -> Element:
    """An empty tag with the attributes that TimeML requires."""
    if isinstance(mention, Event):
        return etree.Element("EVENT", {"eid": identifier} | event_attributes(mention))
    return etree.Element("TIMEX3", {"tid": identifier} | time_attributes(mention))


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


def _valid_ids(mentions: Sequence[Event | Time], prefix: str) -> dict[str, str]:
    """Each mention's own id if TimeML allows it, and otherwise a new one. t0 is the date's."""
    numbers = count(highest_number(mention.id for mention in mentions) + 1)
    return {
        m.id: m.id if re.fullmatch(f"(?!t0$){prefix}[0-9]+", m.id) else f"{prefix}{next(numbers)}"
        for m in mentions
    }
