"""A message as its file holds it, whether that is MIME or one of Outlook's formats."""

from dataclasses import dataclass, field

from tlink.formats.mail.header import Header


@dataclass(frozen=True, slots=True)
class Attachment:
    name: str
    content: "bytes | Envelope"


@dataclass(slots=True)
class Envelope:
    """`body` still holds the messages that it quotes. `unread` names the parts left out."""

    header: Header
    body: str
    attachments: list[Attachment] = field(default_factory=list)
    unread: list[str] = field(default_factory=list)
