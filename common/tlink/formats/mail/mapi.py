"""Makes a message of Outlook's numbered properties ([MS-OXPROPS])."""

import codecs
import datetime
import re
from contextlib import suppress
from dataclasses import dataclass, field
from email import message_from_bytes, policy
from enum import IntEnum
from typing import NamedTuple

from tlink.formats.mail.bodies import html_body, plain_body
from tlink.formats.mail.envelope import Attachment, Envelope
from tlink.formats.mail.header import make_header
from tlink.formats.mail.labels import Field
from tlink.formats.mail.mime import ENCRYPTED, header_fields, read_mime
from tlink.formats.text import decode
from tlink.runtime.errors import InputError


class Property(IntEnum):
    """The numbers of the properties that are read."""

    CLASS = 0x001A
    SUBJECT = 0x0037
    SUBMIT_TIME = 0x0039
    SENT_FOR_NAME = 0x0042
    TRANSPORT_HEADERS = 0x007D
    SENDER_NAME = 0x0C1A
    SENDER_ADDRESS = 0x0C1F
    CC = 0x0E03
    TO = 0x0E04
    DELIVERY_TIME = 0x0E06
    BODY = 0x1000
    RTF_BODY = 0x1009
    HTML_BODY = 0x1013
    DISPLAY_NAME = 0x3001
    CONTENT = 0x3701
    SHORT_FILE_NAME = 0x3704
    FILE_NAME = 0x3707
    MIME_TYPE = 0x370E
    CONTENT_ID = 0x3712
    INTERNET_CODE_PAGE = 0x3FDE
    CODE_PAGE = 0x3FFD


_UNICODE, _BINARY = 0x001F, 0x0102
_EPOCH = datetime.datetime(1601, 1, 1)
_PREFIX_LENGTH = re.compile(r"(?s)\A\x01.")  # a .pst notes the length of "RE: " before a subject
_CODE_PAGES = {20127: None, 28591: None, 65001: None, 1252: None, 0: None, 50220: "iso2022_jp"}


class MapiValue(NamedTuple):
    """A property's bytes, with the number of their type."""

    kind: int
    content: bytes


@dataclass(slots=True)
class MapiItem:
    """A message or an attachment. An attachment may hold an `embedded` message."""

    properties: dict[int, MapiValue]
    attachments: list["MapiItem"] = field(default_factory=list)
    embedded: "MapiItem | None" = None

    @property
    def message_class(self) -> str:
        return self.text(Property.CLASS)

    def text(self, *numbers: Property) -> str:
        """The first of these properties that is filled."""
        for number in numbers:
            kind, content = self.properties.get(number, (_UNICODE, b""))
            if kind == _UNICODE:
                text = content.decode("utf-16-le", "replace").replace("\0", "")
            else:
                text = decode(content.replace(b"\0", b""), number.name, self._encoding(number))
            if text.strip():
                return text
        return ""

    def number(self, number: Property, size: int = 4) -> int:
        return int.from_bytes(
            self.properties.get(number, MapiValue(0, b"")).content[:size], "little"
        )

    def _encoding(self, number: Property) -> str | None:
        is_html = number is Property.HTML_BODY
        page = self.number(Property.INTERNET_CODE_PAGE if is_html else Property.CODE_PAGE)
        name = f"iso8859_{page - 28590}" if 28591 < page <= 28605 else f"cp{page}"
        with suppress(LookupError):
            return _CODE_PAGES[page] if page in _CODE_PAGES else codecs.lookup(name).name
        return None


def envelope_of(item: MapiItem, name: str) -> Envelope:
    """The header, body and attachments of an Outlook message."""
    envelope = Envelope(make_header(_fields(item)), _body(item, name))
    for number, attached in enumerate(item.attachments, start=1):
        names = (Property.FILE_NAME, Property.SHORT_FILE_NAME, Property.DISPLAY_NAME)
        title = attached.text(*names) or f"attached-{number}"
        kind, content = attached.properties.get(Property.CONTENT, (0, b""))
        media = attached.text(Property.MIME_TYPE).lower()
        if ENCRYPTED.fullmatch(media):
            raise InputError(f"{name}: this e-mail is encrypted or sealed; save it from Outlook")
        if attached.embedded:
            inner = envelope_of(attached.embedded, f"{name}/{title}")
            envelope.attachments.append(Attachment(title, inner))
        elif kind != _BINARY:
            envelope.unread.append(f"the attached item {title} was not read; save it from Outlook")
        elif media == "multipart/signed":  # the whole body is in here, in MIME
            signed = read_mime(content, name)
            envelope.body, envelope.unread = signed.body, envelope.unread + signed.unread
            envelope.attachments += signed.attachments
        else:
            is_inline = Property.CONTENT_ID in attached.properties
            envelope.attach(title, content, media, is_inline=is_inline)
    return envelope


def _fields(item: MapiItem) -> dict[Field, str]:
    """Outlook keeps times in UTC. Only mail from outside still has the sender's own clock."""
    headers = item.text(Property.TRANSPORT_HEADERS)
    headers = re.sub(r"\A\s*Microsoft Mail Internet Headers.*\n", "", headers)
    written = header_fields(message_from_bytes(headers.encode(), policy=policy.default))
    stored = {
        Field.SENDER: item.text(
            Property.SENT_FOR_NAME, Property.SENDER_NAME, Property.SENDER_ADDRESS
        ),
        # Semicolons show that a comma is inside a name.
        Field.TO: (to := item.text(Property.TO)) and f"{to};",
        Field.CC: (cc := item.text(Property.CC)) and f"{cc};",
        Field.SUBJECT: _PREFIX_LENGTH.sub("", item.text(Property.SUBJECT)),
    }
    ticks = item.number(Property.SUBMIT_TIME, 8) or item.number(Property.DELIVERY_TIME, 8)
    if ticks and not written[Field.DATE]:
        with suppress(OverflowError):
            sent = _EPOCH + datetime.timedelta(seconds=ticks // 10_000_000)
            stored[Field.DATE] = f"{sent.isoformat(' ')} UTC"
    return written | {key: value for key, value in stored.items() if value}


def _body(item: MapiItem, name: str) -> str:
    if text := item.text(Property.BODY):
        return plain_body(text)
    if markup := item.text(Property.HTML_BODY):
        return html_body(markup)
    if rich := item.properties.get(Property.RTF_BODY):
        import compressed_rtf

        from tlink.formats.documents.rtf import read_rtf

        return read_rtf(compressed_rtf.decompress(rich.content), name).text
    return ""
