"""Gives an undated event the bound that follows from its link to a dated one."""

from dataclasses import replace

from tlink.chronology.labels import AS_OF, WINDOW, bound_label
from tlink.chronology.sequence import ordered_events
from tlink.document.model import Basis, Document, Relation, Statement, When
from tlink.protocols.chronology import DEFAULT_CONFIDENCE


def with_bounds(document: Document) -> Document:
    """The document with a `when` that is open on one side for each such event, if that is sure.

    A statement that had no date, or an unsure one from context, takes its event's bound.
    """
    whens, bounds = {event.id: event.when for event in document.events}, dict[str, When]()
    with_own_date = {
        event
        for statement in document.statements
        if statement.when and statement.when.basis is not Basis.CONTEXT
        for event in statement.events
    }
    for link, first, second in ordered_events(document):
        for event, other, is_earlier in ((first, second, True), (second, first, False)):
            known = whens[other]
            if known and _is_a_date(known) and not (whens[event] or event in with_own_date):
                bound = _bound(known, link.confidence or 1.0, is_earlier=is_earlier)
                least = bounds[event].confidence if event in bounds else DEFAULT_CONFIDENCE
                if bound.confidence >= least:
                    bounds[event] = bound

    def bounded(statement: Statement) -> Statement:
        bound = bounds.get(statement.events[0]) if statement.events else None
        return replace(statement, when=bound, confidence=bound.confidence) if bound else statement

    events = [replace(e, when=bounds[e.id]) if e.id in bounds else e for e in document.events]
    return replace(document, events=events, statements=list(map(bounded, document.statements)))


def _is_a_date(when: When) -> bool:
    """A bound or a window is too loose to set another."""
    return bool(when.start and when.end) and not when.label.startswith((WINDOW, AS_OF))


def _bound(known: When, confidence: float, *, is_earlier: bool) -> When:
    """It includes the known period, since two events of one day have an order too."""
    relation = Relation.BEFORE_OR_OVERLAP if is_earlier else Relation.OVERLAP_OR_AFTER
    bound = replace(known, part_of_day=None)
    bound.basis, bound.confidence = Basis.CONTEXT, round(confidence * known.confidence, 3)
    if is_earlier:
        bound.start = bound.start_time = None
    else:
        bound.end = bound.end_time = None
    bound.label = bound_label(bound, known.label, relation)
    return bound
