"""Changing the mentions of a TimeML file, and keeping the rest of it."""

from lxml import etree

from tlink.document import Document, Event, Time
from tlink.formats.corpora.merge import highest_number
from tlink.formats.corpora.timeml import ID_ATTRIBUTES, text_and_spans, text_elements
from tlink.formats.timeml_attributes import instance_attributes
from tlink.formats.timeml_writer import (
    Inline,
    attribute_values,
    fill,
    mention_element,
    serialise,
)
from tlink.formats.xml import Element

_LINKS = ("TLINK", "SLINK", "ALINK")
_IDS = ("eid", "tid", "sid", "eiid", "lid")
# A tag goes with what these name, and only loses the attribute for the optional ones.
_ENDS = (
    *("eventID", "eventInstanceID", "timeID", "relatedToTime", "relatedToEvent"),
    *("relatedToEventInstance", "subordinatedEventInstance", "tagID"),
)
_OPTIONAL = ("signalID", "anchorTimeID", "beginPoint", "endPoint", "magnitude")


def first_free_number(document: Document, root: Element | None) -> int:
    """The number from which no id is in use, nor named by a link that has lost its end."""
    ids = [mention.id for mentions in (document.events, document.times) for mention in mentions]
    for element in () if root is None else root.iter():
        ids += filter(None, map(element.get, (*_IDS, *_ENDS, *_OPTIONAL)))
    return highest_number(ids) + 1


def rewrite_timeml(root: Element, document: Document) -> tuple[str, list[tuple[str, str]]]:
    """The file with the mentions of `document`, which has its text; and the links that it lost.

    A lost link is given as its id and a description. `root` is changed.
    """
    text, spans = text_and_spans(root)
    wanted: dict[str, Event | Time] = {m.id: m for m in document.events}
    wanted |= {time.id: time for time in document.times}
    present = attribute_values(root, "eid", "tid")
    new = [mention for mention in wanted.values() if mention.id not in present]
    inside = {offset for m in wanted.values() for offset in range(m.start + 1, m.end)}
    for body in text_elements(root):
        first, last = spans[body]
        added = [(m.start, m.end, mention_element(m, m.id)) for m in new if first <= m.start < last]
        inlines = [
            (start, end, element)
            for start, end, element in _surviving(body, spans, wanted, inside, text)
            if element.tag != "SIGNAL" or not any(a < end and start < b for a, b, _ in added)
        ] + added
        for element in [*body.iterdescendants(), body]:
            element.text, element.tail = None, element.tail if element is body else None
            del element[:]
        fill(body, text[first:last], [(a - first, min(b, last) - first, e) for a, b, e in inlines])
    if root.tag == "TimeML":
        _add_instances(root, document, {mention.id for mention in new})
    lost = _prune(root)
    return serialise(root), lost


def _surviving(
    body: Element,
    spans: dict[Element, tuple[int, int]],
    wanted: dict[str, Event | Time],
    inside: set[int],
    text: str,
) -> list[Inline]:
    """The wanted mentions' tags, and every other tag, such as a signal's, that crosses none."""
    inlines = []
    for element in body.iterdescendants():
        start, end = spans[element]
        if element.tag in ID_ATTRIBUTES and text[start:end].strip():
            if mention := wanted.get(element.get(ID_ATTRIBUTES[element.tag])):
                inlines.append((mention.start, mention.end, element))
        elif (start in inside) == (end in inside):
            inlines.append((start, end, element))
    return inlines


def _add_instances(root: Element, document: Document, new: set[str]) -> None:
    """After the last instance there is, or else before the links."""
    instances, links = root.findall("MAKEINSTANCE"), [e for e in root if e.tag in _LINKS]
    place = (
        root.index(instances[-1]) + 1 if instances else root.index(links[0]) if links else len(root)
    )
    made = [
        etree.Element("MAKEINSTANCE", eiid=f"ei{event[1:]}", eventID=event, **attributes)
        for event, attributes in instance_attributes(document).items()
        if event in new
    ]
    for element in made if root not in text_elements(root) else ():
        element.tail = "\n"
    root[place:place] = made


def _prune(root: Element) -> list[tuple[str, str]]:
    """Remove what names an id that does not exist: instances, then links, then confidences."""
    lost = []
    for tags in (("MAKEINSTANCE",), _LINKS, ("CONFIDENCE",)):
        known = attribute_values(root, *_IDS)
        for element in list(root.iter(*tags)):
            ends = list(filter(None, map(element.get, _ENDS)))
            if not known.issuperset(ends):
                if tags is _LINKS:
                    description = " ".join([*ends[:1], element.get("relType", ""), *ends[1:]])
                    lost.append((element.get("lid", ""), f"{element.tag} {description}"))
                element.tag = "pruned"
        # Where the root itself holds the text, what follows a tag is part of it.
        etree.strip_elements(root, "pruned", with_tail=root not in text_elements(root))
    for element in root.iter():
        for name in _OPTIONAL:
            if name in element.attrib and element.get(name) not in known:
                del element.attrib[name]
    return lost
