"""The timeline page, saved and served, in Chromium and Firefox."""

import csv
import re

import docx
import pytest
from selenium.webdriver import ActionChains, Keys

from tests.fixtures.review import LEASE, lease, marked_up, news, timeline_of
from tests.review.browsing import Page
from tlink import api
from tlink.protocols.chronology import Conflict, ConflictKind, Side
from tlink.views.page.render import render_page

MARKUP = "🎉 </script><img src=x onerror=alert(1)> <!-- "
FOLDER = "/home/alice/Ali v Rice"


def collection():
    people = marked_up(
        f"{FOLDER}/<b>people.txt",
        f"{MARKUP}Søren O’Neil *met* Ali in [May 2012|2012-05].",
        "=Alice *priced* the quality in [2012|2012].",
        "Ali *left* in [June 2012|2012-06].",
        *["Nothing of note was said that day.\n"] * 700,
        "Zanzibar is far.",
    )
    people.statements[0].who = ["Søren O’Neil", "Ali Khan"]
    people.statements[2].confidence = 0.3
    ward = marked_up(
        f"{FOLDER}/ward.txt",
        "A rash *spread* on [day 3|XXXX-XX-XX|+P3D].",
        "He *recovered* on [day 9|XXXX-XX-XX|+P9D].",
    )
    log = marked_up(
        f"{FOLDER}/log.txt",
        "The alarm *rang* at [09:14|2019-01-07T09:14].",
        "Power *failed* at [11:40|2019-01-07T11:40].",
    )
    return [lease(f"{FOLDER}/lease.txt"), news(f"{FOLDER}/news.txt"), people, ward, log]


@pytest.fixture(scope="module")
def saved():
    timeline = timeline_of(*collection())
    timeline.left_out = [f"{FOLDER}/scan.pdf: no <i>text</i>"]
    closed, marched = (e for e in timeline.entries if e.mentions[0].event in ("marched", "closed"))
    closed.mentions += marched.mentions
    sides = [Side(each.label, [each.id]) for each in closed.mentions]
    closed.conflict = Conflict(ConflictKind.DATE, sides)
    timeline.entries.remove(marched)
    return render_page(timeline)


@pytest.fixture(scope="module")
def long():
    days = [f"2006-{month:02}-{day:02}" for month in (10, 11, 12) for day in range(1, 31)]
    sentences = [f"Ship{n} *sailed* on [{day}|{day}]." for n, day in enumerate(days * 3)]
    wide = marked_up("b", "Trade *grew* in [2006|2006].")
    return render_page(timeline_of(marked_up("a", *sentences), wide, top=1000))


@pytest.fixture(params=["chromium", "firefox"])
def either(request, tmp_path):
    return Page(request.getfixturevalue(request.param), tmp_path)


def test_reading_searching_and_going_back(either, saved):
    page = either
    page.show(saved)
    assert page.listed()[:4] == ["built", "floated", "priced", "signed"]
    assert page.texts("#notices li") == ["scan.pdf: no <i>text</i>"]
    assert "alice/" not in saved
    page.click("#list li", "called")
    assert page.texts("#paper .evidence") == ["3 March 2012", "14 July", "two days later"]
    assert "completed from “two days later”, “14 July” and “3 March 2012”" in page.text("#detail")

    page.type("#q", "soren")
    assert (page.listed(), page.texts("#list .hit")) == (["met"], ["Søren"])
    assert (page.text("#paper .chosen"), page.text("#paper-name")) == ("met", "<b>people.txt")
    assert page.text("#paper .sentence").startswith(MARKUP)
    page.click("#tabs button", "Doubtful")
    page.browser.refresh()
    page.settle()
    assert (page.find("#q").get_attribute("value"), page.listed()) == ("soren", [])
    page.browser.back()
    page.until(lambda: page.listed() == ["met"])
    page.browser.back()
    page.until(lambda: len(page.listed()) > 10)
    assert (page.find("#q").get_attribute("value"), page.text("#paper .chosen")) == ("", "called")
    page.browser.forward()
    page.until(lambda: page.listed() == ["met"])


def test_printing_has_every_row_of_the_view(either, long):
    either.show(long, "from=November+2006&to=November+2006")
    assert len(either.listed()) < 90
    text = either.printed()
    assert "90 entries. Filter: from November 2006; to November 2006." in text
    assert len(set(re.findall(r"“Ship(\d+) sailed on 2006-11", text))) == text.count("“Ship") == 90


