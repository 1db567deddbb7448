"""Every message is a document with its own date, wherever and however it is quoted."""

import datetime
from email.message import EmailMessage
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.archive.test_files import read
from tlink.archive.inputs import Archive
from tlink.archive.source import ReadingOptions
from tlink.document.model import Block, BlockKind, Message
from tlink.formats.mail.people import read_people
from tlink.formats.mail.thread import split_text

SAMPLES = Path(__file__).parent / "samples"
SENT, QUOTED = datetime.date(2024, 3, 20), datetime.date(2024, 2, 14)
TOP = "From: Ann Reed <ann@example.com>\nDate: Wed, 20 Mar 2024 10:00:00 +0000\n\nThanks.\n\n"
BODY = "The pump failed yesterday."


@pytest.mark.parametrize("path", sorted(SAMPLES.glob("mail-*")), ids=lambda path: path.name)
def test_a_reply_and_what_it_quotes(path):
    reply, quoted = read(path)
    assert (reply.text, reply.date) == ("Re: Pump\n\nThanks, noted.", SENT)
    assert reply.message == Message("Ann Reed", ["Bob Lane"], "Re: Pump", "10:00:00", "+0000")
    assert reply.blocks == [Block(BlockKind.HEADING, 0, 8, 1)]
    assert (quoted.text.removeprefix("Pump\n\n"), quoted.date) == (BODY, QUOTED)
    assert (quoted.message.sender, quoted.message.time[:5]) == ("Bob Lane", "09:20")


@pytest.mark.parametrize(
    "header",
    [
        "Le mer. 14 févr. 2024 à 21:20, Bob Lane <bob@example.com> a écrit\xa0:",
        "Am 14.02.24 um 21:20 schrieb Bob Lane <bob@example.com>:",
        "Am Mi., 14. Feb. 2024 um 21:20 Uhr schrieb Bob Lane <bob@example.com>:",
        "Bob Lane <bob@example.com> schrieb am Mi., 14. Feb. 2024, 21:20:",
        "El mié, 14 de febrero de 2024 a las 21:20, Bob Lane (<bob@example.com>) escribió:",
        "Il giorno mer 14 feb 2024 alle ore 21:20 Bob Lane <bob@example.com> ha scritto:",
        "Op 14 februari 2024 om 21:20 heeft Bob Lane <bob@example.com> het volgende geschreven:",
        "ср, 14 февр. 2024 г. в 21:20, Bob Lane <bob@example.com>:",
        "Bob Lane <bob@example.com> 于2024年2月14日周三 下午9:20写道：",
        "2024-02-14 21:20 GMT+01:00 Bob Lane <bob@example.com>:",
        "On Feb 14, 2024, at 9:20\u202fPM, Bob Lane <bob@example.com> wrote:",
        "On Wed, Feb 14, 2024 at 9:20 PM Bob Lane <\nbob@example.com> wrote:",
        "On Wednesday, February 14th, 2024 at 9:20 PM, Bob Lane wrote:",
        "At 09:20 PM 2/14/2024 -0700, Bob Lane wrote:",
        "In a message dated 2/14/24 9:20:00 PM Pacific Standard Time,\nBob Lane <b@x.org> writes:",
        "* Bob Lane <bob@example.com> [2024-02-14 21:20]:",
        ">>> Bob Lane <bob@example.com> 02/14/24 09:20PM >>>",
        "De : Bob Lane\nEnvoyé : mercredi 14 février 2024 21:20\nÀ : Ann Reed\nObjet : Pump",
        "Lähettäjä: Bob Lane\nLähetetty: 14. helmikuuta 2024 klo 21.20\nAihe: Pump",
        "Kutoka: Bob Lane <b@example.com>\nImetumwa: 14/02/2024 21:20\nKwa: Ann\nMada: Pump",
        "To: Ann Reed\nSubject: Pump\nFrom: Bob Lane\nSent: Wed Feb 14 21:20:00 2024",
        "From: Bob Lane\n\nSent: 14 February 2024 21:20\n\nTo: Ann\n\nSubject: Pump",
        "Begin forwarded message:\n\nFrom: Bob Lane\nSubject: Pump\nDate: 14 Feb 2024 at 21:20 GMT",
        "Bob Lane@ACME\n02/14/2024 09:20 PM\nPlease respond to bob\n\nTo: Ann\ncc:\nSubject: Pump",
        "Bob Lane 02/14/2024 09:20 PM   To: Ann Reed/LON/ACME  cc:   Subject: Pump",
        "     Bob Lane                To:     Ann Reed\n     02/14/2024              cc:\n"
        "     09:20 PM                Subject:     Pump",
    ],
)
def test_a_header_is_known_by_its_shape(tmp_path, header):
    reply, quoted = read(tmp_path / "a.eml", f"{TOP}{header}\n\n{BODY}\n")
    assert (reply.text, quoted.text.removeprefix("Pump\n\n")) == ("Thanks.", BODY)
    assert (quoted.date, quoted.message.time[:5]) == (QUOTED, "21:20")
    assert quoted.message.sender == "Bob Lane"


