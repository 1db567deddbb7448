"""Each kind of file, read as a user would have saved it."""

import datetime
import zipfile
from email.message import EmailMessage

import docx
import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tlink.archive.inputs import Archive, read_documents
from tlink.archive.source import Reading
from tlink.document import Failure

DAY = datetime.date(2024, 3, 13)
STORY = (
    "The café by the harbour bridge reopened yesterday, five months after a flood had damaged"
    " the piers and closed the road to all traffic."
)
PAGE = f"""<!doctype html><html><head><title>Bridge | The Daily</title>{{head}}</head><body>
<nav><a href="/">Home</a> <time datetime="2025-01-01">Today</time></nav>
<article><h1>Bridge reopens</h1>{{byline}}<p>{STORY}</p>
<p>The first buses crossed at dawn on <time datetime="2024-03-12">Tuesday</time>.</p></article>
<aside><p>Most read: The mayor resigned on Monday after a long and very public quarrel.</p></aside>
<div id="comments"><p>I crossed it in 1990, and it was much better then than it is now.</p></div>
<footer>Copyright 2025. Updated 2025-01-01.</footer><script>var a = "tracked";</script>
</body></html>"""


def read(path, content=None, **options):
    if content is not None:
        path.write_bytes(content.encode() if isinstance(content, str) else content)
    return list(read_documents([path], Reading(**options)))


@pytest.mark.parametrize(
    ("head", "byline", "date"),
    [
        ('<meta property="article:published_time" content="2024-03-13T23:30:00-08:00">', "", DAY),
        ('<meta name="DC.date" content="13 March 2024">', "", DAY),
        ('<script type="application/ld+json">{"datePublished": "2024-03-13"}</script>', "", DAY),
        ("", '<p>By staff, <time datetime="2024-03-13">today</time></p>', DAY),
        ("", "<p>Published March 13, 2024</p>", DAY),
        ('<meta property="article:modified_time" content="2024-05-01">', "", None),
    ],
)
def test_a_web_page_gives_its_article_and_publication_date(tmp_path, head, byline, date):
    (document,) = read(tmp_path / "a.html", PAGE.format(head=head, byline=byline).encode("cp1252"))
    assert STORY in document.text
    assert not any(word in document.text for word in ("Home", "mayor", "1990", "Copyr", "tracked"))
    assert document.date == date


def test_a_pdf_keeps_its_pages_and_loses_their_margins(tmp_path, make_pdf):
    path = make_pdf(
        tmp_path / "a.pdf",
        ["Annual report", "The flood dam-", "aged the piers, and the bridge", "Page 1 of 3"],
        [],
        ["Annual report", "closed in 2023.", "Page 3 of 3"],
    )
    (source,) = Archive([path])
    text = source.document.text
    assert " ".join(text.split()).endswith(
        "flood damaged the piers, and the bridge closed in 2023."
    )
    assert text[source.pages[2] :] == "closed in 2023.\n"
    assert source.warnings == [f"{path}: scanned pages were not read: 2"]


def test_a_scan_is_reported(tmp_path, make_pdf):
    (failure,) = read(make_pdf(tmp_path / "scan.pdf", [], ["2"]))
    assert "scan.pdf" in failure.reason
    assert "OCR" in failure.reason


@pytest.mark.parametrize("created", [None, datetime.datetime(2024, 3, 13, 9)])
def test_a_word_document(tmp_path, created):
    word = docx.Document()
    word.add_heading("Bridge")
    word.add_paragraph("It opened ").add_run("yesterday.")
    word.add_table(1, 1).cell(0, 0).text = "It shut in 2023."
    if created:
        word.core_properties.created = created
    word.save(tmp_path / "a.docx")
    (document,) = read(tmp_path / "a.docx")
    assert document.text == "Bridge\n\nIt opened yesterday.\n\nIt shut in 2023."
    assert document.date == (created and DAY)