def test_filters(page, saved):
    page.show(saved)
    for box, typed, expected in [
        ("#q", "Ali", ["met"]),
        ("#q", "rice", []),
        ("#q", "ali*", ["priced", "met"]),
        ("#q", "“o'neil met”", ["met"]),
        ("#q", "mill", ["marched"]),  # only its second source has the word
        ("#q", "WARD.txt", ["spread", "recovered"]),
        ("#q", "(a+[", []),
        ("#who", "khan", ["met"]),
        ("#from", "March 2024", ["met", "marched"]),
        ("#to", "13/3/1899", ["built"]),
    ]:
        page.type(box, typed)
        assert page.listed() == expected, typed
        page.click("#clear")
    page.click("#conflicts")
    assert page.texts("#detail .sources .tag") == ["says: 11 March 2024", "says: 12 March 2024"]
    page.click("#clear")

    for typed, problem in [
        ("2024-02-31", "February 2024 has no day 31"),
        ("01/02/2024", "could mean two days"),
        ("soon 2024", "is not a date"),
    ]:
        page.type("#from", typed)
        assert problem in page.text("#filter-problem")
    page.type("#from", "2013")
    page.type("#to", "2012")
    assert "From is later than To" in page.text("#filter-problem")

    page.show(saved, "from=May+2012&to=May+2012")
    assert page.texts("#tabs span") == ["1", "0", "0", "1"]
    page.click("#tail button", "Show 1 entry with a longer period")
    assert page.listed() == ["met", "priced"]
    page.show(saved, "axis=admission&from=4")
    assert page.listed() == ["recovered"]
    page.show(saved, "from=2019-01-07&to=2019-01-07")
    assert "an hour" in page.text("#scale")
    page.find("#bars [title='7 Jan 11:00: 1 entry']").click()
    assert page.listed() == ["failed"]


def test_a_word_outside_every_entry_is_found_at_the_end_of_a_long_document(page, saved):
    page.show(saved, "q=zanzibar")
    page.click("#tail button", "Documents: 1")
    hit, paper = page.find("#paper .hit"), page.find("#paper").rect
    assert hit.text == "Zanzibar"
    assert paper["y"] < hit.rect["y"] < paper["y"] + paper["height"]


def test_a_bar_lists_what_it_counts_and_the_place_is_kept(page, long):
    page.show(long)
    title = page.find("#bars button:nth-child(6)").get_attribute("title")
    page.find("#bars button:nth-child(6)").click()
    assert title.endswith(f": {page.text('#tabs [name=dated] span')} entries")
    page.click("#clear")
    page.click("#list li", "Ship3")
    page.press(Keys.END, "kk")
    chosen, top = page.text("#detail h2"), page.find("#list [aria-selected=true]").rect["y"]
    page.click("#tabs button", "Documents")
    assert page.text("#detail") == ""
    page.click("#tabs button", "Timeline")
    assert page.text("#detail h2") == chosen == "Ship89 sailed"
    assert page.find("#list [aria-selected=true]").rect["y"] == pytest.approx(top, abs=2)

    page.click("#list [aria-selected=true]")
    page.run("window.taken = []; onkeydown = e => e.defaultPrevented && taken.push(e.key)")
    ActionChains(page.browser).key_down(Keys.CONTROL).send_keys("ck").key_up(Keys.CONTROL).perform()
    page.press(Keys.PAGE_UP, "k", Keys.TAB)
    assert page.run("return taken") == ["k"]


def test_a_saved_page_exports_its_view_as_text(page, saved):
    page.show(saved, "q=ali*")
    page.click("#show-exports")
    page.click("#exports button", "CSV")
    rows = csv.DictReader(page.downloaded("chronology.csv").read_text("utf-8-sig").splitlines())
    assert [row["Fact"] for row in rows] == ["'=Alice priced", f"{MARKUP}Søren O’Neil met"]


@pytest.fixture
def review(tmp_path):
    return api.open_review(collection(), review=tmp_path / "case.review.jsonl", by="Ann")


def told(timeline):
    return {each.mentions[0].event: each for each in timeline.entries}


