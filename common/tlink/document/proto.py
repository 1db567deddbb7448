"""Documents to and from protobuf. What comes in is checked, since any caller may have made it."""

import datetime
import math
from collections.abc import Iterable
from operator import le, lt

from tlink.document.model import ROOT, Document, Event, Failure, Link, Relation, Sentence, Time
from tlink.runtime.errors import InputError, LimitError
from tlink.v1 import document_pb2 as pb

MAX_ENTRIES = 500_000
MAX_MENTION_CHARACTERS = 1_000

_NUMBERS = {relation: pb.Relation.Value(f"RELATION_{relation.name}") for relation in Relation}
_RELATIONS: dict[int, Relation] = {number: relation for relation, number in _NUMBERS.items()}


def relation_to_proto(relation: Relation) -> "pb.Relation.ValueType":
    return _NUMBERS[relation]


def relation_from_proto(number: int) -> Relation:
    if number not in _RELATIONS:
        raise InputError("a relation is not set, or is not one that this version knows")
    return _RELATIONS[number]


def to_proto(document: Document, into: pb.Document | None = None) -> pb.Document:
    """Filling a field of a larger message, given as `into`, saves copying the document."""
    message = pb.Document() if into is None else into
    try:
        message.id, message.text = document.id, document.text
    except UnicodeEncodeError as error:
        raise InputError(
            f"document {document.id!r} has half of a UTF-16 surrogate pair at offset {error.start}"
        ) from None
    if document.date:
        message.date = document.date.isoformat()
    message.events_given, message.times_given = document.events_given, document.times_given
    for role, model in document.models.items():
        message.models[role] = model
    for s in document.sentences:
        sentence = message.sentences.add(words=s.words, starts=s.starts, ends=s.ends)
        if s.upos or s.heads or s.lemmas or s.xpos:
            sentence.lemmas.extend(s.lemmas)
            sentence.upos.extend(s.upos)
            sentence.xpos.extend(s.xpos)
            sentence.heads.extend(s.heads)
            sentence.deprels.extend(s.deprels)
        for word, vector in s.vectors.items():
            sentence.vectors[word] = vector
    for e in document.events:
        message.events.add(id=e.id, start=e.start, end=e.end, text=e.text, kind=e.kind)
    for t in document.times:
        message.times.add(
            id=t.id, start=t.start, end=t.end, text=t.text, type=t.type, value=t.value
        )
    for link in document.links:
        message.links.add(
            event=link.event,
            time=link.time,
            relation=_NUMBERS[link.relation],
            confidence=link.confidence,
            level=link.level,
            weight=None if link.weight == 1 else link.weight,
        )
    return message


def from_proto(message: pb.Document, *, trusted: bool = False) -> Document:
    """Raises `InputError` unless the message is consistent. A server's answer is `trusted`."""
    text = message.text
    try:
        if not trusted:
            _check_counts(message)
        document = Document(
            message.id,
            text,
            _date(message.date),
            list(map(_sentence, message.sentences)),
            [
                Event(e.id or f"e{number}", e.start, e.end, e.text, e.kind or None)
                for number, e in enumerate(message.events, 1)
            ],
            [
                Time(t.id or f"t{number}", t.start, t.end, t.text, t.type or None, t.value or None)
                for number, t in enumerate(message.times, 1)
            ],
            [_link(link) for link in message.links],
            message.events_given,
            message.times_given,
            dict(message.models),
        )
        if not trusted:
            _settle_sentences(document.sentences, text)
            _settle_mentions(document.events, "event", text)
            _settle_mentions(document.times, "time", text)
            _check_links(document)
    except InputError as error:
        raise InputError(
            f"document {message.id!r}: {error}" if message.id else str(error)
        ) from None
    return document


def sentences_from_proto(messages: Iterable[pb.Sentence], text: str) -> list[Sentence]:
    sentences = list(map(_sentence, messages))
    _settle_sentences(sentences, text)
    return sentences


def read_or_fail(message: pb.Document) -> Document | Failure:
    """For batches, in which a bad document fails alone."""
    try:
        return from_proto(message)
    except (InputError, LimitError) as error:
        return Failure(message.id, str(error))


def result_to_proto(result: Document | Failure) -> pb.DocumentResult:
    message = pb.DocumentResult()
    if isinstance(result, Failure):
        message.failure.id, message.failure.reason = result.id, result.reason
    else:
        to_proto(result, message.document)
    return message


def result_from_proto(message: pb.DocumentResult) -> Document | Failure:
    if message.HasField("failure"):
        return Failure(message.failure.id, message.failure.reason)
    return from_proto(message.document, trusted=True)