@pytest.mark.parametrize(
    "text",
    [
        "At 09:20 on 1 May 2024, the pilot said:\n\nMayday.",
        "On 1 May 2024, the judge wrote:\n\n    The motion is denied.",
        "From: Houston\nTo: London\nDate: 5 May 2024 10:30\n\nThe flight left.",
        "TO: All staff\nFROM: Ann Reed\nDATE: 5 May 2024\nSUBJECT: Parking\n\nIt shuts at 10:30.",
        "Received: 5 May 2024\nAccepted: 9 June 2024\n\nA man was admitted.",
        "Date: 5 May 2024 10:30\nLocation: Hall\nSubject: Budget\n\nWe met.",
    ],
)
def test_prose_and_forms_are_not_mail(tmp_path, text):
    (document,) = read(tmp_path / "a.txt", text)
    assert (document.text, document.message) == (text, None)


@pytest.mark.parametrize(
    ("stamps", "days"),
    [
        (["03/04/2024 09:20"], ["2024-03-04"]),  # 3 April would be after the reply
        (["02/03/2024 09:20"], ["2024-03-02"]),  # the recent reading
        (["Thu 01/02/2024 09:20"], ["2024-02-01"]),
        (["01.02.2024 09:20"], ["2024-02-01"]),
        (["01/02/2023 09:20", "13/01/2023 09:20"], ["2023-02-01", "2023-01-13"]),
        (["01/02/2023 09:20"], ["None"]),
    ],
)
def test_a_date_with_two_readings(tmp_path, stamps, days):
    quotes = "".join(f"From: Bo\nSent: {stamp}\nSubject: Pump\n\n{BODY}\n\n" for stamp in stamps)
    (tmp_path / "a.eml").write_text(TOP + quotes)
    _, *quoted = Archive([tmp_path / "a.eml"], ReadingOptions())
    assert [str(source.document.date) for source in quoted] == days
    assert bool(quoted[0].date_warnings) == (days == ["None"])


def test_interleaved_answers_go_to_their_writers(tmp_path):
    thread = (
        "On 2 Mar 2024, Bo wrote:\n> On 1 Mar 2024, Cy wrote:\n>> Cy one.\n> Bo one.\n\nAnn one.\n"
        "\n>> Cy two.\n> Bo two, in a line that is so long that a mail program has wrapped it\n"
        "again.\n> Bo three.\n\nAnn two."
    )
    ann, bo, cy = read(tmp_path / "a.eml", TOP + thread)
    assert ann.text == "Thanks.\n\nAnn one.\n\nAnn two."
    assert (bo.text[:7], bo.text[-19:], bo.date.day) == ("Bo one.", "it\nagain.\nBo three.", 2)
    assert (cy.text, cy.date.day) == ("Cy one.\n\nCy two.", 1)


def test_a_quotation_with_no_header_is_a_block(tmp_path):
    (mail,) = read(tmp_path / "a.eml", f"{TOP}> {BODY}\n\nI know.")
    (block,) = mail.blocks
    assert (block.kind, mail.text[block.start : block.end]) == (BlockKind.QUOTED_MESSAGE, BODY)


def test_a_report_goes_on_after_an_indented_message(tmp_path):
    header = "    From: Bo\n    Sent: 14 February 2024 09:20\n    Subject: Pump\n"
    report, quoted = read(tmp_path / "a.txt", f"He wrote:\n\n{header}\n    {BODY}\n\nWe disagree.")
    assert (report.text, report.message) == ("He wrote:\n\nWe disagree.", None)
    assert (quoted.text, quoted.date) == (f"Pump\n\n{BODY}", QUOTED)


