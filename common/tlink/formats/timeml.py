"""TimeML."""

from pathlib import Path

from lxml import etree

from tlink.document import Document, Event, Time


def read_timeml(path: Path) -> Document:
    """The text of a TimeML file, with its events and times."""
    root = etree.fromstring(path.read_bytes(), etree.XMLParser(resolve_entities=False))
    document = Document(path.stem, "", events_given=True, times_given=True)
    starts = []
    for step, element in etree.iterwalk(root.find("TEXT"), events=("start", "end")):
        if step == "start":
            starts.append(len(document.text))
            document.text += element.text or ""
            continue
        start = starts.pop()
        span = (start, len(document.text), document.text[start:])
        if element.tag == "EVENT":
            document.events.append(Event(element.get("eid"), *span, element.get("class")))
        elif element.tag == "TIMEX3":
            document.times.append(
                Time(element.get("tid"), *span, element.get("type"), element.get("value"))
            )
        if starts:
            document.text += element.tail or ""
    return document
