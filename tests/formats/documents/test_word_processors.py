"""Word, OpenDocument and RTF files read as their programs show them."""

import datetime
import zipfile
from io import BytesIO

import docx
import pytest
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from tests.fixtures.reading import SAMPLES, blocks, read_one, refusal
from tlink.formats.documents.docx import read_docx
from tlink.formats.documents.rtf import read_rtf
from tlink.runtime.errors import InputError

DAY = datetime.date(2024, 3, 13)
TEXT = (
    "Café\n\nIt sank in 1987 off Łódź.\n\nRaised\n\nDried\n\n1999 | It burned.\nTwice.\n\nA note."
)


def word_file():
    def run(text, properties=""):
        return f'<w:r><w:rPr>{properties}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'

    word = docx.Document()
    word.sections[0].header.paragraphs[0].text = "Harbour Trust\t13 March 2024"
    word.add_heading("Café", 2)
    mark = run("4", '<w:vertAlign w:val="superscript"/>')
    for content in (
        f"<w:pPr><w:rPr><w:del/></w:rPr></w:pPr>{run('It sank ')}{run('Draft', '<w:vanish/>')}",
        f"<w:del><w:r><w:tab/></w:r></w:del><w:ins>{run('in 1987')}</w:ins>{mark}"
        f"{run(' off Łódź.')}",
    ):
        word.element.body.sectPr.addprevious(parse_xml(f"<w:p {nsdecls('w')}>{content}</w:p>"))
    word.add_paragraph("Raised", "List Bullet")
    word.add_paragraph("Dried", "List Bullet 2")
    year, what = word.add_table(1, 2).rows[0].cells
    year.text, what.text = "1999", "It burned."
    what.add_paragraph("Twice.")
    notes = f"<w:footnotes {nsdecls('w')}><w:footnote><w:p>{run('A note.')}</w:p></w:footnote>"
    part = Part(PackURI("/word/footnotes.xml"), "text/xml", f"{notes}</w:footnotes>".encode())
    word.part.relate_to(part, RELATIONSHIP_TYPE.FOOTNOTES)
    return saved(word)


def saved(word):
    word.save(file := BytesIO())
    return file.getvalue()


def open_document(**more):
    names = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "text", "table", "style")
    )
    content = f"""<office:document-content {names}><office:automatic-styles>
    <style:style style:name="T"><style:text-properties style:text-position="super 58%"/>
    </style:style></office:automatic-styles><office:body><office:text>
    <text:tracked-changes><text:p>in 1978</text:p></text:tracked-changes>
    <text:h text:outline-level="2">Café</text:h>
    <text:p>It sank<text:s/>in 1987<text:span text:style-name="T">4</text:span> off Łódź.<text:note>
    <text:note-citation>1</text:note-citation><text:note-body><text:p>A note.</text:p>
    </text:note-body></text:note></text:p>
    <text:list><text:list-item><text:p>Raised</text:p><text:list><text:list-item>
    <text:p>Dried</text:p></text:list-item></text:list></text:list-item></text:list>
    <table:table><table:table-row><table:table-cell><text:p>1999</text:p></table:table-cell>
    <table:table-cell><text:p>It burned.</text:p><text:p>Twice.</text:p></table:table-cell>
    </table:table-row></table:table></office:text></office:body></office:document-content>"""
    styles = f"<a {names}><style:header><text:p>13 March 2024</text:p></style:header></a>"
    with zipfile.ZipFile(file := BytesIO(), "w") as archive:
        for name, part in {"content.xml": content, "styles.xml": styles, **more}.items():
            archive.writestr(name, part)
    return file.getvalue()


