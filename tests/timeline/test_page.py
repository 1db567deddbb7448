"""The timeline page, in Chromium."""

import pytest
from selenium.webdriver import ActionChains
from selenium.webdriver.support.wait import WebDriverWait

from tlink.archive.source import Source
from tlink.chronology.stage import place_events
from tlink.views.merged import Timeline
from tlink.views.page import render_page

MARKUP = "🎉 </script><img src=x onerror=alert(1)> <!-- "


@pytest.fixture
def page(chromium, annotated, tmp_path):
    timeline = Timeline()
    for name, subject, value, *link in [
        ("a.txt", "Cafés", "1990-05-07"),
        ("<b>copy</b>.txt", "Cafés", "1990-05-07"),
        ("b.txt", "Schools", "1990-11-05"),
        ("c.txt", "Banks", "2001-01-08", "BEFORE"),
        ("d.txt", "Mines", "XXXX-WXX-1"),
        ("e.txt", "Ports", "2001-01-08", "OVERLAP", 0.1),
    ]:
        parse = f"{subject}/NNS/nsubj/opened opened/VBD/root/ Monday/NNP/obl/opened"
        document = annotated(parse, ("opened", "Monday", value, *link), name=name, before=MARKUP)
        timeline.add(Source(place_events(document), name))
    path = tmp_path / "timeline.html"
    path.write_text(render_page(timeline, ["scan.pdf: no <i>text</i>"]), encoding="utf-8")
    chromium.set_window_size(1280, 800)
    chromium.get(path.as_uri())
    yield chromium
    assert chromium.get_log("browser") == []


def find(page, selector):
    return page.find_element("css selector", selector)


def texts(page, selector):
    return [element.text for element in page.find_elements("css selector", selector)]


def subjects(page):
    return [text.split()[0] for text in texts(page, "#list .what")]


def test_entries_are_in_order_and_the_rest_apart(page):
    assert texts(page, "#list .when") == ["7 May 1990", "5 November 1990", "before 8 January 2001"]
    for section, expected in (("undated", ["Mines"]), ("doubtful", ["Ports"])):
        find(page, f"#tabs [data-section={section}]").click()
        assert subjects(page) == expected
    find(page, "#tabs [data-section=documents]").click()
    assert texts(page, ".failure") == ["scan.pdf: no <i>text</i>"]


@pytest.mark.parametrize(
    ("box", "typed", "expected"),
    [
        ("#search", "CAFES open", ["Cafés"]),
        ("#search", '"opened schools" x', []),
        ("#search", "b.txt", ["Schools"]),
        ("#from", "1990-06", ["Schools", "Banks"]),
        ("#to", "1990", ["Cafés", "Schools"]),
    ],
)
def test_filters(page, box, typed, expected):
    find(page, box).send_keys(typed)
    assert subjects(page) == expected


def test_the_histogram_zooms_in_and_out(page):
    bars = page.find_elements("css selector", "#bars button")
    ActionChains(page).drag_and_drop(bars[0], bars[3]).perform()
    assert find(page, "#from").get_attribute("value") == "1990-05-01"
    assert subjects(page) == ["Cafés"]
    assert "One bar a day" in find(page, "#scale").text
    find(page, "#zoom-out").click()
    assert subjects(page) == ["Cafés", "Schools"]


def test_the_source_is_marked_at_its_offsets_and_stays_text(page):
    page.find_elements("css selector", "#list li")[1].click()
    assert texts(page, "#source .chosen") == ["opened", "Monday"]
    assert find(page, "#source").text == f"{MARKUP}Schools opened Monday"
    find(page, "#list summary").click()
    WebDriverWait(page, 30).until(lambda _: find(page, "#list details button")).click()
    assert find(page, "#source-name").text == "<b>copy</b>.txt"
