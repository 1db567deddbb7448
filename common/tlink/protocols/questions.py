"""A pair cut out of its document with its sentence, so that it can be labelled elsewhere."""

import datetime
import re
from bisect import bisect_left
from collections.abc import Iterable
from dataclasses import dataclass, replace
from hashlib import blake2b
from typing import Any

from tlink.document.brackets import bracketed
from tlink.document.model import Document, Event, Link, Relation, Time
from tlink.document.spans import Mention

FORMAT_VERSION = 1

_NOT_ALPHANUMERIC = re.compile(r"[\W_]+")
_BETWEEN_SENTENCES = "\n\n"


@dataclass(frozen=True, slots=True)
class Question:
    """How does this event relate to this time? Offsets are the source document's.

    `sentence` starts at `offset`. `events` and `times` are all of its mentions, which Levels and
    features depend on.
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

    @property
    def key(self) -> str:
        """The same for this pair in any copy of the sentence, whatever its case or punctuation."""
        event, time = self.event.end - self.offset, self.time.end - self.offset
        first, second = sorted((event, time))
        parts = self.sentence[:first], self.sentence[first:second], self.sentence[second:]
        letters = [_NOT_ALPHANUMERIC.sub("", part).casefold() for part in parts]
        return blake2b(f"{letters}{event < time}".encode(), digest_size=8).hexdigest()

    @property
    def marked(self) -> str:
        """The sentence on one line, with the [event] and the {time} in brackets."""
        mentions = (self.event, "[]"), (self.time, "{}")
        marks = ((m.start - self.offset, m.end - self.offset, pair) for m, pair in mentions)
        return bracketed(self.sentence, marks)

    def to_json(self) -> dict[str, Any]:
        return {
            "version": FORMAT_VERSION,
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
            return cls(
                str(value["document"]),
                datetime.date.fromisoformat(value["date"]) if value["date"] else None,
                offset,
                sentence,
                events[value["event"]],
                times[value["time"]],
                int(value["level"]),
                tuple(events.values()),
                tuple(times.values()),
            )
        except (KeyError, IndexError, TypeError) as error:
            raise ValueError("a field is missing or of the wrong kind") from error


def labelled_documents(answers: Iterable[tuple[Question, Relation]]) -> list[Document]:
    """A document to train on for each source document, made of its answered sentences."""
    documents: dict[tuple[str, datetime.date | None], Document] = {}
    shifts: dict[tuple[str, datetime.date | None, int, str], int] = {}
    for question, relation in sorted(answers, key=lambda answer: answer[0].offset):
        source = question.document, question.date
        if source not in documents:
            documents[source] = Document(
                question.document, "", question.date, events_given=True, times_given=True
            )
        document = documents[source]
        place = (*source, question.offset, question.sentence)
        if place not in shifts:
            shifts[place] = len(document.text) - question.offset
            document.text += question.sentence + _BETWEEN_SENTENCES
        shift = shifts[place]
        _include(document.events, question.events, "e", shift)
        _include(document.times, question.times, "t", shift)
        event, time = _moved(question.event, "e", shift), _moved(question.time, "t", shift)
        document.links.append(Link(event.id, time.id, relation))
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
