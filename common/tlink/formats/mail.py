"""E-mail. A quoted or forwarded message is a text of its own, since it has its own "yesterday"."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from email import message_from_bytes, policy
from email.message import EmailMessage, MIMEPart
from email.utils import parsedate_to_datetime
from itertools import groupby

from tlink.formats.extract import Extract
from tlink.formats.text import decode
from tlink.runtime.errors import InputError

_MAILBOX_SEPARATOR = re.compile(rb"From \S+ .*\d\d:\d\d")
_QUOTE_MARKS = re.compile(r"(?m)^[ \t]*(?:>[ \t]?)+")
_QUOTE_OPENING = re.compile(
    r"""(?mx)^[ \t>]*(?:
        On\ (?=[^\n]{0,40}\d)(?P<attribution>[^\n]{6,200}(?:\n[^\n]{0,100})?)\bwrote:[ \t]*$
      | (?:[-_]{2,}[^\n]{0,60}\n[\s>]{0,9})?
        (?P<headers>From:[^\n]*\n(?:[ \t>]*(?:Sent|Date|To|Cc|Subject|Reply-To):[^\n]*\n){2,})
    )"""
)
_SENT = re.compile(r"(?:Sent|Date):(.*)")
_UP_TO_THE_YEAR = re.compile(r"\d{4}-\d\d-\d\d|.*?(?<!\d)\d{4}\b|[\d/.]{6,}")


@dataclass(frozen=True, slots=True)
class Attachment:
    name: str
    content: bytes


def split_mailbox(lines: Iterable[bytes]) -> Iterator[bytes]:
    """The messages of an mbox file."""
    for is_separator, run in groupby(lines, lambda line: bool(_MAILBOX_SEPARATOR.match(line))):
        if not is_separator and (message := b"".join(run)).strip():
            yield message.replace(b"\n>From ", b"\nFrom ")


def read_mail(content: bytes, name: str) -> tuple[list[Extract], list[Attachment]]:
    """The message and the messages that it quotes; and what is attached, other than pictures."""
    if content.startswith((b"\xef\xbb\xbf", b"\xff\xfe", b"\xfe\xff")):  # saved by an editor
        content = decode(content, name).encode()
    try:
        message = message_from_bytes(content.lstrip(), policy=policy.default)
        if not any(header in message for header in ("From", "Date", "Subject", "Content-Type")):
            raise InputError(f"{name}: not an e-mail: it has no From, Date or Subject header")
        own, *quoted = _thread(_body(message, name))
        own.text = "\n\n".join(filter(None, (str(message["Subject"] or ""), own.text)))
        # The sender's own day, and not that in UTC, is what "today" meant.
        with suppress(ValueError, OverflowError):
            own.published = parsedate_to_datetime(str(message["Date"])).date().isoformat()
        return [own, *quoted], list(_attachments(message))
    except (AttributeError, LookupError, OverflowError, RecursionError, ValueError) as error:
        raise InputError(f"{name}: this e-mail is damaged ({error})") from error


def _body(message: EmailMessage, name: str) -> str:
    body = message.get_body(("plain", "html"))
    if body is None:
        return ""
    if body.get_content_charset("us-ascii") == "us-ascii":
        text = decode(_bytes(body), name)
    else:
        text = body.get_content()
    if body.get_content_subtype() == "html":
        from tlink.formats.html import visible_text

        return visible_text(text)
    return text.replace("\r\n", "\n")


def _thread(body: str) -> Iterator[Extract]:
    start, sent = 0, None
    for number, opening in enumerate([*_QUOTE_OPENING.finditer(body), None]):
        text = body[start : opening.start() if opening else None]
        if number == 0:
            yield Extract(text.strip())
        elif text := _QUOTE_MARKS.sub("", text).strip():
            yield Extract(text, f"quoted-{number}", sent)
        if opening:
            header = _SENT.search(opening["headers"] or "")
            date = _UP_TO_THE_YEAR.match(header[1] if header else opening["attribution"] or "")
            start, sent = opening.end(), date[0].strip() if date else None


def _attachments(message: EmailMessage) -> Iterator[Attachment]:
    for number, part in enumerate(message.iter_attachments(), start=1):
        if part.get_content_type() == "message/rfc822":
            yield Attachment(f"attached-{number}.eml", part.get_content().as_bytes())
        elif (name := part.get_filename()) and part.get_content_maintype() != "image":
            yield Attachment(name, _bytes(part))


def _bytes(part: MIMEPart) -> bytes:
    content = part.get_payload(decode=True)
    return content if isinstance(content, bytes) else b""
