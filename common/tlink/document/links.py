"""A document's three kinds of link, for code that treats them alike."""

from collections.abc import Sequence
from enum import StrEnum

from tlink.document.model import DateLink, Document, EventLink, Link
from tlink.runtime.errors import InputError

AnyLink = Link | DateLink | EventLink


class LinkKind(StrEnum):
    """What an event is linked to. A value is the name of the `Document`'s field."""

    TIME = "links"
    DATE = "date_links"
    EVENT = "event_links"

    @property
    def words(self) -> str:
        """The kind's name in a sentence: "date links"."""
        return self.value.replace("_", " ")


ALL_KINDS = tuple(LinkKind)
GRAPH_KINDS = (LinkKind.DATE, LinkKind.EVENT)
"""These need a whole parse: every sentence's tree, and vectors."""


def kind_named(name: str | None) -> LinkKind:
    """The kind that a caller names. No name means an event and a time."""
    try:
        return LinkKind((name or LinkKind.TIME).replace("-", "_"))
    except ValueError:
        known = ", ".join(LinkKind)
        raise InputError(f"the kind of link must be one of {known}, not {name!r:.40}") from None


def links_of(document: Document, kind: LinkKind) -> Sequence[AnyLink]:
    """The document's links of one kind."""
    links: Sequence[AnyLink] = getattr(document, kind.value)
    return links


def labels_of(document: Document, kind: LinkKind) -> Sequence[AnyLink]:
    """The links that are answers, with the earlier of two events as the source.

    A date link or an event link with a confidence is a prediction that was left in the document.
    """
    if kind is LinkKind.TIME:
        return document.links
    if kind is LinkKind.DATE:
        return [link for link in document.date_links if link.confidence is None]
    return [link for link in in_text_order(document) if link.confidence is None]


def in_text_order(document: Document) -> list[EventLink]:
    """The event links, turned where the source follows the target in the text."""
    starts = {event.id: event.start for event in document.events} if document.event_links else {}
    return [
        link
        if starts[link.source] <= starts[link.target]
        else EventLink(link.target, link.source, link.relation.inverse, link.confidence)
        for link in document.event_links
    ]


def has_labels(document: Document, kinds: Sequence[LinkKind] = ALL_KINDS) -> bool:
    """Whether the document has an answer for a pair of any of these kinds."""
    return any(labels_of(document, kind) for kind in kinds)
