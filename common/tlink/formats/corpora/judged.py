"""Says in a TimeML file that only some of its sentences were annotated, which TimeML cannot."""

import re
from collections.abc import Iterable

from tlink.document.model import Document, Span
from tlink.formats.xml import Element

_NOTE = r"Annotated for (events and times|events|times) only at:((?: \d{1,9}-\d{1,9})+)"


def with_judged(timeml: str, kinds: Iterable[str], spans: Iterable[Span]) -> str:
    """The file with a note of the offsets in its text, in place of any such note that it has."""
    places = sorted({(span.start, span.end) for span in spans})
    listed = "".join(f" {start}-{end}" for start, end in places)
    note = f"<EXTRAINFO>Annotated for {' and '.join(sorted(kinds))} only at:{listed}</EXTRAINFO>\n"
    without = re.sub(rf"<EXTRAINFO>{_NOTE}</EXTRAINFO>\n?", "", timeml)
    return re.sub(r"<TEXT\b", rf"{note}\g<0>", without, count=1)


def read_judged(root: Element, document: Document) -> None:
    """Gives the document its `judged` sentences, if the file has such a note."""
    for extra in root.iterchildren("EXTRAINFO"):
        if note := re.fullmatch(_NOTE, (extra.text or "").strip()):
            spans = (Span(*map(int, place.split("-"))) for place in note[2].split())
            document.judged = [s for s in spans if s.start < s.end <= len(document.text)]
            document.events_given, document.times_given = "events" in note[1], "times" in note[1]