def _check_counts(message: pb.Document) -> None:
    """Before anything is built: an empty entry takes two bytes to send, and hundreds to hold."""
    for name in ("sentences", "events", "times", "links"):
        if len(getattr(message, name)) > MAX_ENTRIES:
            raise LimitError(f"document {message.id!r} has over {MAX_ENTRIES:,} {name}, the limit")


def _date(text: str) -> datetime.date | None:
    try:
        return datetime.datetime.fromisoformat(text).date() if text else None
    except ValueError:
        raise InputError(f"the date {text[:40]!r} is not a day written as YYYY-MM-DD") from None


def _sentence(s: pb.Sentence) -> Sentence:
    columns = (s.lemmas[:], s.upos[:], s.xpos[:], s.heads[:], s.deprels[:])
    vectors = dict(s.vectors) if s.vectors else {}
    return Sentence(s.words[:], s.starts[:], s.ends[:], *columns, vectors)


def _link(link: pb.Link) -> Link:
    return Link(
        link.event,
        link.time,
        relation_from_proto(link.relation),
        link.confidence if link.HasField("confidence") else None,
        link.level if link.HasField("level") else None,
        link.weight if link.HasField("weight") else 1.0,
    )


def _in_order(starts: list[int], ends: list[int]) -> bool:
    return all(map(lt, starts, ends)) and all(map(le, ends, starts[1:]))


def _settle_sentences(sentences: list[Sentence], text: str) -> None:
    reached = 0
    for number, sentence in enumerate(sentences, 1):
        if fault := _fault_in(sentence, reached, len(text)):
            raise InputError(f"sentence {number} {fault}")
        reached = sentence.end
        if not sentence.words:
            sentence.words = [
                text[a:b] for a, b in zip(sentence.starts, sentence.ends, strict=True)
            ]


def _fault_in(s: Sentence, earliest: int, latest: int) -> str | None:
    count = len(s.starts)
    if not count:
        return "has no words: give their starts and ends"
    if not _in_order(s.starts, s.ends):
        return "has words that are empty, overlap or are out of order"
    for name in ("ends", "words", "lemmas", "upos", "xpos", "heads", "deprels"):
        length = len(getattr(s, name))
        # Whatever reads a tree reads all of its columns.
        if length != count and (length or name == "ends" or (s.heads and name != "words")):
            return f"has {count} starts but {length} {name}"
    if not all(s.words):
        return "has an empty word"
    if s.start < earliest or s.end > latest:
        return f"runs from {s.start} to {s.end}, outside the free text from {earliest} to {latest}"
    if s.vectors and not 0 <= min(s.vectors) <= max(s.vectors) < count:
        return "has a vector for a word that it does not have"
    if s.heads and not _is_forest(s.heads):
        return (
            f"has heads that are not a tree: each is a word's index from 0, or {ROOT} for the root"
        )
    return None


def _is_forest(heads: list[int]) -> bool:
    if min(heads) < ROOT or max(heads) >= len(heads):
        return False
    # Each pass doubles how far up every word looks. ROOT indexes the last place, and so itself.
    above = [*heads, ROOT]
    for _ in range(len(heads).bit_length()):
        above = [above[word] for word in above]
    return max(above) == ROOT


def _settle_mentions(mentions: list[Event] | list[Time], kind: str, text: str) -> None:
    """Checks the spans, fills in their text and puts them in text order."""
    ids = set()
    for mention in mentions:
        name, start, end = f"{kind} {mention.id!r}", mention.start, mention.end
        if not 0 <= start < end <= len(text):
            raise InputError(
                f"{name} runs from {start} to {end}, "
                f"which is not a span of the text's {len(text)} code points"
            )
        if end - start > MAX_MENTION_CHARACTERS:
            raise InputError(f"{name} is longer than {MAX_MENTION_CHARACTERS:,} characters")
        found = text[start:end]
        if mention.text and mention.text != found:
            raise InputError(
                f"{name} says {mention.text[:40]!r}, but from {start} to {end} the text has "
                f"{found[:40]!r}: offsets count code points, not bytes or UTF-16 units"
            )
        if mention.id in ids:
            raise InputError(f"two {kind}s have the id {mention.id!r}")
        ids.add(mention.id)
        mention.text = found
    mentions.sort(key=lambda mention: mention.start)


def _check_links(document: Document) -> None:
    events, times = {e.id for e in document.events}, {t.id for t in document.times}
    for number, link in enumerate(document.links, 1):
        if link.event not in events or link.time not in times:
            raise InputError(f"link {number} names an event or a time that is not there")
        if not 0 <= link.weight < math.inf:
            raise InputError(f"link {number} has the weight {link.weight}; it must be 0 or more")
        if not 0 <= (link.confidence or 0) <= 1 or (link.level or 0) < 0:
            raise InputError(f"link {number} has a confidence outside 0 to 1 or a negative level")
