"""TimeML, and TempEval-2007's dialect of it."""

from collections.abc import Iterator
from pathlib import Path

from lxml import etree

from tlink.document import Document, Event, Time
from tlink.document.model import DOCUMENT_DATE, TimeMLLink
from tlink.formats.corpora.judged import read_judged
from tlink.formats.corpora.links import CorpusLink, attach_links
from tlink.formats.dates import date_of_value
from tlink.formats.notes import Notes
from tlink.formats.relations import standard_name
from tlink.formats.xml import Element, parse_xml
from tlink.runtime.errors import InputError

ROOTS = ("TimeML", "TempEval")
ID_ATTRIBUTES = {"EVENT": "eid", "TIMEX3": "tid"}
_SOURCES = ("eventInstanceID", "eventID", "timeID")
_TARGETS = (
    "relatedToTime",
    "relatedToEventInstance",
    "relatedToEvent",
    "subordinatedEventInstance",
)
_SEPARATOR = "\n\n"


def read_timeml(path: Path, notes: Notes | None = None) -> Document:
    """The text of a TimeML file, with its date, events, times and links."""
    return from_timeml(parse_xml(path.read_bytes(), str(path)), path, notes or Notes())


def from_timeml(root: Element, path: Path, notes: Notes) -> Document:
    """Reads a document from the root of a TimeML file."""
    if root.tag not in ROOTS:
        raise InputError(f"{path}: the root element of TimeML is <TimeML>, not <{root.tag}>")
    text, spans = text_and_spans(root)
    document = Document((root.findtext("DOCID") or "").strip() or path.stem, text)
    dates = [t for t in root.iter("TIMEX3") if _is_date(t)] or root.xpath(
        "//TIMEX3[@functionInDocument='PUBLICATION_TIME']"
    )
    document.date = date_of_value(dates[0].get("value", "")) if dates else None
    if dates and not document.date:
        notes.skip("document dates that name no single day")

    placed, unplaced = set(), set()
    for element in root.iter(*ID_ATTRIBUTES):
        attribute = ID_ATTRIBUTES[element.tag]
        identifier = element.get(attribute)
        start, end = spans.get(element, (0, 0))
        if not text[start:end].strip():
            if element not in dates:
                unplaced.add(identifier)
                notes.skip("mentions outside the text")
            continue
        if not identifier or identifier in placed:
            fault = (
                f"repeats the {attribute} {identifier!r}" if identifier else f"has no {attribute}"
            )
            raise InputError(f"{path}, line {element.sourceline}: <{element.tag}> {fault}")
        placed.add(identifier)
        span = (identifier, start, end, text[start:end])
        if element.tag == "EVENT":
            document.events.append(Event(*span, element.get("class")))
        else:
            time = Time(*span, element.get("type"), element.get("value") or None)
            time.mod, time.freq, time.quant = map(element.get, ("mod", "freq", "quant"))
            document.times.append(time)
    document.events_given = document.times_given = bool(placed)
    read_judged(root, document)
    statements = list(_statements(root, placed | unplaced))
    date_ids = {date.get("tid") for date in dates}
    attach_links(document, statements, notes, dates=date_ids, unplaced=unplaced - placed)
    if root.tag == "TimeML":
        ids = {name: name for name in placed | unplaced} | dict.fromkeys(date_ids, DOCUMENT_DATE)
        document.tlinks = [
            TimeMLLink(ids[source], standard_name(label), ids[target])
            for source, label, target in statements
            if ids.get(source) and ids.get(target)
        ]
    return document


def text_elements(root: Element) -> list[Element]:
    """The elements that hold the text: <TEXT>, or else the sentences, or else the root."""
    return list(root.iter("TEXT")) or list(root.iter("s")) or [root]


def text_and_spans(root: Element) -> tuple[str, dict[Element, tuple[int, int]]]:
    """The document's text, and the offsets of each element that lies in it."""
    parts: list[str] = []
    length, spans = 0, {}
    for body in text_elements(root):
        if parts:
            parts.append(_SEPARATOR)
            length += len(_SEPARATOR)
        starts = []
        for step, element in etree.iterwalk(body, events=("start", "end")):
            if step == "start":
                starts.append(length)
                parts.append(element.text or "")
            else:
                spans[element] = (starts.pop(), length)
                parts.append((starts and element.tail) or "")
            length += len(parts[-1])
    return "".join(parts), spans


def _is_date(time: Element) -> bool:
    return bool(time.get("functionInDocument") == "CREATION_TIME" or time.getparent().tag == "DCT")


def events_of_instances(root: Element) -> dict[str, str]:
    """The id of each instance's event."""
    events = {event.get("eiid"): event.get("eid") for event in root.iter("EVENT")}  # as in TARSQI
    return events | {made.get("eiid"): made.get("eventID") for made in root.iter("MAKEINSTANCE")}


def _statements(root: Element, mentions: set[str]) -> Iterator[CorpusLink]:
    events = events_of_instances(root)
    for link in root.iter("TLINK", "SLINK", "ALINK"):
        source, target = (
            next((events.get(end) or end for end in map(link.get, names) if end), "")
            for names in (_SOURCES, _TARGETS)
        )
        if link.tag == "TLINK":
            label = link.get("relType", "")
            # The TimeML conversion of TimeBank-Dense spells VAGUE so.
            yield CorpusLink(source, "VAGUE" if label == "NONE" else label, target)
        elif not {source, target} <= mentions:
            yield CorpusLink(source, link.tag, target)  # only to be reported