@pytest.mark.parametrize(
    ("field", "people"),
    [
        ("Reed, Ann; Lane, Bob J.", ["Ann Reed", "Bob J. Lane"]),
        ('"Reed, Ann" <a@example.org>, b@example.org', ["Ann Reed", "b@example.org"]),
        ("Ann Reed/LON/ACME@ACME, Bo Li@ACME", ["Ann Reed", "Bo Li"]),
        ("a@example.org (Ann Reed), Al Roe (E-mail)", ["Ann Reed", "Al Roe"]),
        ("\"'a@example.org'\" <a@example.org>", ["a@example.org"]),
    ],
)
def test_people_go_by_their_names(field, people):
    assert read_people(field) == people


@pytest.mark.parametrize(
    ("name", "attachment", "words"),
    [
        ("attachment-in-alternative.eml", "note.txt", "The dam opened in 1994."),
        ("attachment-in-signed.eml", "note.txt", "The dam opened in 1994."),
        ("attachment-is-whole-message.eml", "fax.pdf", "The patient was admitted today."),
    ],
)
def test_an_attachment_at_any_depth(name, attachment, words):
    mail, attached = read(SAMPLES / name)
    assert mail.text.count("The report came yesterday.") <= 1
    assert attached.id.endswith(f"{name}/{attachment}")
    assert words in attached.text


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("body-only-in-html.eml", "mill closed in 1990"),
        ("body-windows-874.eml", "The plant closed yesterday."),
        ("body-flowed.eml", "on 3 September 2021 after"),
        ("body-reply-under-quote.eml", "Thanks.\n\nI repaired it yesterday."),
    ],
)
def test_a_body(name, words):
    mail = read(SAMPLES / name)[0]
    assert words in mail.text
    assert str(mail.date) == "2024-03-13"


def test_an_encrypted_body_is_reported():
    (failure,) = read(SAMPLES / "body-encrypted.eml")
    assert "encrypted" in failure.reason


def test_a_picture_in_the_body_is_named(tmp_path):
    message = EmailMessage()
    message["From"] = "ann@example.com"
    message.set_content("See the map.")
    message.add_related(b"GIF", "image", "gif", filename="map.gif", disposition="inline")
    (tmp_path / "a.eml").write_bytes(message.as_bytes())
    (source,) = Archive([tmp_path / "a.eml"])
    assert "the picture map.gif was not read" in source.unread[0]


PIECES = ["", ">", "> ", ">>> ", "  ", "From: Bo", "To: Al", "Subject: x", "cc:", "Sent: ", ">>>"]
PIECES += ["On ", "2/14/2024 09:20", " wrote:", "-----", "b@x.org", " " * 20 + "To:  "]


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.lists(st.lists(st.sampled_from(PIECES), max_size=4).map("".join), max_size=12))
def test_the_first_and_last_words_survive_any_headers(lines):
    extracts = split_text("First.\n\n" + "\n".join(lines) + "\n\nLast.")
    assert extracts[0].text.startswith("First.")
    assert sum(extract.text.count("Last.") for extract in extracts) == 1
    assert all(block.end <= len(each.text) for each in extracts for block in each.blocks)


@pytest.mark.parametrize("name", ["a.txt", "a.eml", "a.mbox"])
def test_old_macs_line_ends(tmp_path, name):
    separator = "From - Wed Mar 20 10:00:00 2024\n" * (name == "a.mbox")
    text = separator + (SAMPLES / "mail-saved-as-text.txt").read_text("utf-8")
    reply, quoted = read(tmp_path / name, text.replace("\n", "\r"))
    assert (reply.text, reply.date, quoted.date) == ("Re: Pump\n\nThanks, noted.", SENT, QUOTED)


def test_a_quotation_that_runs_on_after_its_attribution(tmp_path):
    quote = "On Feb 14, 2024 9:20 AM, Bob <b@example.com> wrote:Ann,\n> It failed.\n\nI know."
    reply, quoted = read(tmp_path / "a.eml", TOP + quote)
    assert reply.text == "Thanks.\n\nI know."
    assert (quoted.text.split(), quoted.date) == (["Ann,", "It", "failed."], QUOTED)
