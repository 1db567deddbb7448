"""Each kind of file, read as a user would have saved it."""

import datetime
from email.message import EmailMessage

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tlink import api
from tlink.archive.inputs import Archive
from tlink.archive.source import ReadingOptions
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
    items = Archive([path], ReadingOptions(**options))
    return [item if isinstance(item, Failure) else item.document for item in items]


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
    assert quoted.text.removeprefix("Bridge\n\n") == "It shut yesterday."
    assert quoted.date == datetime.date(2024, 3, 1)


def test_an_html_mail_and_its_attachments(tmp_path):
    message = mail("<style>p {}</style><p>It <b>opened</b>\n today.</p><p>Thanks</p>", "html")
    message.add_attachment("It shut.", filename="note 2020-01-02.txt")
    message.add_attachment(
        b"GIF", "image", "gif", filename="logo.gif", cid="<logo>", disposition="inline"
    )
    message.add_attachment(b"PK", "application", "zip", filename="plans.zip")
    body, note, refused = read(tmp_path / "a.eml", message.as_bytes())
    assert body.text == "Café\n\nIt opened today.\n\nThanks"
    assert (note.text, str(note.date)) == ("It shut.\n", "2020-01-02")
    assert "a.eml/plans.zip: not a readable zip" in refused.reason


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
    assert "`date_order`" in ambiguous.reason
    assert good.date == DAY


def test_a_workbook_with_columns_of_its_own(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Notes", "Day", "Event"])
    book.active.append(["It opened.", DAY, "Opening"])
    book.save(tmp_path / "a.xlsx")
    assert "`text_column`" in read(tmp_path / "a.xlsx")[0].reason
    (document,) = read(tmp_path / "a.xlsx", text_column="notes", date_column="day")
    assert (document.text, document.date) == ("It opened.", DAY)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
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
    content = "Subject: Bridge\nDate: Wed, 31 Feb 2024 09:00:00 +0000\n\nIt opened."
    (document,) = read(tmp_path / "a.eml", content)
    assert (document.text, document.date) == ("Bridge\n\nIt opened.", None)


def test_a_damaged_json_line_fails_alone(tmp_path):
    content = b'{"text": "caf\xc3\xa9"}\r\n\n{oops\n{"text": "caf\xc3"}\n{"text": "b"}'
    first, bad, cut_off, last = read(tmp_path / "a.jsonl", content)
    assert (first.text, last.text, last.id) == ("café", "b", f"{tmp_path}/a.jsonl#5")
    assert "a.jsonl, line 3: this is not JSON" in bad.reason
    assert cut_off.text.startswith("caf")


def test_json_keys_are_named_as_columns_are(tmp_path):
    content = '{"Body": "One.", "day": "2024-03-13"}\n{"text": "Two."}'
    documents = read(tmp_path / "a.jsonl", content, text_column="body", date_column="Day")
    assert [(d.text, d.date) for d in documents] == [("One.", DAY), ("Two.", None)]


@pytest.mark.parametrize(
    ("content", "options"),
    [
        ("ID\tText\tDate\r\n1\tIt shut.\t13/03/2024\r\n".encode("utf-16"), {}),
        ("Notes,Date\nIt shut.,2024-03-13\n", {"text_column": "notes"}),
        ('[{"text": "It shut.", "date": "2024-03-13"}]', {}),
    ],
)
def test_records_are_known_by_their_opening(tmp_path, content, options):
    assert [(d.text, d.date) for d in read(tmp_path / "a", content, **options)] == [
        ("It shut.", DAY)
    ]


def test_markup_is_not_taken_for_text(tmp_path):
    content = "<TimeML>It shut.</TimeML>"
    assert "not a supported kind" in read(tmp_path / "a", content)[0].reason


def test_commands_tell_of_a_date_column_that_was_not_used(tmp_path):
    (path := tmp_path / "a.csv").write_text("text,Date filed,candidate\nOne.,2024-03-13\nTwo.\n")
    with pytest.warns(api.TlinkWarning) as warnings:
        assert len(api.parse(path)) == 2
    warning = str(warnings.pop(api.TlinkWarning).message)
    assert "'Date filed' was not used" in warning


@pytest.mark.parametrize("space", [" ", "\xa0"])
def test_an_answer_below_a_quotation_keeps_its_own_date(tmp_path, space):
    body = "On Fri, 1 Mar 2024, Roads wrote:\n> It shut\n> yesterday.\n\nIt opened\ntoday.\n> When?"
    own, quoted = read(tmp_path / "a.eml", mail(body.replace("On ", f"On{space}")).as_bytes())
    assert (own.text, own.date) == ("Café\n\nIt opened\ntoday.", DAY)
    assert (quoted.text.split(), quoted.date.day) == (["It", "shut", "yesterday.", "When?"], 1)


def test_the_text_after_a_picture_in_a_mail_is_read(tmp_path):
    message = mail("One.")
    message.add_attachment(b"GIF", "image", "gif", filename="map.gif", disposition="inline")
    message.add_attachment("Two.", disposition="inline")
    (document,) = read(tmp_path / "a.eml", message.as_bytes())
    assert document.text.split() == ["Café", "One.", "Two."]


@pytest.mark.parametrize("header", ["Date: 13 March 2024", "Sent: March 13, 2024 9:00 AM"])
def test_a_mail_that_was_typed_or_mislabelled(tmp_path, header):
    content = f"{header}\nContent-Type: text/plain; charset=iso-8859-1\n\nIt didn’t."
    (document,) = read(tmp_path / "a.eml", content.encode("cp1252"))
    assert (document.text, document.date) == ("It didn’t.", DAY)


def test_a_sentence_that_opens_with_from_does_not_split_a_mailbox(tmp_path):
    box = "From - Wed Mar 13 09:00:00 2024\nSubject: A\n\nFrom Monday at 10:30 it shuts.\n"
    assert [d.text for d in read(tmp_path / "a.mbox", box)] == [
        "A\n\nFrom Monday at 10:30 it shuts."
    ]


def test_a_manifest_finds_a_name_that_macos_decomposed(tmp_path):
    (tmp_path / "cafe\u0301.txt").write_text("It shut.")
    (tmp_path / "manifest.csv").write_text("file,date\ncafé.txt,2024-03-13\n", "utf-8")
    assert [document.date for document in read(tmp_path)] == [DAY]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.doc", f"{{\\rtf1 {STORY}}}"),
        ("a.doc", f"<html><p>{STORY}</p></html>"),
        ("a.txt", STORY.replace("bridge ", "bridge\0") + "\0" * 40),
    ],
)
def test_a_wrong_name_or_a_few_nuls_do_no_harm(tmp_path, name, content):
    assert [document.text.strip() for document in read(tmp_path / name, content)] == [STORY]


def test_an_empty_text_file_is_named(tlink, tmp_path):
    (tmp_path / "a.txt").write_text("\n")
    assert "a.txt: the file is empty" in tlink("annotate", tmp_path).stderr
