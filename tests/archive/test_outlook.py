"""Outlook's formats: real files where the corpora are at hand, and their properties otherwise."""

import compressed_rtf
import pytest

from tests.archive.test_files import read
from tlink.archive.inputs import Archive
from tlink.document.model import Message
from tlink.formats.mail.mapi import MapiItem, MapiValue, Property, envelope_of

NOON_ON_13_MARCH_2024 = (1_710_331_200 + 11_644_473_600) * 10**7


def item(**values):
    def stored(value):
        if isinstance(value, str):
            return MapiValue(0x1F, value.encode("utf-16-le"))
        return MapiValue(0x102, value if isinstance(value, bytes) else value.to_bytes(8, "little"))

    return MapiItem({Property[name.upper()]: stored(value) for name, value in values.items()})


def test_a_message_that_never_left_outlook_has_its_time_in_utc():
    people = {"sender_name": "Reed, Ann", "to": "Lane, Bob", "subject": "\x01\x05RE: Pump"}
    header = envelope_of(item(**people, submit_time=NOON_ON_13_MARCH_2024), "a").header
    assert header.message == Message("Ann Reed", ["Bob Lane"], "RE: Pump", "12:00:00", "UTC")


def test_the_senders_own_clock_comes_first():
    headers = "Microsoft Mail Internet Headers Version 2.0\r\nDate: 13 Mar 2024 04:00 -0800\r\n"
    stored = item(transport_headers=headers, submit_time=NOON_ON_13_MARCH_2024)
    message = envelope_of(stored, "a").header.message
    assert (message.time, message.zone) == ("04:00", "-0800")


@pytest.mark.parametrize(
    "body",
    [
        {"body": "Цех shut."},
        {"body": "Цех shut.".encode("cp1251"), "code_page": 1251},
        {"html_body": "<p>Цех <b>shut</b>.</p>".encode()},
        {"rtf_body": compressed_rtf.compress(b"{\\rtf1\\ansicpg1251 \\'d6\\'e5\\'f5 shut.}")},
    ],
)
def test_each_kind_of_body(body):
    assert envelope_of(item(**body), "a").body.strip() == "Цех shut."


def test_attachments_are_given_or_named():
    stored, forwarded = item(), item(display_name="Pump")
    forwarded.embedded = item(body="It failed.")
    stored.attachments = [item(file_name="a.txt", content=b"A."), forwarded, item(file_name="link")]
    envelope = envelope_of(stored, "a")
    file, message = envelope.attachments
    assert (file.name, file.content, message.content.body) == ("a.txt", b"A.", "It failed.")
    assert "link was not read" in envelope.unread[0]


@pytest.mark.parametrize("name", ["a.msg", "a.pst"])
@pytest.mark.parametrize(
    "content", [b"", b"!BDN" + bytes(600), b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1"]
)
def test_a_damaged_file_is_named(tmp_path, name, content):
    (failure,) = read(tmp_path / name, content)
    assert name in failure.reason


def test_real_messages(corpora):
    message, attached = read(corpora / "office" / "fake-email-attachment.msg")
    assert (str(message.date), message.message.zone) == ("2022-12-23", "-0600")
    assert attached.text == "Hey this is a fake attachment!"
    assert "encrypted" in read(corpora / "office" / "fake-encrypted.msg")[0].reason


def test_a_real_store(corpora):
    archive = Archive([corpora / "office" / "dist-list.pst"])
    source = next(iter(list(archive)))
    assert source.document.id.endswith("/Calendar#1")
    assert source.document.text == "Test appointment\n\nThis is a complete test"
    assert any("IPM.Contact" in line for line in archive.remarks.unread)
    assert "no documents" in read(corpora / "office" / "empty.pst")[0].reason
