"""E-mail. A quoted or forwarded message is a text of its own, since it has its own "yesterday"."""

import re
from codecs import BOM_UTF8
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from email import message_from_bytes, policy
from email.message import EmailMessage, MIMEPart
from email.utils import parsedate_to_datetime
from itertools import groupby

from tlink.formats.documents.extract import Extract
from tlink.formats.text import decode
from tlink.runtime.errors import InputError

_MAILBOX_SEPARATOR = re.compile(rb"From \S+ +[A-Z][a-z]{2},? (?=.*\d{4}).*\d\d:\d\d")
_QUOTE_MARKS = re.compile(r"(?m)^[ \t]*(?:>[ \t]?)+")
_UNMARKED_LINES = re.compile(r"(?m)^[ \t]*[^>\s].*(?:\n[ \t]*[^>\s].*)*")
_QUOTE_OPENING = re.compile(
    r"""(?mx)^[ \t>]*(?:
        On\s(?=[^\n]{0,40}\d)(?P<attribution>[^\n]{6,200}(?:\n[^\n]{0,100})?)\bwrote:[ \t]*$
      | (?:[-_]{2,}[^\n]{0,60}\n[\s>]{0,9})?
        (?P<headers>From:[^\n]*\n(?:[ \t>]*(?:Sent|Date|To|Cc|Subject|Reply-To):[^\n]*\n){2,})
    )"""
)
# Mail programs put these labels on Windows-1252 and on UTF-8 alike.
_LOOSE_CHARSETS = ("us-ascii", "iso-8859-1", "unknown-8bit")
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
    try:
        message = message_from_bytes(content.removeprefix(BOM_UTF8).lstrip(), policy=policy.default)
        if not any(header in message for header in ("From", "Date", "Subject", "Content-Type")):
            raise InputError(f"{name}: not an e-mail: it has no From, Date or Subject header")
        own, *quoted = _thread("\n\n".join(_text(part, name) for part in _bodies(message)))
        own.text = "\n\n".join(filter(None, (str(message["Subject"] or ""), own.text)))
        own.published = _sent(message)
        return [own, *quoted], list(_attachments(message))
    except (AttributeError, LookupError, OverflowError, RecursionError, ValueError) as error:
        raise InputError(f"{name}: this e-mail is damaged ({error})") from error


def _sent(message: EmailMessage) -> str | None:
    """The sender's own day, and not that in UTC, is what "today" meant."""
    stated = {name.lower(): value for name, value in message.raw_items()}
    spelled = stated.get("date") or stated.get("sent")
    with suppress(ValueError, OverflowError):
        return parsedate_to_datetime(str(spelled)).date().isoformat()
    return spelled


def _bodies(message: EmailMessage) -> list[MIMEPart]:
    """A picture in the middle of a message cuts its text into parts."""
    body = message.get_body(("plain", "html"))
    more = (
        part
        for part in message.iter_attachments()
        if part.get_content_type() in ("text/plain", "text/html") and not part.get_filename()
    )
    return [body, *(part for part in more if part is not body)] if body is not None else []


def _text(part: MIMEPart, name: str) -> str:
    if part.get_content_charset("us-ascii") in _LOOSE_CHARSETS:
        text = decode(_bytes(part), name)
    else:
        text = part.get_content()
    if part.get_content_subtype() == "html":
        from tlink.formats.documents.html import visible_text

        return visible_text(text)
    return re.sub(r"\r\n?", "\n", text)


def _thread(body: str) -> list[Extract]:
    """The message, and then those that it quotes."""
    openings = list(_QUOTE_OPENING.finditer(body))
    ends = [*(opening.start() for opening in openings), len(body)]
    author = [body[: ends[0]]]
    messages: list[tuple[list[str], str, str | None]] = [(author, "", None)]
    for number, (opening, end) in enumerate(zip(openings, ends[1:], strict=True), 1):
        text = body[opening.end() : end]
        if text.lstrip().startswith(">"):
            # Lines without a mark are answers, written between or below what they answer.
            author += _UNMARKED_LINES.findall(text)
            passages = [_QUOTE_MARKS.sub("", _UNMARKED_LINES.sub("", text))]
        else:
            author = passages = [_QUOTE_MARKS.sub("", text)]
        messages.append((passages, f"quoted-{number}", _quoted_date(opening)))
    own, *quoted = (
        Extract("\n\n".join(map(str.strip, passages)).strip(), part, sent)
        for passages, part, sent in messages
    )
    return [own, *(extract for extract in quoted if extract.text)]


def _quoted_date(opening: re.Match[str]) -> str | None:
    header = _SENT.search(opening["headers"] or "")
    date = _UP_TO_THE_YEAR.match(header[1] if header else opening["attribution"] or "")
    return date[0].strip() if date else None


def _attachments(message: EmailMessage) -> Iterator[Attachment]:
    for number, part in enumerate(message.iter_attachments(), start=1):
        if part.get_content_type() == "message/rfc822":
            yield Attachment(f"attached-{number}.eml", part.get_content().as_bytes())
        elif (name := part.get_filename()) and part.get_content_maintype() != "image":
            yield Attachment(name, _bytes(part))


def _bytes(part: MIMEPart) -> bytes:
    content = part.get_payload(decode=True)
    return content if isinstance(content, bytes) else b""
