"""Which documents have labels for events, for times, or for dates."""

from collections.abc import Sequence

from tlink.document.links import has_labels
from tlink.document.model import Basis, Document, When
from tlink.protocols.corrections import DATES, EVENTS


def teaches_anything(document: Document) -> bool:
    """Whether it may have a label for any part of a model."""
    is_marked = document.events or document.times or document.events_given or document.times_given
    return bool(is_marked) or has_labels(document) or has_checked_dates(document)


def is_checked(when: When | None) -> bool:
    """Whether a person has set the date, or accepted it."""
    return when is not None and when.basis is Basis.REVIEWED


def has_checked_dates(document: Document) -> bool:
    """Whether a person has dated one of its events, or has checked a sentence's entries."""
    whens = [each.when for each in document.events] + [each.when for each in document.statements]
    return any(map(is_checked, whens)) or bool(document.judged and document.is_annotated)


def teaching(documents: Sequence[Document], part: str, *, is_asked: bool = False) -> list[Document]:
    """The documents that teach a part. Unless it `is_asked` for, the doubtful ones are left out.

    Those are the ones whose mentions may be there only to carry other labels: the ends of links, or
    tlink's own with links or dates that a person has checked.
    """
    if part == DATES:
        return list(filter(has_checked_dates, documents))
    marked = [
        document
        for document in documents
        if _marks(document, part)
        and (is_asked or not (has_checked_dates(document) or _marks_only_pairs(document)))
    ]
    # Formats that have a place for both say "none" of the kind that nobody looked for.
    has_any = any(each.events if part == EVENTS else each.times for each in marked)
    return marked if has_any or (is_asked and any(each.judged for each in marked)) else []


def _marks(document: Document, part: str) -> bool:
    if part == EVENTS:
        return bool(document.events or document.events_given)
    return bool(document.times or document.times_given)


def _marks_only_pairs(document: Document) -> bool:
    """As a sheet of pairs does. Annotators who mark all events leave some of them unlinked."""
    if not has_labels(document):
        return False
    if document.models or document.judged or document.tlinks:
        return bool(document.models)
    ends = {end for link in document.links for end in link.ids}
    ends.update(link.event for link in document.date_links)
    ends.update(end for pair in document.event_links for end in pair.ids)
    return all(event.id in ends for event in document.events)
