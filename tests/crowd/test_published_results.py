"""Against the `crowdtruth` package's scores and Inel and Aroyo's tables."""

import csv
import json

import pytest
from pytest import approx

SPANS = ["--answer", "selectedtags_desc"]


def rows(path):
    with path.open(encoding="utf-8") as file:
        return list(csv.DictReader(file))


@pytest.fixture
def crowd(tlink, corpora, monkeypatch):
    monkeypatch.chdir(corpora / "crowd")
    return lambda *arguments: json.loads(tlink("crowd", *arguments, "--format", "json").stdout)


@pytest.mark.parametrize(
    ("name", "rounds", "arguments"),
    [
        ("P3-events", 5, ["pilots/P3-events.csv", *SPANS]),
        ("P3-times", 5, ["pilots/P3-times.csv", *SPANS]),
        ("P3-times", 5, ["expected/P3-times/judgments.csv"]),
        ("snow-temp", 11, ["snow-temp/temp.standardized.csv", "--labels", "before,after"]),
    ],
)
def test_scores_equal_the_packages(crowd, corpora, name, rounds, arguments):
    scores, folder = crowd("score", *arguments), corpora / "crowd" / "expected" / name
    assert scores["rounds"] == rounds
    for key, column in [("quality", "wqs"), ("worker_agreement", "wwa"), ("unit_agreement", "wua")]:
        expected = {row["worker"]: float(row[column]) for row in rows(folder / "workers.csv")}
        assert {w["id"]: w[key] for w in scores["workers"]} == approx(expected, abs=1e-9)
    expected = {row["unit"]: float(row["uqs"]) for row in rows(folder / "units.csv")}
    assert {u["id"]: u["quality"] for u in scores["units"]} == approx(expected, abs=1e-9)
    cells = {(u["id"], label): s for u in scores["units"] for label, s in u["scores"].items()}
    expected = rows(folder / "unit_annotations.csv")
    assert cells == approx({(r["unit"], r["label"]): float(r["uas"]) for r in expected}, abs=1e-9)
    if scores["labels"]:
        expected = {row["label"]: float(row["aqs"]) for row in rows(folder / "annotations.csv")}
        assert {a["label"]: a["quality"] for a in scores["labels"]} == approx(expected, abs=1e-9)


def sweep_arguments(name):
    design, kind = name.split("-")
    if design == "M1":
        columns = ["--score-column", "validated_event_final_score", "--expert-column", "Experts"]
        return ["main/M1-events-scores.csv.zip", *columns]
    source = "all_possible_pgsm" if design in ("P7", "P8", "M2") else "all_runs"
    experts = "experts/TE3-Platinum_" + ("events.csv" if kind == "events" else "time.csv")
    job = [f"pilots/{name}.csv", *SPANS]
    if design == "M2":
        job = ["main/M2-times.csv", "--answer", "all_times", "--write-ins"]
    return [*job, "--candidates", f"{source}_{kind}", "--experts", experts]


@pytest.mark.parametrize(
    "name",
    [f"P{n}-{kind}" for n in "123678" for kind in ("events", "times")] + ["M1-events", "M2-times"],
)
def test_best_thresholds_equal_table_5(crowd, corpora, name):
    table = rows(corpora / "crowd" / "expected" / "best_thresholds.csv")
    (expected,) = (row for row in table if row["experiment"] == name)
    best = crowd("sweep", *sweep_arguments(name))["best"]
    assert best["threshold"] == float(expected["threshold"])
    # The authors counted a repeated label twice, which moves these two a little.
    f1 = {"P7-events": 0.8378, "P8-events": 0.8226}.get(name, float(expected["f1"]))
    assert best["f1"] == approx(f1, abs=1e-4)


def test_a_list_of_candidates_gives_the_whole_sweep(crowd, corpora):
    folder = "expected/P3-events"
    sweep = crowd("sweep", f"{folder}/judgments.csv", "--experts", f"{folder}/candidates.csv")
    expected = rows(corpora / "crowd" / "expected" / "sweeps.csv")
    keys = ["tp", "fp", "fn", "tn"]
    assert [[point[key] for key in keys] for point in sweep["points"]] == [
        [int(row[key]) for key in keys] for row in expected if row["experiment"] == "P3-events"
    ]


def test_real_exports_are_read_whole(crowd):
    assert crowd("score", "formats/figure-eight-relex-multiple-choice.csv")["judgments"] == 150
    batches = ["formats/mturk-batch-2963456.csv", "formats/mturk-batch-2947651.csv"]
    assert crowd("score", *batches, "--answer", "Answer.Q1")["judgments"] == 1415
    assert crowd("cost", *batches)["pay"] == approx(210 * 0.15 + 1205 * 0.05)