def rich_text():
    return rb"""{\rtf1\ansi\ansicpg1252{\fonttbl{\f0 Arial;}{\f1\fcharset238 Arial CE;}}
{\stylesheet{\s2\outlinelevel1 heading 2;}}{\*\generator Writer;}{\header\pard 13 March 2024\par}
\pard\s2\outlinelevel1 Caf\'e9\par
\pard It sank {\deleted in 1978}{\v Draft}in 1987{\super 4} off {\f1\'a3}\'f3d\u378?.{\super\chftn
{\*\footnote\pard\plain A note.}}\par
{\listtext\'b7\tab}\pard\ls1 Raised\par{\listtext o\tab}\pard\ls1\ilvl1
{\field{\*\fldinst HYPERLINK "https://a.example/2020"}{\fldrslt Dried}}\par
\trowd\cellx1\cellx2\pard\intbl 1999\cell It burned.\par Twice.\cell\row}"""


@pytest.mark.parametrize(
    ("name", "make"),
    [("a.docx", word_file), ("a.odt", open_document), ("a.rtf", rich_text), ("a", rich_text)],
)
def test_each_format_gives_the_same_document(tmp_path, name, make):
    document = read_one(tmp_path / name, make()).document
    assert (document.text, document.date) == (TEXT, DAY)
    assert blocks(document, "heading") == [("Café", 2)]
    assert blocks(document, "list-item") == [("Raised\n\nDried", 1), ("Dried", 2)]
    assert blocks(document, "table-cell") == [("1999", 0), ("It burned.\nTwice.", 0)]


def test_strict_open_xml():
    assert read_one(SAMPLES / "word-strict.docx").document.text == "The quay opened on 4 May 1998."


@pytest.mark.parametrize("created", [None, datetime.datetime(2024, 3, 13, 9)])
def test_a_creation_date_counts_unless_it_is_a_templates(tmp_path, created):
    word = docx.Document()
    word.add_paragraph("It opened yesterday.")
    if created:
        word.core_properties.created = created
    assert read_one(tmp_path / "a.docx", saved(word)).document.date == (created and DAY)


def test_pictures_and_comments_are_named(tmp_path, monkeypatch):
    monkeypatch.setattr("tlink.formats.documents.ocr.is_installed", lambda: False)
    Image.new("L", (8, 8)).save(tmp_path / "scan.png")
    word = docx.Document()
    word.add_picture(str(tmp_path / "scan.png"))
    assert "only pictures, so add OCR" in refusal(tmp_path / "a.docx", saved(word))
    word.add_comment(word.add_paragraph("It opened.").runs, "When?")
    assert read_docx(saved(word), "a.docx").unread == [
        "1 of its 1 pictures went unread",
        "its comments were not read",
    ]


def test_a_word_document_cannot_fill_the_memory(tmp_path, monkeypatch):
    monkeypatch.setattr("tlink.formats.documents.docx.MAX_UNPACKED_BYTES", 1 << 20)
    with zipfile.ZipFile(tmp_path / "a.docx", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("word/document.xml", bytes(2 << 20))
    assert "limit of 1 MB" in refusal(tmp_path / "a.docx")


def test_a_locked_open_document_says_so(tmp_path):
    locked = open_document(**{"META-INF/manifest.xml": "<a><encryption-data/></a>"})
    assert "needs a password" in refusal(tmp_path / "a.odt", locked)


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_rich_text_with_accents_that_are_not_escaped(encoding):
    assert read_rtf("{\\rtf1 The café didn’t.}".encode(encoding), "a").text == "The café didn’t."


def test_rich_text_that_is_cut_short_or_too_deep(tmp_path):
    assert read_rtf(rich_text()[:-30], "a.rtf").unread == ["it breaks off before its end"]
    assert "deeper than the limit" in refusal(tmp_path / "a.rtf", b"{\\rtf1" + b"{" * 2000)


CONTROLS = (
    rb"{ } \* \par \cell \row \intbl \u-10179 \uc0 \bin9 \pict \footnote \'e9 \ansicpg9 a \ls1"
)


@given(st.lists(st.sampled_from(CONTROLS.split()), max_size=25).map(b" ".join))
def test_any_rich_text_is_read_or_refused(body):
    try:
        extract = read_rtf(b"{\\rtf1 " + body, "a.rtf")
    except InputError as error:
        assert "only pictures" in str(error)
    else:
        assert "\\" not in extract.text.encode().decode()
        assert all(0 <= block.start < block.end <= len(extract.text) for block in extract.blocks)
