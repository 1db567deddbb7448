"""Turns a corpus's links into a document's: event to time, one a pair, between known mentions."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from typing import NamedTuple

from tlink.document import Document, Link, Relation
from tlink.formats.notes import Notes
from tlink.formats.relations import contradict, parse_relation, standard_name
from tlink.protocols.audit import Problem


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
    times = {time.id for time in document.times}.difference(dates)
    known = {*events, *times, *dates, *unplaced}
    document.links, labelled = [], []
    for source, label, target in statements:
        if source not in known or target not in known:
            note_dangling(Statement(source, label, target), known, document.id, notes)
            continue
        # Every pair is turned one way, events first, so that contradictions meet.
        inverse = (source not in events, source) > (target not in events, target)
        first, second = (target, source) if inverse else (source, target)
        if relation := parse_relation(name := standard_name(label, inverse=inverse)):
            labelled.append(Statement(first, name, second))
        if first in events and second in times and relation:
            document.links.append(Link(first, second, relation))
        elif first in unplaced or second in unplaced:
            notes.skip("links to mentions outside the text")
        elif first not in events or second in events:
            notes.skip("links between two events or two times")
        elif second not in times:
            notes.skip("links to the document date")
        else:
            notes.skip(f"links labelled {label[:30]}" if label else "links without a label")
    note_contradictions(labelled, document.id, notes)
    drop_repeated_links(document, notes)


def note_dangling(link: Statement, known: Collection[str], document: str, notes: Notes) -> None:
    missing = link.target if link.source in known else link.source
    detail = f"the link {' '.join(link)} names {missing!r}, which does not exist"
    notes.skip("links to ids that do not exist")
    notes.problems.append(Problem("dangling-link", document, detail, (link.source, link.target)))


def note_contradictions(statements: Iterable[Statement], document: str, notes: Notes) -> None:
    """The labels are standard names, and the links on a pair all run one way."""
    earlier: dict[tuple[str, str], list[str]] = defaultdict(list)
    for source, label, target in dict.fromkeys(statements):
        if rival := next((one for one in earlier[source, target] if contradict(one, label)), None):
            detail = f"{source} is both {rival} and {label} {target}"
            notes.problems.append(
                Problem("contradictory-links", document, detail, (source, target))
            )
        earlier[source, target].append(label)


def drop_repeated_links(document: Document, notes: Notes) -> None:
    """Of several links on one pair, keep the first that is not VAGUE."""
    kept: dict[tuple[str, str], Link] = {}
    for link in document.links:
        pair = (link.event, link.time)
        if pair not in kept or kept[pair].relation is Relation.VAGUE:
            kept[pair] = link
    notes.skip("repeated links", len(document.links) - len(kept))
    document.links = list(kept.values())
