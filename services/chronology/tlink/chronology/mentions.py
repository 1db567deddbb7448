"""A document's statements, and its message's header, as mentions that can stand without it."""

from collections.abc import Iterator
from functools import cache
from hashlib import blake2b

from tlink.chronology.happenings.telling import Telling
from tlink.chronology.sequence import in_sequence
from tlink.document.model import Basis, Document, Message, Span, Statement, When
from tlink.document.ranges import day_range
from tlink.protocols.chronology import Mention

_MOST_RECIPIENTS_NAMED = 3


def event_mentions(document: Document, number: int = 0) -> Iterator[Mention]:
    """A mention for each statement. `number` is the document's place in the collection."""
    times = {time.id: time for time in document.times}

    def words(span: Span) -> str:
        return " ".join(document.text[span.start : span.end].split())

    sentences = cache(words)  # the mentions of one sentence share its text
    for statement in in_sequence(document):
        sentence, time = sentences(statement.sentence), times.get(statement.time or "")
        yield Mention(
            id=_identifier(document.id, statement.word.start, sentence),
            document=number,
            document_id=document.id,
            statement=statement,
            sentence=sentence,
            event=words(statement.word),
            time=" ".join(time.text.split()) if time else None,
            value=time.value if time else None,
            time_start=time.start if time else None,
            evidence=list(map(words, statement.when.evidence)) if statement.when else [],
        )


def passing_mention(telling: Telling, document_id: str) -> Mention:
    """The mention of an event that has no statement. Its phrase is its whole sentence."""
    word = Span(telling.start, telling.start + len(telling.words))
    span = Span(telling.sentence_start, telling.sentence_start + len(telling.sentence))
    sentence = " ".join(telling.sentence.split())
    statement = Statement(sentence, word, span, telling.status, confidence=0)
    statement.doubt = "told in passing"
    name = _identifier(document_id, word.start, sentence)
    return Mention(name, telling.document, document_id, statement, sentence, telling.words)


def message_mention(document: Document, number: int = 0) -> Mention | None:
    """The sending of the document, if it is a message."""
    if (message := document.message) is None:
        return None
    when = None
    if document.date:
        day, clock = document.date.isoformat(), message.time
        zone = message.zone if clock else None
        label = day_range(document.date).label + (f", {clock}" if clock else "")
        when = When(f"{label} {zone}" if zone else label, day, day, clock, clock, zone)
        when.basis, when.uses_document_date = Basis.CONTEXT, True
    phrase = _describe(message)
    statement = Statement(phrase, word=Span(0, 0), sentence=Span(0, 0), when=when)
    statement.who = [name for name in dict.fromkeys([message.sender, *message.recipients]) if name]
    return Mention(_identifier(document.id, phrase), number, document.id, statement)


def _describe(message: Message) -> str:
    """Such as "Ann Lee wrote to Bo Chan: Budget"."""
    named = message.recipients[:_MOST_RECIPIENTS_NAMED]
    phrase = f"{message.sender} wrote" if message.sender else "A message was sent"
    if named:
        phrase += f" to {', '.join(named)}"
    if others := len(message.recipients) - len(named):
        phrase += f" and {others} more"
    return f"{phrase}: {message.subject}" if message.subject else phrase


def _identifier(*parts: object) -> str:
    """A hash of the place alone, so that correcting a date or a phrase does not change it."""
    text = "\0".join(map(str, parts))
    # The letter keeps a spreadsheet from reading the id as a number.
    return "m" + blake2b(text.encode(errors="replace"), digest_size=6).hexdigest()