def test_a_word_document_cannot_fill_the_memory(tmp_path, monkeypatch):
    monkeypatch.setattr("tlink.formats.docx.MAX_UNPACKED_BYTES", 1 << 20)
    with zipfile.ZipFile(tmp_path / "a.docx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("word/document.xml", bytes(2 << 20))
    assert "limit of 1 MB" in read(tmp_path / "a.docx")[0].reason


def mail(body, subtype="plain"):
    message = EmailMessage()
    message["From"], message["Subject"] = "works@example.org", "Café"
    message["Date"] = "Wed, 13 Mar 2024 23:30:00 -0800"
    message.set_content(body, subtype=subtype)
    return message


@pytest.mark.parametrize(
    "quote",
    [
        "On Fri, 1 Mar 2024 at 09:00, Roads <roads@example.org>\nwrote:\n> It shut yesterday.",
        "-----Original Message-----\nFrom: Roads\nSent: Friday, March 1, 2024 9:00 AM\nTo: Works\n"
        "Subject: Bridge\n\nIt shut yesterday.",
    ],
)
def test_a_quoted_message_has_its_own_date(tmp_path, quote):
    own, quoted = read(tmp_path / "a.eml", mail(f"It opened today.\n\n{quote}").as_bytes())
    assert (own.text, own.date) == ("Café\n\nIt opened today.", DAY)
    assert (quoted.text, quoted.date) == ("It shut yesterday.", datetime.date(2024, 3, 1))


def test_an_html_mail_and_its_attachments(tmp_path):
    message = mail("<style>p {}</style><p>It <b>opened</b>\n today.</p><p>Thanks</p>", "html")
    message.add_attachment("It shut.", filename="note 2020-01-02.txt")
    message.add_attachment(b"GIF", "image", "gif", filename="logo.gif")
    message.add_attachment(b"PK", "application", "zip", filename="plans.zip")
    body, note, refused = read(tmp_path / "a.eml", message.as_bytes())
    assert body.text == "Café\n\nIt opened today.\n\nThanks"
    assert (note.text, str(note.date)) == ("It shut.\n", "2020-01-02")
    assert "a.eml/plans.zip: not a supported" in refused.reason


def test_a_mailbox(tmp_path):
    separator = b"From works@example.org Wed Mar 13 09:00:00 2024\n"
    box = b"\n".join(separator + mail(body).as_bytes() for body in ("One.", "From here, two."))
    assert [d.text[6:] for d in read(tmp_path / "Inbox", box)] == ["One.", "From here, two."]


def test_a_table_learns_the_order_of_its_dates(tmp_path):
    table = 'Clippings\n\nID;Body;Published\na;"One;\ntwo";01/02/2024\nb;;13/03/2024\n;Three;n/a\n'
    assert [(d.id[-2:], d.text, d.date) for d in read(tmp_path / "a.csv", table)] == [
        ("a", "One;\ntwo", datetime.date(2024, 2, 1)),
        ("b", "", DAY),
        ("#6", "Three", None),
    ]


def test_a_bad_row_fails_alone(tmp_path):
    ambiguous, good = read(tmp_path / "a.csv", "text,date\nOne,01/02/2024\nTwo,45364\n")
    assert "a.csv, row 2" in ambiguous.reason
    assert "--date-order" in ambiguous.reason
    assert good.date == DAY


def test_a_workbook_with_columns_of_its_own(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Notes", "Day"])
    book.active.append(["It opened.", DAY])
    book.save(tmp_path / "a.xlsx")
    assert "--text-column" in read(tmp_path / "a.xlsx")[0].reason
    (document,) = read(tmp_path / "a.xlsx", text_column="notes", date_column="day")
    assert (document.text, document.date) == ("It opened.", DAY)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    ("name", "content"),
    [("a.txt", "Café."), ("a.jsonl", '{"text": "Café."}\r\n'), ("a.json", '[{"text":\n"Café."}]')],
)
def test_encodings(tmp_path, name, content, encoding):
    assert [d.text for d in read(tmp_path / name, content.encode(encoding))] == ["Café."]


def test_a_folder_is_read_once_without_its_litter(tmp_path):
    (tmp_path / "b" / "page_files").mkdir(parents=True)
    for name in ("a.txt", ".DS_Store", "~$lock.docx", "b/c.doc", "b/page_files/x.js", "b/page.htm"):
        (tmp_path / name).write_text(f"<p>{STORY}</p>")
    (tmp_path / "b" / "up").symlink_to(tmp_path)
    results = [(r.id.removeprefix(f"{tmp_path}/"), isinstance(r, Failure)) for r in read(tmp_path)]
    assert results == [("a.txt", False), ("b/c.doc", True), ("b/page.htm", False)]


def test_an_empty_folder_is_not_an_empty_result(tmp_path):
    assert "no documents" in read(tmp_path)[0].reason


def test_ids_are_unique(tmp_path):
    documents = read(tmp_path / "a.jsonl", '{"id": "x", "text": ""}\n' * 2)
    assert [document.id for document in documents] == ["x", "x~2"]


@pytest.mark.parametrize("suffix", ["txt", "html", "pdf", "docx", "eml", "csv", "xlsx", "json"])
@given(st.sampled_from([b"", b"%PDF-1.7", b"PK\3\4", b"From: ", b"<html>", b"text\n"]), st.binary())
def test_damage_is_a_failure_that_names_the_file(tmp_path_factory, suffix, opening, rest):
    path = tmp_path_factory.getbasetemp() / f"damaged.{suffix}"
    results = read(path, opening + rest)
    assert results
    assert all(path.name in result.reason for result in results if isinstance(result, Failure))


def test_a_mail_with_an_impossible_date_is_undated(tmp_path):
    content = f"Subject: Bridge\nDate: Wed, 13 Mar 2024 09:00:00 +{'9' * 40}\n\nIt opened."
    (document,) = read(tmp_path / "a.eml", content)
    assert (document.text, document.date) == ("Bridge\n\nIt opened.", None)
