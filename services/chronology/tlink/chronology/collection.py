"""Builds one timeline from the statements of many documents. It reads no trees."""

from collections.abc import Iterable

from tlink.chronology.converting import Converter
from tlink.chronology.folding import fold
from tlink.chronology.gathering import Gatherer
from tlink.chronology.importance import rank, select
from tlink.chronology.merging import joined
from tlink.chronology.ordering import in_order
from tlink.chronology.review.overlay import Reviewer
from tlink.chronology.who.names import entries_of, join_names, people_of
from tlink.document.model import Document
from tlink.protocols.chronology import Chronology, Entry, TimelineOptions
from tlink.runtime.garbage import collection_put_off


def build_chronology(documents: Iterable[Document], options: TimelineOptions) -> Chronology:
    """The timeline of annotated documents. They are read once, and none is kept."""
    converter, reviewer = Converter(options), Reviewer(options)
    gatherer, untimed_events = Gatherer(options, converter), 0
    for number, document in enumerate(documents):
        with collection_put_off():
            gatherer.add(document)
        reviewer.see(number, document)
        untimed_events += _count_untimed(document)
    entries = _ranked_entries(gatherer)
    review = reviewer.outcome(entries)
    entries = review.applied_to(entries)
    for entry in entries:
        entry.who = people_of(entry.mentions)
    named, of_name = (entries, []) if options.who is None else entries_of(entries, options.who)
    chosen = select(named, options)
    unselected = len(entries) - len(chosen)
    warnings = converter.warnings() + reviewer.warnings + of_name
    return Chronology(
        in_order(chosen), untimed_events, warnings, [], unselected, len(review.rejected)
    )


@collection_put_off()
def _ranked_entries(gatherer: Gatherer) -> list[Entry]:
    join_names(gatherer.mentions)
    happenings = gatherer.happenings()
    entries = [joined(happening.entries) for happening in happenings]
    gone = fold(entries)
    kept = [place for place in range(len(entries)) if place not in gone]
    entries = [entries[place] for place in kept]
    rank(entries, [happenings[place].echoes for place in kept])
    return entries


def _count_untimed(document: Document) -> int:
    timed = {link.event for link in document.links}
    timed.update(event for statement in document.statements for event in statement.events)
    return sum(event.id not in timed and event.when is None for event in document.events)
