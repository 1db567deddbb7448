"""A message as its file holds it, whether that is MIME or one of Outlook's formats."""

import mimetypes
from dataclasses import dataclass, field

from tlink.formats.mail.header import Header

_LARGEST_LOGO_BYTES = 50_000
_SIGNATURES = ("pkcs7-signature", "pgp-signature", "pgp-keys")


@dataclass(frozen=True, slots=True)
class Attachment:
    """An attached file, or an attached message."""

    name: str
    content: "bytes | Envelope"


@dataclass(slots=True)
class Envelope:
    """A message's header, body and attachments.

    `body` still holds the messages that it quotes. `unread` names the parts left out.
    """

    header: Header
    body: str
    attachments: list[Attachment] = field(default_factory=list)
    unread: list[str] = field(default_factory=list)

    def attach(self, name: str, content: bytes, media: str, *, is_inline: bool = False) -> None:
        """Adds a file of this media type, unless it is a signature or a logo in the body."""
        suffix = mimetypes.guess_extension(media) or ""
        name = name or f"attached-{len(self.attachments) + 1}{suffix}"
        is_picture = (mimetypes.guess_type(name)[0] or media).startswith("image/")
        if is_picture and is_inline and len(content) <= _LARGEST_LOGO_BYTES:
            self.unread.append(f"the picture {name} was not read")
        elif not media.endswith(_SIGNATURES):
            self.attachments.append(Attachment(name, content))
