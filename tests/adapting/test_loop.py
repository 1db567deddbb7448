"""Selecting sentences, labelling them in a sheet, and scoring what they teach."""

import csv
import json
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.fixtures.adapting import UNSEEN, found, labelled, save, ward_notes
from tests.fixtures.review import dates
from tlink import api
from tlink.active.simulation import CurvePoint, share_needed
from tlink.classifier.evaluation.raw import score_whole_job
from tlink.classifier.evaluation.runs import Comparison, Uncommon
from tlink.client.classifier import ClassifierClient
from tlink.crowd.audit.auditor import Auditor
from tlink.document import Document, Link, Relation
from tlink.document.doubt import WordDoubts, best_first
from tlink.document.model import EventLink
from tlink.formats.corpus import read_corpus
from tlink.protocols.items import ItemSpan, Kind
from tlink.protocols.verdicts import Verdict
from tlink.reports.score_tables import verdict
from tlink.runtime.errors import InputError

PLAIN = "Paris, France. The table and the chair."
HARD = "Growth, pressure and damage were a concern."


def test_a_word_that_has_been_picked_counts_for_less():
    same, other = WordDoubts.of(["rash"], [0.5]), WordDoubts.of(["fever"], [0.3])
    assert list(best_first([same, same, other, WordDoubts.of(["the"], [0])])) == [0, 2, 1, 3]


@given(st.lists(st.lists(st.tuples(st.sampled_from("abc"), st.floats(0, 1)), min_size=1)))
def test_every_sentence_is_ranked_once(sentences):
    unsure = [WordDoubts.of(*zip(*words, strict=True)) for words in sentences]
    assert sorted(best_first(unsure)) == list(range(len(unsure)))
    assert all(0 <= each.worth() < 1 for each in unsure)


def test_from_a_pool_through_a_sheet_to_a_model(tlink, tmp_path):
    (pool := tmp_path / "pool.txt").write_text(f"{PLAIN} {HARD} {UNSEEN} {HARD}")
    sheet, choose = tmp_path / "one.csv", ("select", pool, "--task", "events", "--budget")
    assert "of which 1 repeated" in tlink(*choose, 3, "--out", sheet).stdout
    header, *rows = csv.reader(sheet.read_text("utf-8-sig").splitlines())
    assert not any("Paris" in row[1] or "chair" in row[1] for row in rows)
    assert "no row is checked" in tlink("train", sheet, "--out", tmp_path / "m").stderr
    again = json.loads(tlink(*choose, 9, "--exclude", sheet, "--format", "json").stdout)
    assert " ".join(sorted(item["text"] for item in again["items"])) == PLAIN

    rows[0][:2] = "x", "He had a { cough } and a {high fever}."
    with sheet.open("w", newline="") as file:
        csv.writer(file).writerows([header, *rows])
    (document,) = read_corpus([sheet]).documents
    assert found(document) == (["cough", "high fever"], []) and not document.times_given
    trained = tlink("train", sheet, "--out", tmp_path / "m")
    assert "on 2 events." in trained.stdout and "not checked: 2" in trained.stderr


def test_a_stray_brace_is_refused_by_its_row(tmp_path):
    (sheet := tmp_path / "s.csv").write_text(
        "checked,sentence,tlink_task,document\nx,a {b,events,d"
    )
    with pytest.raises(InputError, match="row 2: a brace"):
        read_corpus([sheet])


def test_repair_asks_the_doubtful_first_and_keeps_the_rest_unjudged(parser, tmp_path):
    pool, auditor = [Document("a", f"He left. He came back. {HARD}")], Auditor(parser)
    assert auditor.candidates(pool, Kind.EVENTS)[0].text == HARD
    answer = Verdict("a", Kind.EVENTS, ItemSpan(0, 8), {ItemSpan(3, 7): 1.0})
    (repaired,) = auditor.repair(pool, [answer], 0.5, {})
    (path := tmp_path / "a.tml").write_text(repaired.timeml)
    (document,) = read_corpus([path]).documents
    assert parser.learn([document], "events").sentences == ["He left."]
    assert not document.times_given
    later = Verdict("a", Kind.EVENTS, ItemSpan(9, 22), {ItemSpan(12, 16): 1.0})
    path.write_text(auditor.repair([document], [later], 0.5, {"a": path.read_bytes()})[0].timeml)
    assert len(parser.learn(read_corpus([path]).documents, "events").sentences) == 2


def test_a_tagger_learns_nothing_from_unjudged_sentences():
    notes = ward_notes(3)
    longer = [
        replace(n, text=f"{n.text} {UNSEEN}", judged=[ItemSpan(0, len(n.text))]) for n in notes
    ]
    assert api.train_tagger(longer).name == api.train_tagger(notes).name


