"""CAT XML, as the Event StoryLine Corpus and ECB+ use it."""

import csv
from collections.abc import Iterator
from functools import lru_cache
from itertools import groupby
from pathlib import Path

from tlink.document import Document, Event, Time
from tlink.document.model import DateLink, Span
from tlink.document.spans import by_sentence
from tlink.formats.corpora.links import CorpusLink, attach_links, drop_repeated_links
from tlink.formats.corpora.tokens import TokenText
from tlink.formats.dates import date_of_value
from tlink.formats.notes import Notes
from tlink.formats.text import decode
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
_SENTENCE_LIST = "ECBplus_coreference_sentences.csv"


def from_cat(root: Element, path: Path, notes: Notes) -> Document:
    """The document in a CAT file. Its date may be a time in the text, which has `links` then."""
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
    _move_date_links(document, dates, notes)
    happenings = dict(_happenings(root, name))
    for event in document.events:
        event.happening = happenings.get(event.id)
    document.judged = _judged(document, root, path)
    return document


def _statements(root: Element, ids: dict[str, str]) -> Iterator[CorpusLink]:
    for link in root.iterfind("Relations/TLINK"):
        source, target = (
            ids.get(number, number)
            for number in (str(link.xpath(f"string({end}/@m_id)")) for end in ("source", "target"))
        )
        label = next((link.get(name) for name in link.attrib if name.lower() == "reltype"), "")
        if label in _BOUNDS and source.startswith("t"):
            source, target = target, source
        yield CorpusLink(source, _BOUNDS.get(label, label), target)


def _happenings(root: Element, name: str) -> Iterator[tuple[str, str]]:
    """Events' ids with their happenings. Only a happening of several documents has a name."""
    for chain in root.xpath("Relations/INTRA_DOC_COREF | Relations/CROSS_DOC_COREF"):
        happening = chain.get("note") or f"{name}/{chain.get('r_id')}"
        yield from ((f"e{source.get('m_id')}", happening) for source in chain.iter("source"))


def _move_date_links(document: Document, dates: set[str], notes: Notes) -> None:
    """Links to the date from other sentences than its own become `date_links`."""
    events = by_sentence(document.sentences, document.events)
    near = {
        (event.id, time.id)
        for index, times in by_sentence(document.sentences, document.times).items()
        for time in times
        for event in events.get(index, ())
    }
    links, document.links = document.links, []
    for link in links:
        if link.time not in dates or (link.event, link.time) in near:
            document.links.append(link)
        else:
            document.date_links.append(DateLink(link.event, link.relation))
    drop_repeated_links(document, notes)


def _judged(document: Document, root: Element, path: Path) -> list[Span]:
    """The sentences that ECB+'s list names, or else those with an event. Empty if that is all."""
    words = (token for token in root.iter("token") if (token.text or "").strip())
    numbers = [number for number, _ in groupby(word.get("sentence") for word in words)]
    lists = (folder / _SENTENCE_LIST for folder in path.resolve().parents[:3])
    listed = next((_listed(file, file.stat().st_mtime) for file in lists if file.is_file()), {})
    if own := listed.get(document.id):
        marked = [index for index, number in enumerate(numbers) if number in own]
    else:
        marked = sorted(by_sentence(document.sentences, document.events))
    sentences = [document.sentences[index] for index in marked]
    return [Span(s.start, s.end) for s in sentences] if len(marked) < len(numbers) else []


@lru_cache(maxsize=1)
def _listed(file: Path, modified: float) -> dict[str, set[str]]:
    """The numbers of each document's sentences. `modified` keeps the cache from going stale."""
    numbers: dict[str, set[str]] = {}
    for row in csv.reader(decode(file.read_bytes(), str(file)).splitlines()):
        if len(row) == 3:
            numbers.setdefault(f"{row[0]}_{row[1]}", set()).add(row[2].strip())
    return numbers
