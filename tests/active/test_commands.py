"""`select` and `simulate` with the bundled models, in process and on a server."""

import csv

import orjson
import pytest


@pytest.fixture
def select(tlink, news_pool):
    def run(*arguments, pool=news_pool):
        result = tlink("select", pool, "--date", "2024-03-13", "--format", "json", *arguments)
        assert result.exit_code == 0, result.stderr
        return orjson.loads(result.stdout)

    return run


def keys(result):
    return {item["key"] for item in result["items"]}


def test_money_buys_uncertain_pairs_above_level_0(select):
    result = select("--budget", "$0.50")
    assert (len(result["items"]), result["cost"]) == (4, 0.48)
    assert all(item["level"] > 0 and 0 < item["score"] < 1 for item in result["items"])
    assert result["pool"]["repeated"] > 0


def test_the_bundled_model_can_be_named(select):
    assert select("--budget", "2", "--model", "bundled") == select("--budget", "2")


def test_the_text_explains_the_pick_and_a_short_pool(tlink, news_pool):
    result = tlink("select", news_pool, "--budget", "500")
    assert "the classifier is" in result.stdout
    assert "Open pairs" in result.stdout
    assert "the budget buys 500 pairs" in result.stderr


def test_a_bad_file_fails_alone(tlink, news_pool):
    (news_pool / "broken.jsonl").write_text('{"text": ')
    result = tlink("select", news_pool, "--budget", "2", "--format", "json")
    assert result.exit_code == 1
    assert "broken.jsonl" in result.stderr
    assert len(orjson.loads(result.stdout)["items"]) == 2


def test_a_missing_pool_does_not_look_like_an_empty_one(tlink, tmp_path):
    result = tlink("select", tmp_path / "missing", "--budget", "2", "--format", "json")
    assert (result.exit_code, result.stdout) == (1, "")


def test_rounds_do_not_repeat_pairs(select, tmp_path):
    (sheets := tmp_path / "sheets").mkdir()
    first = select("--budget", "3", "--out", sheets / "first.xlsx")
    second = select("--budget", "3", "--exclude", sheets / "first.xlsx")
    (tmp_path / "second.json").write_bytes(orjson.dumps(second))
    earlier = ["--exclude", sheets, "--exclude", tmp_path / "second.json"]
    third = select("--budget", "3", *earlier)
    assert len(keys(first) | keys(second) | keys(third)) == 9


def test_labels_in_the_pool_or_an_excluded_corpus_are_not_bought_again(select, tmp_path):
    record = {
        "text": "It rained on Monday.",
        "events": [{"id": "e1", "start": 3, "end": 9}],
        "times": [{"id": "t1", "start": 13, "end": 19}],
    }
    plain, labelled = tmp_path / "plain.jsonl", tmp_path / "labelled.jsonl"
    plain.write_bytes(orjson.dumps(record))
    link = {"event": "e1", "time": "t1", "relation": "OVERLAP"}
    labelled.write_bytes(orjson.dumps(record | {"links": [link]}))
    one = ["--budget", "1", "--strategy", "random"]
    assert select(*one, pool=labelled)["pool"]["labelled"] == 1
    assert select(*one, "--exclude", labelled, pool=plain)["items"] == []
    assert len(select(*one, "--relabel", pool=labelled)["items"]) == 1


def test_a_filled_sheet_trains_and_is_never_overwritten(tlink, select, news_pool, tmp_path):
    sheet = tmp_path / "round.csv"
    select("--budget", "8", "--out", sheet)
    with sheet.open(encoding="utf-8-sig", newline="") as file:
        header, *rows = csv.reader(file)
    for row, label in zip(rows, ["before", "after"] * 3 + ["bad", ""], strict=True):
        row[header.index("label")] = label
    with sheet.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([header, *rows])

    again = tlink("select", news_pool, "--budget", "8", "--out", sheet)
    assert again.exit_code == 1
    assert "may hold labels" in again.stderr
    trained = tlink("train", sheet, "--out", tmp_path / "model", "--format", "json")
    assert orjson.loads(trained.stdout)["examples"] == 6


def test_a_server_picks_what_this_process_does(select, server):
    arguments = ["--budget", "5", "--seed", "7"]
    assert select(*arguments, "--server", server.address) == select(*arguments)


@pytest.fixture
def corpus(tmp_path):
    """Writes documents in which the leaving overlaps the year, and the saying comes after it."""

    def write(name, years, more=""):
        links = [
            {"event": "e1", "time": "t1", "relation": "AFTER"},
            {"event": "e2", "time": "t1", "relation": "OVERLAP"},
        ]
        spans = {
            "events": [{"id": "e1", "start": 3, "end": 7}, {"id": "e2", "start": 12, "end": 16}],
            "times": [{"id": "t1", "start": 20, "end": 24}],
        }
        records = [
            {"id": f"d{n}", "text": f"He said she left in {year}.{more}", "links": links, **spans}
            for n, year in enumerate(years)
        ]
        (tmp_path / name).write_bytes(b"\n".join(map(orjson.dumps, records)))
        return tmp_path / name

    return write


def test_simulate_keeps_test_documents_out_of_the_pool(tlink, corpus, tmp_path):
    pool, test = corpus("pool.jsonl", range(1950, 1972)), corpus("test.jsonl", range(1970, 1975))
    plot = tmp_path / "curves.svg"
    run = tlink("simulate", pool, "--test", test, "--seeds", 2, "--plot", plot, "--format", "json")
    result = orjson.loads(run.stdout)
    assert (result["full"]["labels"], result["full"]["accuracy"]) == (40, 1)
    assert result["curves"]["random"][-1] == result["full"]
    assert result["no_level_0"]["accuracy"] == 0.5
    assert "the test corpus holds too: 2" in run.stderr
    assert "uncertainty" in plot.read_text()


def test_simulate_tells_a_namesake_from_a_copy(tlink, corpus):
    pool = corpus("pool.jsonl", range(1950, 1972))
    test = corpus("test.jsonl", [1950, 1990, 1991], more=" Nobody knew why.")
    run = tlink("simulate", pool, "--test", test, "--seeds", 1, "--strategy", "random")
    assert "the test corpus holds too: 1" in run.stderr
    assert "All 42 labels" in run.stdout


def test_simulate_cross_validates_and_refuses_unlabelled_text(tlink, corpus, news_pool):
    pool = corpus("pool.jsonl", range(1950, 1975))
    result = tlink("simulate", pool, "--seeds", 1, "--strategy", "random")
    assert "All 40 labels give 1.000" in result.stdout
    assert "no labelled event-time pair" in tlink("simulate", news_pool).stderr