def test_evaluate_compares_mentions_lists_errors_and_warns(tlink, tmp_path, ward_model):
    ward_model.save(model := tmp_path / "m")
    corpus, page = save(tmp_path / "notes.jsonl", ward_notes()), tmp_path / "report.html"
    result = tlink("evaluate", corpus, "--model", model, "--against", "bundled")
    assert "is better than bundled" in result.stdout and "event F1 +" in result.stdout
    assert "was trained on 10 of these documents" in result.stderr
    scores = json.loads(tlink("evaluate", corpus, "--report", page, "--format", "json").stdout)
    errors = {(each["kind"], each["error"], each["text"]) for each in scores["mention_errors"]}
    assert {("event", "not in the answers", "said"), ("time", "missed", "shift 1")} <= errors
    words = {word for note in ward_notes() for word in note.text.split()} | {"…"}
    assert all(
        words.issuperset((e["before"] + e["text"] + e["after"]).split())
        for e in scores["mention_errors"]
    )
    assert '<mark class="time">shift 1</mark>' in page.read_text()
    api.train_tagger(corpus, out=tmp_path / "t")
    assert (
        "tagger was trained on 10" in tlink("evaluate", corpus, "--tagger", tmp_path / "t").stderr
    )


def test_a_server_scores_mentions_and_dates_as_a_process_does(serve, ward_model):
    client = ClassifierClient(serve("classifier"))
    client.add("ward", ward_model.model.export())
    checked = api.annotate(Document("r", "The dam opened in 1994. It failed in 2001."))
    checked.events[0].when, checked.events[1].when = (
        dates("1994").as_when(),
        dates("2002").as_when(),
    )
    documents = [*ward_notes(3), checked]
    there = client.evaluate(documents, "ward", "bundled")
    with pytest.warns(UserWarning, match="trained on"):
        here = api.evaluate(documents, model=ward_model, against="bundled")
    assert (there.dates.count, there.dates.accuracy) == (2, 0.5) == (2, here.dates.accuracy)
    assert there.against.gains[0].difference == here.against.gains[0].difference > 0


def test_the_whole_job_counts_links_whose_ends_were_missed():
    gold = labelled("d", "He *left* on [Monday] after the *row*.")
    gold.links = [Link("e1", "t1", Relation.OVERLAP), Link("e2", "t1", Relation.BEFORE)]
    ours = labelled("d", "He *left* [on Monday] after the row.")
    ours.links = [Link("e1", "t1", Relation.OVERLAP, 0.9)]
    scores = score_whole_job([(gold, ours)])
    assert (scores.count, scores.found, scores.accuracy) == (2, 0.5, 0.5)


def test_verdicts_look_past_the_commonest_label():
    won = Comparison("old", [], None, 0.1, (0.05, 0.15), 0.001)
    assert "new is better" in verdict(
        "new", replace(won, uncommon=Uncommon("OVERLAP", 9, 0.6, 0.6))
    )
    said = verdict("new", replace(won, uncommon=Uncommon("OVERLAP", 9, 0, 0.6)))
    assert "better" not in said and "only on OVERLAP" in said
    curve = [
        CurvePoint(5, 0.97, 0, 1, 0),
        CurvePoint(50, 0.975, 0, 1, 0.4),
        CurvePoint(100, 0.975, 0, 1, 0.4),
    ]
    assert share_needed(curve, curve[-1]) == 0.5
    assert share_needed(curve[:1], curve[0]) is None


@pytest.mark.parametrize("task", ["events", "times"])
def test_simulation_starts_from_the_bundled_model(task, tmp_path):
    curves = api.simulate(ward_notes(), task=task, folds=2, seeds=1)
    chosen, drawn = curves.curves["default"], curves.curves["random"]
    assert chosen[0] == drawn[0] and chosen[0].labels == 0 and chosen[-1] == drawn[-1]
    assert curves.full.accuracy > chosen[0].accuracy + 0.1
    assert curves.needed["default"] <= 0.5
    assert "Share of the words" in str(curves)


def test_simulation_of_the_order_of_events():
    marked = {
        Relation.BEFORE: "He *ate* {} figs before he *left*.",
        Relation.AFTER: "He *ate* {} figs after he *left*.",
    }
    documents = []
    for n in range(30):
        for relation, text in marked.items():
            documents.append(labelled(f"{relation}{n}", text.format(n)))
            documents[-1].event_links = [EventLink("e1", "e2", relation)]
    curves = api.simulate(documents, task="event_links", folds=2, seeds=1, strategies=["default"])
    assert (curves.tested, curves.full.accuracy, curves.full.others) == (60, 1, 1)
