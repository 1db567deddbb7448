"""Resolves a message's "I" and "you" to its sender and its only recipient."""

import re
from bisect import bisect_right
from collections.abc import Sequence

from tlink.document import Document
from tlink.document.model import BlockKind, Message
from tlink.english.names import read_name
from tlink.parser.entities.mentions import Form, Mention, Referent
from tlink.parser.entities.naming import Spelling

_SENDER = frozenset({"i", "me", "my"})
_RECIPIENT = frozenset({"you", "your"})
_QUOTATION = re.compile(r'“[^“”]{0,2000}”|"[^"]{0,2000}"|^[ \t]*>.*', re.MULTILINE)


def correspondents(message: Message | None) -> list[str]:
    """The sender and the recipients, but for those of whom the header gives only an address."""
    people = [message.sender, *message.recipients] if message else []
    return [person for person in people if person and "@" not in person]


def resolve_correspondents(
    document: Document, mentions: Sequence[Mention], spellings: Sequence[Spelling]
) -> None:
    """What a message quotes is left alone, since its "I" is someone else."""
    if (message := document.message) is None:
        return
    known = {spelling.name: spelling.referent for spelling in spellings if not spelling.sex}

    def referent(person: str) -> Referent | None:
        return known.get(read_name(person)) if person else None

    sender = referent(message.sender)
    recipient = referent(message.recipients[0]) if len(message.recipients) == 1 else None
    quoted = [(b.start, b.end) for b in document.blocks if b.kind is BlockKind.QUOTED_MESSAGE]
    quoted = sorted(quoted + [match.span() for match in _QUOTATION.finditer(document.text)])
    for mention in mentions:
        if mention.form is Form.PRONOUN and mention.text in _SENDER | _RECIPIENT:
            before = quoted[: bisect_right(quoted, (mention.start, len(document.text)))]
            if all(end <= mention.start for _, end in before):
                mention.referent = sender if mention.text in _SENDER else recipient
