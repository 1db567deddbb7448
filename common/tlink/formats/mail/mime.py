"""Reads MIME messages: .eml files, and the mbox files that hold many."""

import codecs
import re
from collections.abc import Iterable, Iterator
from email import message_from_bytes, policy
from email.message import MIMEPart
from itertools import groupby

from tlink.formats.mail.bodies import html_body, plain_body, unflowed
from tlink.formats.mail.envelope import Envelope
from tlink.formats.mail.header import make_header
from tlink.formats.mail.labels import Field
from tlink.formats.mail.people import has_address, read_people
from tlink.formats.text import decode
from tlink.runtime.errors import InputError

_MAILBOX_SEPARATOR = re.compile(rb"From \S+ +[A-Z][a-z]{2},? (?=.*\d{4}).*\d\d:\d\d")
_HEADERS = {Field.SENDER: "From", Field.TO: "To", Field.CC: "Cc", Field.SUBJECT: "Subject"}
# Mail programs put these labels on Windows-1252 and on UTF-8 alike.
_LOOSE_CHARSETS = ("us-ascii", "iso-8859-1", "utf-8", "unknown-8bit")
ENCRYPTED = re.compile(r"multipart/encrypted|application/(?:x-)?(?:pkcs7-mime|pgp-encrypted)")
_BODY_TYPES = ("text/plain", "text/html")
_STUB_LENGTH = 200
"""A plain body this short, beside a far longer one in HTML, only says "view this in a browser"."""


def split_mailbox(lines: Iterable[bytes]) -> Iterator[bytes]:
    """The messages of an mbox file."""
    lines = (line for block in lines for line in block.splitlines(keepends=True))  # old Macs' too
    for is_separator, run in groupby(lines, lambda line: bool(_MAILBOX_SEPARATOR.match(line))):
        if not is_separator and (message := b"".join(run)).strip():
            yield message.replace(b"\n>From ", b"\nFrom ")


def read_mime(content: bytes, name: str) -> Envelope:
    """Reads one MIME message."""
    if content.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        content = decode(content, name).encode()
    content = content.removeprefix(codecs.BOM_UTF8).lstrip()
    try:
        message = message_from_bytes(content, policy=policy.default)
        if not any(header in message for header in ("From", "Date", "Subject", "Content-Type")):
            raise InputError(f"{name}: not an e-mail: it has no From, Date or Subject header")
        return _envelope(message, name)
    except (AttributeError, LookupError, OverflowError, RecursionError, ValueError) as error:
        raise InputError(f"{name}: this e-mail is damaged ({error})") from error


def header_fields(message: MIMEPart) -> dict[Field, str]:
    """The fields as they are written. The library's own parsing would drop "Reed, Ann"."""
    raw = {name.lower(): str(value) for name, value in reversed(list(message.raw_items()))}

    def value(name: str) -> str:
        written = raw.get(name.lower(), "").encode(errors="surrogateescape")
        unfolded = " ".join(decode(written.replace(b"\0", b""), name).split())
        return str(policy.default.header_factory("Subject", unfolded))  # decodes "=?utf-8?..."

    fields = {field: value(name) for field, name in _HEADERS.items()}
    for field in (Field.SENDER, Field.TO, Field.CC):
        # Exports from Notes and Outlook keep the display names in X-From, X-To and X-cc.
        if (names := value(f"X-{_HEADERS[field]}")) and all(
            map(has_address, read_people(fields[field]))
        ):
            fields[field] = names
    return fields | {Field.DATE: value("Date") or value("Sent")}


def _envelope(message: MIMEPart, name: str) -> Envelope:
    envelope = Envelope(make_header(header_fields(message)), "")
    envelope.body = _read_part(message, envelope, name)
    return envelope


def _read_part(part: MIMEPart, envelope: Envelope, name: str) -> str:
    """The body text in a part, at any depth. Its attachments are added to the envelope."""
    kind = part.get_content_type()
    if ENCRYPTED.fullmatch(kind):
        raise InputError(f"{name}: this e-mail is encrypted or sealed; save it from a mail program")
    if kind in ("message/rfc822", "message/global"):
        envelope.attach("", part.get_content().as_bytes(), "message/rfc822")
    elif part.is_multipart():
        # A picture in the middle of a message cuts its text into several parts.
        texts = [_read_part(child, envelope, name) for child in part.iter_parts()]
        texts = [text for text in texts if text.strip()]
        return _best(texts) if kind == "multipart/alternative" else "\n\n".join(texts)
    elif kind in _BODY_TYPES and not part.get_filename() and not part.is_attachment():
        return _text(part, name)
    elif part.get_content_maintype() == "multipart":  # its boundary is missing
        return plain_body(decode(_bytes(part), name))
    else:
        is_inline = part.get_content_disposition() == "inline" or "Content-ID" in part
        envelope.attach(part.get_filename() or "", _bytes(part), kind, is_inline=is_inline)
    return ""


def _best(alternatives: list[str]) -> str:
    first, longest = next(iter(alternatives), ""), max(alternatives, key=len, default="")
    return longest if len(first) < min(_STUB_LENGTH, len(longest) / 4) else first


def _text(part: MIMEPart, name: str) -> str:
    charset = part.get_content_charset("us-ascii")
    if charset in _LOOSE_CHARSETS or (codec := _codec(charset)) is None:
        text = decode(_bytes(part), name)
    else:
        text = _bytes(part).decode(codec, "replace")
    if part.get_content_subtype() == "html":
        return html_body(text)
    text = plain_body(text)
    if str(part.get_param("format")).lower() == "flowed":
        text = unflowed(text, deletes_space=str(part.get_param("delsp")).lower() == "yes")
    if text.lstrip().startswith("-----BEGIN PGP MESSAGE-----"):
        raise InputError(f"{name}: this e-mail is encrypted; save it from a mail program")
    return text


def _codec(charset: str) -> str | None:
    """Python's name for a charset. Mail uses the labels of the web, such as "windows-874"."""
    import webencodings

    encoding = webencodings.lookup(charset)
    if encoding and encoding.name != "replacement":
        return str(encoding.codec_info.name)
    return charset if charset in ("utf-7", "iso-2022-kr", "hz-gb-2312") else None


def _bytes(part: MIMEPart) -> bytes:
    content = part.get_payload(decode=True)
    return content if isinstance(content, bytes) else b""
