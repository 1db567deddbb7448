"""The evaluation, crowd and audit reports, in a browser."""

from dataclasses import replace

import pytest
from selenium.webdriver.support.select import Select

from tests.fixtures.classifier import reports
from tlink import api
from tlink.document import Document, Event, Link, Relation, Time
from tlink.protocols.audit import Finding, Place
from tlink.protocols.scores import WorkerScore
from tlink.reports import evaluation

pytestmark = pytest.mark.filterwarnings("ignore::tlink.api.TlinkWarning")


def select(browser, selector):
    return browser.find_elements("css selector", selector)


def visible(browser, selector):
    script = "return [...document.querySelectorAll(arguments[0])].filter(e => e.checkVisibility())"
    return browser.execute_script(f"{script}.map(e => e.innerText)", selector)


def test_a_cell_of_the_confusion_matrix_leads_to_as_many_errors(
    chromium, small_model, labelled_file, tmp_path, monkeypatch
):
    monkeypatch.setattr(evaluation, "MAX_EXPLAINED", 2)
    vague = [Link("e3", "t1", Relation.VAGUE)]
    across = Document(
        "across",
        "The mill burned. Nobody knows why. It was 1994.",
        events=[Event("e3", 9, 15, "burned")],
        times=[Time("t1", 42, 46, "1994", "DATE", "1994")],
        links=vague,
    )
    corpus = labelled_file([*(replace(each, links=vague) for each in reports(9, 1)), across])
    api.evaluate(corpus, model=small_model, report=tmp_path / "report.html")

    chromium.get((tmp_path / "report.html").as_uri())
    assert corpus.name in select(chromium, "main > p")[0].text
    cells = select(chromium, "#confusion a")
    assert sum(int(cell.text) for cell in cells) == 10
    assert len(cells) > 1
    for cell in cells:
        cell.click()
        assert len(visible(chromium, ":target .error")) == int(cell.text)
    assert "The mill burned. … It was 1994." in visible(chromium, ".error p")
    assert len(select(chromium, ".trees")) == 2


def test_the_worst_workers_come_first_and_are_in_the_plot(chromium, tmp_path):
    votes = [(unit, f"w{worker}", "yes") for unit in range(30) for worker in range(30)]
    scores = api.score_crowd(votes)
    stopped = [
        WorkerScore(name, gold_answered=10, gold_correct=right, screened=True, spammer=True)
        for name, right in (("al", 6), ("bo", 1), ("cy", 3))
    ]
    replace(scores, workers=[*stopped, *scores.workers]).save(tmp_path / "report.html")

    chromium.get((tmp_path / "report.html").as_uri())
    assert visible(chromium, "#workers td:first-child")[:3] == ["bo", "cy", "al"]
    assert {"The weakest workers: 25 of 33", "The most ambiguous units: 25 of 30"} <= set(
        visible(chromium, "h2")
    )
    plot = select(chromium, "figure")[0].get_attribute("innerHTML")
    assert "Stopped by gold<" in plot
    assert "not scored: 3." in plot


def test_findings_narrow_to_a_document(chromium, tmp_path):
    names = [*(f"doc{number % 50}" for number in range(1538)), *['"><b>last'] * 3]
    findings = [
        Finding("omission", "left", "", [Place("news", name, 1, 0, 4, "He ", "left", ".")])
        for name in names
    ]
    replace(api.audit(reports(3)), findings=findings).save(tmp_path / "audit.html")

    chromium.get((tmp_path / "audit.html").as_uri())
    assert len(visible(chromium, ".findings li")) == 20
    Select(select(chromium, "select")[0]).select_by_index(1)
    for _ in ("chosen", "reloaded"):
        assert visible(chromium, ".findings cite") == ['news, "><b>last, sentence 1'] * 3
        assert visible(chromium, ".kind h3")[0].endswith("(3 of 1,541)")
        chromium.refresh()
    Select(select(chromium, "select")[0]).select_by_index(0)
    assert len(visible(chromium, ".findings li")) == 20
    for header in visible(chromium, "thead tr"):
        assert len(set(header.split("\t"))) == len(header.split("\t"))
