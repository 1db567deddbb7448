"""Questions about an event and the document's date, or about two events."""

from collections.abc import Iterable, Iterator

from tlink.document import Document
from tlink.document.links import LinkKind
from tlink.document.spans import by_sentence, first_word
from tlink.protocols.questions import Question, stand_in

Ids = tuple[str, str]

_LEVEL = 1
"""Levels rank an event against a time. These pairs count as Level 1, which no strategy skips."""


def graph_questions(
    document: Document, kind: LinkKind, pairs: Iterable[Ids]
) -> Iterator[tuple[Ids, Question, str]]:
    """Each pair that lies within two sentences, with its question and its events' tags."""
    sentences = document.sentences
    events, times = by_sentence(sentences, document.events), by_sentence(sentences, document.times)
    places = {event.id: (number, event) for number, own in events.items() for event in own}
    for ids in pairs:
        ends = [places.get(name) for name in (ids if kind is LinkKind.EVENT else ids[:1])]
        known = [end for end in ends if end]
        if len(known) < len(ends) or known[-1][0] > known[0][0] + 1:
            continue
        (first, event), (last, other) = known[0], known[-1]
        numbers = range(first, last + 1)
        own_events = tuple(each for number in numbers for each in events[number])
        own_times = tuple(each for number in numbers for each in times.get(number, ()))
        # A given span may reach over the edge of its sentence.
        start = min(sentences[first].start, *(each.start for each in own_events + own_times))
        end = max(sentences[last].end, *(each.end for each in own_events + own_times))
        place = document.id, document.date, start, document.text[start:end]
        time = stand_in(event, other if kind is LinkKind.EVENT else None)
        tags = [
            tag for n, e in known for tag in sentences[n].xpos[first_word(sentences[n], e) :][:1]
        ]
        structure = (" " if first == last else " . ").join(tags)
        yield ids, Question(*place, event, time, _LEVEL, own_events, own_times, kind), structure
