"""A pair cut out of its document with its sentence, so that it can be labelled elsewhere."""

import datetime
import re
from bisect import bisect_left
from collections.abc import Iterable
from dataclasses import dataclass, replace
from hashlib import blake2b
from typing import Any

from tlink.document.brackets import bracketed
from tlink.document.links import LinkKind
from tlink.document.model import (
    DOCUMENT_DATE,
    DateLink,
    Document,
    Event,
    EventLink,
    Link,
    Relation,
    Time,
)
from tlink.document.spans import Mention

FORMAT_VERSION = 2
"""It added `kind`. A question about a time is still written in version 1."""

_NOT_ALPHANUMERIC = re.compile(r"[\W_]+")
_BETWEEN_SENTENCES = "\n\n"


@dataclass(frozen=True, slots=True)
class Question:
    """How does this event relate to this time? Offsets are the source document's.

    `sentence` starts at `offset`. `events` and `times` are all of its mentions, which Levels and
    features depend on. For the other `kind`s of link, `time` stands for the document's date or
    for a later event, and `sentence` may be two.
    """

    document: str
    date: datetime.date | None
    offset: int
    sentence: str
    event: Event
    time: Time
    level: int
    events: tuple[Event, ...]
    times: tuple[Time, ...]
    kind: LinkKind = LinkKind.TIME

    def about(self, event: str, other: str, level: int) -> "Question":
        """The same sentence's question about the pair with these ids. Raises `KeyError`."""
        events = {each.id: each for each in self.events}
        first = events[event]
        if self.kind is LinkKind.TIME:
            time = {each.id: each for each in self.times}[other]
        else:
            time = stand_in(first, events[other] if self.kind is LinkKind.EVENT else None)
        return replace(self, event=first, time=time, level=level)

    @property
    def key(self) -> str:
        """The same for this pair in any copy of the sentence, whatever its case or punctuation."""
        event, time = self.event.end - self.offset, self.time.end - self.offset
        first, second = sorted((event, time))
        parts = self.sentence[:first], self.sentence[first:second], self.sentence[second:]
        letters = [_NOT_ALPHANUMERIC.sub("", part).casefold() for part in parts]
        kind = "" if self.kind is LinkKind.TIME else self.kind
        return blake2b(f"{letters}{event < time}{kind}".encode(), digest_size=8).hexdigest()

    @property
    def marked(self) -> str:
        """The sentence on one line, with the [event] and the {time} in brackets."""
        mentions = (self.event, "[]"), (self.time, "{}")
        shown = mentions[:1] if self.kind is LinkKind.DATE else mentions
        marks = ((m.start - self.offset, m.end - self.offset, pair) for m, pair in shown)
        return bracketed(self.sentence, marks)

    def to_json(self) -> dict[str, Any]:
        is_timed = self.kind is LinkKind.TIME
        return {
            **(
                {"version": 1} if is_timed else {"version": FORMAT_VERSION, "kind": self.kind.value}
            ),
            "document": self.document,
            "date": self.date and self.date.isoformat(),
            "offset": self.offset,
            "sentence": self.sentence,
            "event": self.event.id,
            "time": self.time.id,
            "level": self.level,
            "events": [[event.id, event.start, event.end] for event in self.events],
            "times": [[t.id, t.start, t.end, t.type, t.value] for t in self.times],
        }

    @classmethod
    def from_json(cls, value: Any) -> "Question":
        """Raises `ValueError` unless `to_json` could have written the value."""
        try:
            if value["version"] > FORMAT_VERSION:
                raise ValueError("it was written by a later release of tlink")
            sentence, offset = str(value["sentence"]), int(value["offset"])

            def span(id: str, start: int, end: int) -> tuple[str, int, int, str]:
                if not offset <= start < end <= offset + len(sentence):
                    raise ValueError(f"{id} lies outside the sentence")
                return str(id), start, end, sentence[start - offset : end - offset]

            events = {row[0]: Event(*span(*row)) for row in value["events"]}
            times = {
                id: Time(*span(id, start, end), kind and str(kind), meaning and str(meaning))
                for id, start, end, kind, meaning in value["times"]
            }
            event = events[value["event"]]
            question = cls(
                str(value["document"]),
                datetime.date.fromisoformat(value["date"]) if value["date"] else None,
                offset,
                sentence,
                event,
                stand_in(event, None),
                0,
                tuple(events.values()),
                tuple(times.values()),
                LinkKind(value.get("kind", LinkKind.TIME)),
            )
            return question.about(value["event"], value["time"], int(value["level"]))
        except (KeyError, IndexError, TypeError) as error:
            raise ValueError("a field is missing or of the wrong kind") from error


def stand_in(event: Event, other: Event | None) -> Time:
    """The `time` of a question about two events or, with no `other`, about the document's date."""
    if other is None:
        return Time(DOCUMENT_DATE, event.end, event.end, "the date")
    return Time(other.id, other.start, other.end, other.text)


def documents_of_answers(answers: Iterable[tuple[Question, Relation]]) -> list[Document]:
    """A document to train on for each source document, made of its answered sentences."""
    documents: dict[tuple[str, datetime.date | None], Document] = {}
    shifts: dict[tuple[str, datetime.date | None, int, str], int] = {}
    for question, relation in sorted(answers, key=lambda answer: answer[0].offset):
        source = question.document, question.date
        if source not in documents:
            documents[source] = Document(
                question.document, "", question.date, events_given=True, times_given=True
            )
            documents[source].models["mentions"] = "tlink"  # nobody has checked them
        document = documents[source]
        place = (*source, question.offset, question.sentence)
        if place not in shifts:
            shifts[place] = len(document.text) - question.offset
            document.text += question.sentence + _BETWEEN_SENTENCES
        shift = shifts[place]
        _include(document.events, question.events, "e", shift)
        _include(document.times, question.times, "t", shift)
        event = _moved(question.event, "e", shift).id
        if question.kind is LinkKind.TIME:
            document.links.append(Link(event, _moved(question.time, "t", shift).id, relation))
        elif question.kind is LinkKind.DATE:
            document.date_links.append(DateLink(event, relation))
        else:
            other = _moved(question.time, "e", shift).id
            document.event_links.append(EventLink(event, other, relation))
    return sorted(documents.values(), key=lambda document: document.id)


def _moved(mention: Mention, prefix: str, shift: int) -> Mention:
    """Named after its place, since two runs of the parser may give one id to different spans."""
    start = mention.start + shift
    return replace(mention, id=f"{prefix}{start}", start=start, end=mention.end + shift)


def _include(known: list[Mention], mentions: Iterable[Mention], prefix: str, shift: int) -> None:
    for mention in mentions:
        moved = _moved(mention, prefix, shift)
        place = bisect_left(known, moved.start, key=lambda other: other.start)
        if place == len(known) or known[place].start != moved.start:
            known.insert(place, moved)
