import json
from dataclasses import replace

import pytest

from tests.fixtures.classifier import report, reports
from tlink.document import Link, Relation
from tlink.parser.parser import Parser


def printed(result):
    assert result.exit_code == 0, result.stderr
    return json.loads(result.stdout)


@pytest.fixture
def model(small_model, tmp_path):
    small_model.save(tmp_path / "small")
    return tmp_path / "small"


def test_train_then_evaluate(tlink, labelled_file, tmp_path):
    labels, out, exclude = labelled_file(reports(30)), tmp_path / "my model", tmp_path / "test.txt"
    exclude.write_text("report-0-0\n")
    trained = printed(
        tlink("train", labels, "--out", out, "--exclude", exclude, "--format", "json")
    )
    assert (trained["examples"], trained["skipped"]) == (58, {"excluded documents": 1})
    result = tlink("evaluate", labels, "--model", out, "--against", "bundled", "--format", "json")
    scores = printed(result)
    assert scores["model"] == trained["model"]
    assert "was trained on 29 of these documents" in result.stderr
    assert {"accuracy", "coarse_accuracy", "macro_f1", "by_level", "confusion"} < set(
        scores["relations"]
    )
    assert scores["relations"]["count"] == scores["against"]["relations"]["count"] == 60
    assert {"strict_f1", "relaxed_f1", "value_f1"} < set(scores["times"])


def test_a_refit_keeps_the_settings_unless_others_are_given(tlink, labelled_file, tmp_path):
    def trained(*arguments):
        return printed(tlink("train", *arguments, "--out", tmp_path / "m", "--format", "json"))

    first = trained(labelled_file(reports(5)), "--preset", "paper", "--cost", 3)["model"]
    assert trained("--base", tmp_path / "m")["model"] == first
    assert trained("--base", tmp_path / "m", "--preset", "default")["model"] != first


def test_a_corpus_without_links_has_only_its_mentions_scored(tlink, labelled_file):
    labels = labelled_file([replace(report("a"), links=[])])
    assert set(printed(tlink("evaluate", labels, "--format", "json"))) >= {"events", "times"}
    assert "Relations" not in tlink("evaluate", labels).stdout


def test_cross_validation_compares_presets(tlink, labelled_file):
    result = tlink("evaluate", labelled_file(reports(20)), "--folds", 2, "--against", "paper")
    assert "Relations: 40 pairs" in result.stdout
    assert "paper preset, 2 folds: coarse accuracy" in result.stdout


def test_cross_validation_parses_each_document_once(tlink, labelled_file, monkeypatch):
    seen = []

    def parse(self, documents, parse=Parser.parse, **options):
        seen.extend(document.id for document in documents)
        return parse(self, documents, **options)

    monkeypatch.setattr(Parser, "parse", parse)
    tlink("evaluate", labelled_file(reports(20)), "--folds", 2, "--against", "paper")
    assert sorted(seen) == sorted(document.id for document in reports(20))


def test_the_report_draws_errors_and_keeps_text_as_text(tlink, labelled_file, model, tmp_path):
    wrong = replace(report("<i>", who="<script>"), links=[Link("e3", "t1", Relation.VAGUE)])
    tlink("evaluate", labelled_file([wrong]), "--model", model, "--report", tmp_path / "r.html")
    page = (tmp_path / "r.html").read_text()
    assert "VAGUE taken for" in page
    assert page.count("<svg") == 2
    assert "&lt;script&gt;" in page
    assert "<script>" not in page
    assert "<i>" not in page


def test_explain_shows_examples_for_each_link(tlink, labelled_file, model):
    labels = labelled_file([report("new")])
    result = printed(
        tlink("explain", labels, "--model", model, "--examples", 2, "--format", "json")
    )
    assert [len(link["influences"]) for link in result["links"]] == [2, 2]
    assert "[report-0-" in tlink("explain", labels, "--model", model).stdout


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("train LABELS", "--out DIR"),
        ("train --out NEW", "CORPUS"),
        ("train LABELS --out FOLDER", "not a model"),
        ("train LABELS --out NEW --base absent", "absent: there is no such model"),
        ("train LABELS --out NEW --name bundled", "ships with tlink"),
        ("train TEXT --out NEW", "nothing to learn"),
        ("evaluate TEXT", "nothing to score"),
        ("evaluate LABELS --preset paper", "need --folds"),
        ("evaluate LABELS --folds 5", "5 folds need as many documents"),
    ],
)
def test_mistakes_get_one_message(tlink, labelled_file, tmp_path, arguments, message):
    (tmp_path / "a.txt").write_text("It rained.")
    paths = {"LABELS": labelled_file(reports(2)), "FOLDER": tmp_path}
    paths |= {"NEW": tmp_path / "new", "TEXT": tmp_path / "a.txt"}
    result = tlink(*(paths.get(word, word) for word in arguments.split()))
    assert result.exit_code != 0
    assert message in result.stderr


def test_a_server_trains_and_keeps_the_same_model(tlink, server, labelled_file, tmp_path):
    def remotely(*arguments):
        return printed(tlink(*arguments, "--server", server.address, "--format", "json"))

    labels = labelled_file(reports(20))
    here = printed(tlink("train", labels, "--out", tmp_path / "mine", "--format", "json"))
    assert remotely("train", labels, "--name", "mine")["model"] == here["model"]
    expected = printed(tlink("evaluate", labels, "--model", tmp_path / "mine", "--format", "json"))
    assert remotely("evaluate", labels, "--model", "mine") == expected
    remotely("models", "export", "mine", "--out", tmp_path / "mine.zip")
    remotely("models", "import", tmp_path / "mine.zip", "--name", "copy")
    assert {"bundled", "mine", "copy"} <= {m["name"] for m in remotely("models", "list")["models"]}
    assert len(remotely("models", "show", "copy")["documents"]) == 20
    for name in ("mine", "copy"):
        remotely("models", "delete", name)
    assert remotely("models", "activate", "bundled")["active"]


def test_a_model_is_not_replaced_by_accident(tlink, labelled_file, model):
    labels, before = labelled_file(reports(5)), (model / "model.json").read_bytes()
    assert "give --replace" in tlink("train", labels, "--out", model).stderr
    assert (model / "model.json").read_bytes() == before
    assert tlink("train", labels, "--out", model, "--replace").exit_code == 0
    assert (model / "model.json").read_bytes() != before
    assert (model / "sources.zip").stat().st_mode & 0o777 == 0o600


def test_scoring_tlinks_own_predictions_brings_a_warning(tlink, labelled_file, tmp_path):
    tlink("annotate", "-", "--out", tmp_path / "own.jsonl", stdin="The dam opened in 1994.")
    assert "own predictions" in tlink("evaluate", tmp_path / "own.jsonl").stderr
    assert "own predictions" not in tlink("evaluate", labelled_file(reports(2))).stderr
