"""Turns a corpus's links into a document's: event to time, one a pair, between known mentions."""

from collections.abc import Collection, Iterable
from typing import NamedTuple

from tlink.document import Document, Link, Relation
from tlink.document.audit import Problem
from tlink.formats.notes import Notes
from tlink.formats.relations import contradict, parse_relation


class Statement(NamedTuple):
    """A link as a corpus gives it, read "source LABEL target". Either end may be of either type."""

    source: str
    label: str
    target: str


def attach_links(
    document: Document,
    statements: Iterable[Statement],
    notes: Notes,
    *,
    dates: Collection[str] = ("t0",),
    unplaced: Collection[str] = (),
) -> None:
    """Set the document's links, and note the statements that make none.

    `dates` are the ids of the document's date; `unplaced`, of mentions that are not in its text.
    """
    events = {event.id for event in document.events}
    times = {time.id for time in document.times}
    known = {*events, *times, *dates, *unplaced}
    document.links, others = [], []
    for source, label, target in statements:
        if source not in known or target not in known:
            note_dangling(Statement(source, label, target), known, document.id, notes)
            continue
        # Every pair is turned one way, events first, so that contradictions meet.
        inverse = (source not in events, source) > (target not in events, target)
        first, second = (target, source) if inverse else (source, target)
        relation = parse_relation(label, inverse=inverse)
        if first in events and second in times and relation:
            document.links.append(Link(first, second, relation))
            continue
        if relation:
            others.append(Link(first, second, relation))
        if first in unplaced or second in unplaced:
            notes.skip("links to mentions outside the text")
        elif first not in events or second in events:
            notes.skip("links between two events or two times")
        elif second not in times:
            notes.skip("links to the document date")
        else:
            notes.skip(f"links labelled {label[:30]}" if label else "links without a label")
    _one_a_pair(others, document.id, notes)
    drop_repeated_links(document, notes)


def note_dangling(link: Statement, known: Collection[str], document: str, notes: Notes) -> None:
    missing = link.target if link.source in known else link.source
    detail = f"the link {' '.join(link)} names {missing!r}, which does not exist"
    notes.skip("links to ids that do not exist")
    notes.problems.append(Problem("dangling-link", document, detail, (link.source, link.target)))


def drop_repeated_links(document: Document, notes: Notes) -> None:
    """Of several links on one pair, keep the first that is not VAGUE."""
    links = _one_a_pair(document.links, document.id, notes)
    notes.skip("repeated links", len(document.links) - len(links))
    document.links = links


def _one_a_pair(links: list[Link], document: str, notes: Notes) -> list[Link]:
    kept: dict[tuple[str, str], Link] = {}
    for link in links:
        pair = (link.event, link.time)
        if pair not in kept or kept[pair].relation is Relation.VAGUE:
            kept[pair] = link
        elif contradict(earlier := kept[pair].relation, link.relation):
            detail = f"{link.event} is both {earlier} and {link.relation} {link.time}"
            notes.problems.append(Problem("contradictory-links", document, detail, pair))
    return list(kept.values())
