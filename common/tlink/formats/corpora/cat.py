"""CAT XML, as the Event StoryLine Corpus and ECB+ use it."""

from collections.abc import Iterator
from pathlib import Path

from tlink.document import Document, Event, Time
from tlink.document.spans import by_sentence
from tlink.formats.corpora.links import Statement, attach_links
from tlink.formats.corpora.tokens import TokenText
from tlink.formats.dates import date_of_value
from tlink.formats.notes import Notes
from tlink.formats.xml import Element
from tlink.runtime.errors import InputError

_TIME_TYPES = {
    "TIME_DATE": "DATE",
    "TIME_OF_THE_DAY": "TIME",
    "TIME_DURATION": "DURATION",
    "TIME_REPETITION": "SET",
}
_EVENT_CLASSES = {"OCCURRENCE", "PERCEPTION", "REPORTING", "ASPECTUAL", "STATE"}
# These say where the event begins or ends, whichever end of the link it is.
_BOUNDS = {
    "BEGUN_ON": "BEGUN_BY",
    "BEGINS_ON": "BEGUN_BY",
    "ENDED_ON": "ENDED_BY",
    "ENDS_ON": "ENDED_BY",
}


def from_cat(root: Element, path: Path, notes: Notes) -> Document:
    """The date is a time in the text here, and keeps only the links within its own sentence."""
    name = (root.get("doc_name") or path.name).removesuffix(".xml").removesuffix(".xml")
    tokens = ((t.get("sentence"), t.get("t_id"), t.text or "") for t in root.iter("token"))
    text = TokenText(name, tokens)
    document, ids, dates, unplaced = text.document, {}, set(), set()
    for markable in root.iterfind("Markables/*"):
        is_time = markable.tag.startswith("TIME")
        is_event = markable.tag.startswith(("ACTION", "NEG_ACTION", "EVENT"))
        number = markable.get("m_id")
        identifier = ids[number] = f"{'t' if is_time else 'e'}{number}"
        anchors = [anchor.get("t_id") for anchor in markable.iter("token_anchor")]
        if missing := [anchor for anchor in anchors if anchor not in text.places]:
            raise InputError(f"{path}, line {markable.sourceline}: there is no token {missing[0]}")
        if markable.get("DCT") == "TRUE" or markable.get("functionInDocument") == "CREATION_TIME":
            document.date = document.date or date_of_value(markable.get("value", ""))
            dates.add(identifier)
        if anchors and is_time:
            kind = _TIME_TYPES.get(markable.tag) or markable.get("type")
            span = text.span(anchors, gaps=True)
            document.times.append(Time(identifier, *span, kind, markable.get("value") or None))
        elif anchors and is_event:
            kind = markable.tag.rpartition("_")[2]
            kind = kind if kind in _EVENT_CLASSES else markable.get("class")
            document.events.append(Event(identifier, *text.span(anchors, gaps=False), kind))
        else:
            unplaced.add(identifier)
    attach_links(
        text.finish(), _statements(root, ids), notes, dates=dates & unplaced, unplaced=unplaced
    )
    _drop_date_links(document, dates, notes)
    return document


def _statements(root: Element, ids: dict[str, str]) -> Iterator[Statement]:
    for link in root.iterfind("Relations/TLINK"):
        source, target = (
            ids.get(number, number)
            for number in (str(link.xpath(f"string({end}/@m_id)")) for end in ("source", "target"))
        )
        label = link.get("relType", "")
        if label in _BOUNDS and source.startswith("t"):
            source, target = target, source
        yield Statement(source, _BOUNDS.get(label, label), target)


def _drop_date_links(document: Document, dates: set[str], notes: Notes) -> None:
    events = by_sentence(document.sentences, document.events)
    near = {
        (event.id, time.id)
        for index, times in by_sentence(document.sentences, document.times).items()
        for time in times
        for event in events.get(index, ())
    }
    kept = [k for k in document.links if k.time not in dates or (k.event, k.time) in near]
    notes.skip("links to the document date", len(document.links) - len(kept))
    document.links = kept
