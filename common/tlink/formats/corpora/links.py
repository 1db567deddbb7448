"""Turns a corpus's links into a document's: one a pair, between known mentions."""

from collections import defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable
from typing import NamedTuple, TypeVar

from tlink.document import Document, Link, Relation
from tlink.document.model import DateLink, EventLink
from tlink.formats.notes import Notes
from tlink.formats.relations import contradict, parse_relation, standard_name
from tlink.protocols.audit import Problem

AnyLink = TypeVar("AnyLink", Link, DateLink, EventLink)


class CorpusLink(NamedTuple):
    """A link as a corpus gives it, read "source LABEL target". Either end may be of either type."""

    source: str
    label: str
    target: str


def attach_links(
    document: Document,
    statements: Iterable[CorpusLink],
    notes: Notes,
    *,
    dates: Collection[str] = ("t0",),
    unplaced: Collection[str] = (),
) -> None:
    """Set the document's links of all three kinds, and note the statements that make none.

    `dates` are the ids of the document's date; `unplaced`, of mentions that are not in its text.
    """
    events = {event.id for event in document.events}
    times = {time.id for time in document.times}.difference(dates)
    known = {*events, *times, *dates, *unplaced}
    document.links, document.date_links, document.event_links, labelled = [], [], [], []
    document.tlinks = []
    for source, label, target in statements:
        if source not in known or target not in known:
            note_dangling(CorpusLink(source, label, target), known, document.id, notes)
            continue
        # Every pair is turned one way, events first, so that contradictions meet.
        inverse = (source not in events, source) > (target not in events, target)
        first, second = (target, source) if inverse else (source, target)
        if relation := parse_relation(name := standard_name(label, inverse=inverse)):
            labelled.append(CorpusLink(first, name, second))
        if first in unplaced or (second in unplaced and second not in dates):
            notes.skip("links to mentions outside the text")
        elif first not in events:
            notes.skip("links between two times")
        elif relation is None:
            notes.skip(f"links labelled {label[:30]}" if label else "links without a label")
        elif second in times:
            document.links.append(Link(first, second, relation))
        elif second not in events:
            document.date_links.append(DateLink(first, relation))
        elif first == second:
            notes.skip("links of an event to itself")
        else:  # as the corpus turns it, since BEGINS and ENDS map differently each way
            document.event_links.append(
                EventLink(source, target, parse_relation(label) or relation)
            )
    note_contradictions(labelled, document.id, notes)
    drop_repeated_links(document, notes)


def note_dangling(link: CorpusLink, known: Collection[str], document: str, notes: Notes) -> None:
    """Notes a link that names a mention which does not exist."""
    missing = link.target if link.source in known else link.source
    detail = f"the link {' '.join(link)} names {missing!r}, which does not exist"
    notes.skip("links to ids that do not exist")
    notes.problems.append(Problem("dangling-link", document, detail, (link.source, link.target)))


def note_contradictions(statements: Iterable[CorpusLink], document: str, notes: Notes) -> None:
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
    document.links = _one_a_pair(document.links, lambda link: (link.event, link.time), notes)
    document.date_links = _one_a_pair(document.date_links, lambda link: link.event, notes)
    document.event_links = _one_a_pair(
        document.event_links, lambda link: frozenset((link.source, link.target)), notes
    )


def _one_a_pair(
    links: list[AnyLink], pair_of: Callable[[AnyLink], Hashable], notes: Notes
) -> list[AnyLink]:
    kept: dict[Hashable, AnyLink] = {}
    for link in links:
        pair = pair_of(link)
        if pair not in kept or kept[pair].relation is Relation.VAGUE:
            kept[pair] = link
    notes.skip("repeated links", len(links) - len(kept))
    return list(kept.values())
