"""Web pages: their article, its structure and its date."""

import subprocess
import sys

import pytest

from tests.fixtures.reading import SAMPLES, blocks, prose, read_one
from tlink.formats.documents.html import visible_text

STORY = (
    "<p>The crane collapsed yesterday and injured two workers at the east dock, the board said.</p>"
    "<p>Inspectors closed the quay and have asked the owner for its maintenance records,"
    " which the harbour board expects to publish with its own findings.</p>"
)


def page(tmp_path, body, head=""):
    markup = f"<html><head>{head}</head><body><article><h1>Crane</h1>{body}</article></body></html>"
    return read_one(tmp_path / "a.html", markup).document


@pytest.mark.parametrize(
    "name",
    ["div-after-html", "utc-and-local-tags", "entry-date", "first-tag-only-year", "byline-spans"],
)
def test_the_day_of_publication(name):
    document = read_one(SAMPLES / f"page-{name}.html").document
    assert str(document.date) == "2024-03-13"
    assert "The crane collapsed yesterday" in document.text


@pytest.mark.parametrize(
    ("head", "body", "date"),
    [
        ('<meta name="date" content="2024-03-14T01:00Z">', "<p>March 13, 2024</p>{}", "2024-03-13"),
        ('<meta name="date" content="2024-03-14T01:00Z">', "<p>March 1, 2024</p>{}", "2024-03-14"),
        ("", '{0}{0}{0}{0}<div class="post-date">13 March 2024</div>', "2024-03-13"),
        ('<link rel="canonical" href="https://a.example/2024/03/13/crane">', "{}", "2024-03-13"),
        ("", '{0}{0}{0}{0}<div class="date-updated">13 March 2024</div>', "None"),
        ("", '{}<div class="comments"><p class="date">13 March 2024</p></div>', "None"),
        ("", '{}<p>It was built on <time datetime="2005-06-01">1 June 2005</time>.</p>', "None"),
        ("", '{}<p class="update">The quay had been built on 1 June 2005 for ships.</p>', "None"),
    ],
)
def test_which_date_is_the_pages_own(tmp_path, head, body, date):
    assert str(page(tmp_path, body.format(STORY), head).date) == date


def test_a_time_tag_stays_in_its_sentence():
    document = read_one(SAMPLES / "page-time-tag-in-sentence.html").document
    assert "The quay was widened on 1 June 2005 for larger ships." in document.text


def test_structure_and_captions_are_kept(tmp_path):
    document = page(
        tmp_path,
        f"""{STORY}<figure><img src="a.png"><figcaption>The crane in 2019</figcaption></figure>
        <h2>2023</h2><ul><li><p>May</p><p>Checked</p><ul><li>Oiled</li></ul></li><li>Sold</li></ul>
        <table><tr><th>Day<th>What<tr><td>4 May 1998<td>Built<sup><a href="#n">[3]</a></sup></table>
        <p>It had stood on 40 m<sup>2</sup> of the old quay since 1998<sup>4</sup> unharmed.</p>
        <div class="related"><p>The mayor resigned on Monday.</p></div>""",
    )
    assert blocks(document, "heading") == [("Crane", 1), ("2023", 2)]
    assert blocks(document, "list-item") == [
        ("May\nChecked\n\nOiled", 1),
        ("Oiled", 2),
        ("Sold", 1),
    ]
    assert blocks(document, "table-row") == [("Day | What", 0), ("4 May 1998 | Built", 0)]
    assert [cell for cell, _ in blocks(document, "table-cell")][2:] == ["4 May 1998", "Built"]
    assert "The crane in 2019" in document.text
    assert document.text.endswith("40 m² of the old quay since 1998 unharmed.")


def test_tags_that_are_never_closed():
    assert read_one(SAMPLES / "page-unclosed-tags.html").document.text.count("The mill") == 400


@pytest.mark.parametrize("opening", ["<div>", "<section><h2>Mill</h2><p>", "<ul><li>", "<b><p>"])
def test_nothing_is_lost_at_any_depth(tmp_path, opening):
    body = "".join(
        f"{opening}Mill {n} closed in 1500 after many years of work." for n in range(600)
    )
    assert prose(page(tmp_path, body)).count("closed in 1500") == 600


def test_what_follows_a_large_inline_picture_is_read(tmp_path):
    picture = f'<img src="data:image/png;base64,{"A" * 11_000_000}">'
    assert "Inspectors closed" in page(tmp_path, picture + STORY).text


def test_a_page_too_large_to_sift_keeps_all_but_its_links(tmp_path, monkeypatch):
    monkeypatch.setattr("tlink.formats.documents.html.MAX_ELEMENTS_TO_SIFT", 3)
    text = page(tmp_path, f'<p><a href="/">Home</a></p>{STORY}').text
    assert "Home" not in text
    assert "Inspectors closed" in text


def test_a_table_that_lays_out_the_page_is_no_table():
    markup = "<table><tr><td><h2>News</h2>It <i>ra</i>ined.<br>We left.<td><p hidden>Ads</table>"
    assert visible_text(markup).startswith("News\n\nIt rained.\nWe left.")


def test_the_reader_loads_in_silence_without_support_for_proxies():
    program = "import sys; sys.modules['socks'] = None; import tlink.formats.documents.html"
    run = subprocess.run([sys.executable, "-c", program], capture_output=True, check=True)
    assert run.stderr == b""