def test_every_action_by_keyboard_then_a_restart_with_more_documents(page, review):
    def choose(word):
        page.press("/", word + Keys.ENTER)
        assert page.text("#paper .chosen") == word

    with review.serving() as link:
        page.open(f"{link}#tab=dated")
        choose("signed")
        page.press("d", "31 Feb 2021" + Keys.ENTER)
        assert "no day 31" in page.text("#dialog .problem")
        page.press(Keys.ESCAPE, "d", "3 March 2021" + Keys.ENTER)
        assert "4 entries moved with it" in page.text("#toast")
        choose("handed")
        page.press("r")
        choose("built")
        page.press("w", "<i>The house went up" + Keys.ENTER, "s", "n", "See the deed" + Keys.ENTER)
        page.press("e", "nobody was hurt" + Keys.TAB + "July 2021" + Keys.ENTER)
        assert page.text("#detail h2") == "Nobody was hurt"
        choose("floated")
        page.press("t", Keys.ARROW_DOWN * 2 + Keys.ENTER, "c", "14 March 2024" + Keys.ENTER)
        choose("fell")
        page.press("r", "u")
        choose("spread")
        page.press("o", "2022-03-03" + Keys.ENTER, "m")
        choose("recovered")
        page.press("m")
        choose("rang")
        page.press("m")
        choose("failed")
        page.press("m", "p")
        choose("collapsed")
        page.press("a")

    moved = [marked_up("new/renamed.txt", "A new start.", *LEASE), *collection()[1:]]
    more = marked_up("more.txt", "A pier *sank* in [1999|1999].")
    again = api.open_review(more, moved, review=review.path)
    entries = told(again.timeline)
    assert again.timeline.chronology.warnings == []
    assert entries.keys() >= {"fell", "sank", "rang", "failed"}
    assert entries.keys().isdisjoint({"handed", "recovered"})
    assert (entries["collapsed"].label, entries["collapsed"].review.verdict) == (
        "14 July 2021",
        "accepted",
    )
    assert (entries["floated"].caveat, entries["closed"].label) == ("alleged", "13 March 2024")
    assert (entries["spread"].label, len(entries["spread"].mentions)) == ("6 March 2022", 2)
    assert entries["Nobody was hurt"].label == "July 2021"
    with again.serving() as link:
        page.open(f"{link}#tab=dated")
        phrases = [
            each.statement.phrase for each in again.timeline.entries if each.section == "dated"
        ]
        assert [each.lstrip("★") for each in page.texts("#list .phrase")] == phrases
        assert page.text("#detail h2") == "★<i>The house went up"
        assert page.texts("#detail .note") == ["See the deed"]


def test_by_mouse_in_two_tabs(either, review):
    page = either
    with review.serving() as link:
        page.open(link)
        first, count = page.text("#detail h2"), len(page.listed())
        page.click("#detail button", "Accept")
        assert page.text("#detail h2") != first
        assert page.text("#progress") == f"1 of {count} checked"

        review.decide("reject", told(review.timeline)["floated"])  # as another tab would
        page.click("#tabs button", "Timeline")
        page.click("#list li", "Søren")
        ActionChains(page.browser).double_click(page.find("#paper .evidence")).perform()
        word = page.run("return getSelection().toString().trim()")
        page.click("#paper-head button", "Add entry")
        page.press("before 2000" + Keys.ENTER)
        assert told(review.timeline)[word].label == "up to 31 December 1999"
        assert "floated" not in page.listed()
        page.click("#show-history")
        page.click("#dialog li:nth-child(2) button")
        page.until(lambda: page.text("#dialog li:nth-child(2) button") == "Redo")
        page.click("#dialog button", "Close")
        assert "floated" in page.listed()
    page.click("#detail button", "Star")
    assert "Not saved" in page.text("#toast")


def test_the_current_filter_is_handed_on(page, review):
    review.decide("note", told(review.timeline)["called"], text="Privileged")
    with review.serving() as link:
        page.open(f"{link}#tab=dated&q=surveyor")
        for format in ("Word", "only the cited"):
            page.click("#show-exports")
            page.click("#exports button", format)
        (table,) = docx.Document(page.downloaded("chronology.docx")).tables
        assert [row.cells[1].text for row in table.rows[1:]] == ["16 July 2012"]
        shared = page.downloaded("chronology.cited.html").read_text("utf-8")
    assert not re.search("Privileged|landlord|roof|Zanzibar|news.txt", shared)
    page.show(shared)
    assert page.text("#paper .sentence") == "A surveyor called two days later."
    assert page.texts("#paper .evidence") == ["3 March 2012", "14 July", "two days later"]


def test_on_a_phone(page, review):
    with review.serving() as link:
        page.open(f"{link}#tab=dated", width=720, height=390)
        assert page.find("#scroller").rect["height"] > 250
        page.open(f"{link}#tab=dated", width=390, height=720)
        assert page.find("#scroller").rect["y"] < 110
        assert page.run("return document.documentElement.scrollWidth") == 390
        page.click("#show-filters")
        assert page.find("#bars button").rect["width"] >= 20
        page.click("#show-filters")
        page.click("#list li", "called")
        sentence = page.find("#paper .chosen")
        assert sentence.is_displayed()
        assert 0 < sentence.rect["y"] < 700
        page.click("#detail button", "Star")
        page.browser.back()
        page.until(page.find("#list").is_displayed)
        assert "★A surveyor called" in page.texts("#list .phrase")
