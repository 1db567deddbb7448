"""Resolves a message's "I" and "you" to its sender and its only recipient."""

import re
from collections.abc import Sequence

from tlink.document import Document
from tlink.document.model import BlockKind
from tlink.english.names import read_name
from tlink.parser.entities.mentions import PRONOUN, EntityMention, Referent
from tlink.parser.entities.spellings import Spelling

_SENDER = frozenset({"i", "me", "my"})
_RECIPIENT = frozenset({"you", "your"})
_QUOTATION = re.compile(r'“[^“”]{0,2000}”|"[^"]{0,2000}"|^[ \t]*>.*', re.MULTILINE)


def resolve_correspondents(
    document: Document, mentions: Sequence[EntityMention], spellings: Sequence[Spelling]
) -> None:
    """What a message quotes is left alone, since its "I" is someone else."""
    if (message := document.message) is None:
        return
    known = {spelling.name: spelling.referent for spelling in spellings if not spelling.sex}

    def referent(person: str) -> Referent | None:
        return known.get(read_name(person)) if person else None

    sender = referent(message.sender)
    recipient = referent(message.recipients[0]) if len(message.recipients) == 1 else None
    is_quoted = bytearray(len(document.text))
    blocks = [(b.start, b.end) for b in document.blocks if b.kind is BlockKind.QUOTED_MESSAGE]
    for start, end in [*blocks, *(match.span() for match in _QUOTATION.finditer(document.text))]:
        is_quoted[start:end] = b"\1" * (end - start)
    speakers = dict.fromkeys(_SENDER, sender) | dict.fromkeys(_RECIPIENT, recipient)
    for mention in mentions:
        if mention.form is PRONOUN and not is_quoted[mention.start]:
            mention.referent = speakers.get(mention.text) or mention.referent
