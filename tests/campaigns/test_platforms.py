"""Sending items to platforms, reading their results, and reading gold questions."""

import io
import json
from xml.etree import ElementTree

import pytest

from tests.campaigns.mock_server import serving
from tests.campaigns.people import (
    GOLD,
    ITEMS,
    Annotator,
    careful,
    careless,
    label_studio_results,
    mturk_results,
    pair,
    rows_of,
    sentence,
    start,
)
from tlink.crowd.tasks.offline import export_items, score_results
from tlink.formats.tables.items import GOLD_COLUMNS, read_gold, read_items, write_items
from tlink.formats.tables.table import read_table
from tlink.protocols.campaigns import Plan
from tlink.protocols.items import ItemSpan, Kind
from tlink.protocols.tasks import TEMPLATES, Design, OwnerAction, Platform
from tlink.runtime.errors import InputError, PreconditionError

TRIPS = {
    Platform.MTURK: ("csv", mturk_results),
    Platform.LABEL_STUDIO: ("json", label_studio_results),
}


@pytest.mark.parametrize("kind", [Kind.RELATIONS, Kind.EVENTS])
@pytest.mark.parametrize("platform", Platform)
def test_round_trip_screens_workers_and_is_idempotent(tasks, platform, kind):
    start(tasks, 20, kind=kind)
    suffix, answer = TRIPS[platform]
    batch = tasks.export_items("t", platform)[f"items-x3.{suffix}"]
    assert not any(hint in batch for hint in (b"gold", b"pair-", b"sentence-"))
    spam = careless if kind is Kind.RELATIONS else lambda _: ("NONE",)
    results = answer(batch, {1: careful, 2: careful, 3: spam})

    assert tasks.import_results("t", "results", results).added == 3 * 26
    status, history = tasks.status("t"), list(tasks.dump("t"))
    assert [worker.standing for worker in status.workers] == ["platform", "platform", "stopped"]
    assert (status.kept, status.discarded, status.gold, status.wanted) == (40, 20, 18, 20)
    again = tasks.import_results("t", "results", results)
    assert (again.added, again.skipped) == (0, {"already imported": 78})
    assert list(tasks.dump("t")) == history

    rest = tasks.export_items("t", platform)[f"items-x1.{suffix}"]
    tasks.import_results("t", "rest", answer(rest, {4: careful}))
    assert all(
        r.outcome == "decided" and r.answer == careful(r.item.text) for r in tasks.results("t")
    )


def test_gold_that_a_worker_meets_again_in_a_later_batch_is_paid_for(tasks):
    start(tasks, 0)
    team, paid = dict.fromkeys([1, 2, 3], careful), 0
    for first in (0, 250, 500):  # each batch takes all the gold
        tasks.add("t", [pair(first + number) for number in range(250)])
        batch = tasks.export_items("t", Platform.LABEL_STUDIO)["items-x3.json"]
        results = label_studio_results(batch, team)
        paid += 3 * len(json.loads(batch))
        assert tasks.import_results("t", "r.json", results).skipped == {}
        assert tasks.import_results("t", "r.json", results).added == 0
    tasks.load("copy", tasks.dump("t"))
    status = tasks.status("copy")
    assert (status.paid, status.kept, status.gold, status.warnings) == (paid, 2250, 324, ())
    assert [worker.gold_answered for worker in status.workers] == [36] * 3


@pytest.mark.parametrize("second_answer", [careful, careless])
def test_a_second_answer_to_an_item_is_paid_for_and_the_item_goes_out_again(tasks, second_answer):
    start(tasks, 4, builtin_gold=False)
    batch = tasks.export_items("t", Platform.MTURK)["items-x3.csv"]
    first = mturk_results(batch, dict.fromkeys("abc", careful))
    tasks.import_results("t", "first", first)
    tasks.review("t", OwnerAction.STOP, "mturk:c")
    batch = tasks.export_items("t", Platform.MTURK)["items-x1.csv"]
    second = mturk_results(batch, {"a": second_answer})
    assert tasks.import_results("t", "second", second).added == 4
    assert [tasks.import_results("t", "again", file).added for file in (first, second)] == [0, 0]
    tasks.load("copy", tasks.dump("t"))
    status = tasks.status("copy")
    assert (status.paid, status.kept, status.discarded, status.gold) == (16, 8, 8, 0)
    batch = tasks.export_items("t", Platform.MTURK)["items-x1.csv"]
    tasks.import_results("t", "third", mturk_results(batch, {"d": careful}))
    assert tasks.status("t").finished


def test_highlights_and_reasons_come_back_from_both_platforms(tasks):
    item = sentence(0, " 🎉 and burned")
    start(tasks, [item], kind=Kind.EVENTS, builtin_gold=False)
    start_at = item.text.index("burned")
    burned = ItemSpan(start_at, start_at + 6).label
    in_utf_16 = {"start": start_at + 1, "end": start_at + 7, "text": "burned", "labels": ["Missed"]}
    more = (
        {"from_name": "missed", "value": in_utf_16},
        {"from_name": "reason", "value": {"text": ["a|b"]}},
    )
    batch = tasks.export_items("t", Platform.LABEL_STUDIO)["items-x3.json"]
    tasks.import_results("t", "r.json", label_studio_results(batch, {1: careful}, *more))
    tasks.review("t", OwnerAction.RECALL, "")
    batch = tasks.export_items("t", Platform.MTURK)["items-x2.csv"]
    columns = {"Answer.missed": burned, "Answer.reason": "a|b"}
    tasks.import_results("t", "r.csv", mturk_results(batch, {"A": careful}, **columns))
    assert [(j.worker, j.answer, j.reason) for j in tasks.judgments("t")] == [
        (worker, ("10:16", burned), "a|b") for worker in ("label-studio:1", "mturk:A")
    ]


def test_neither_export_nor_import_passes_the_quota(tasks):
    start(tasks, 100)
    tasks.grant("t", 60)
    batch = tasks.export_items("t", Platform.MTURK)["items-x3.csv"]
    rows = rows_of(batch)
    assert (len(rows), sum(row["text"] in GOLD for row in rows)) == (20, 6)
    assert {row["date"] for row in rows} == {"2024-03-13"}
    report = tasks.import_results("t", "r", mturk_results(batch, dict.fromkeys("abcd", careful)))
    assert (report.added, report.skipped) == (60, {"over the budget": 20})
    assert Annotator(tasks, "late").turn().item is None
    with pytest.raises(PreconditionError, match="budget is spent"):
        tasks.export_items("t", Platform.MTURK)


def test_the_page_and_a_platform_share_one_quota(tasks):
    start(tasks, 20)
    tasks.grant("t", 90)
    early = Annotator(tasks, "early")
    early.work(limit=5)
    files = tasks.export_items("t", Platform.MTURK)
    on_page = 5 + sum(len(a.work()) for a in (early, Annotator(tasks, "b"), Annotator(tasks, "c")))
    with pytest.raises(PreconditionError, match="awaited from a platform"):
        tasks.export_items("t", Platform.LABEL_STUDIO)

    on_platform = 0
    for workers in ("ab", "cde"):
        batch = files[f"items-x{len(workers)}.csv"]
        results = mturk_results(batch, dict.fromkeys(workers, careful))
        assert tasks.import_results("t", "r", results).skipped == {}
        on_platform += len(rows_of(results))
    assert on_page + on_platform == tasks.status("t").paid <= 90
    assert max(result.judgments for result in tasks.results("t")) == 3


def test_a_recall_frees_what_the_platform_did_not_answer(tasks):
    start(tasks, 4, builtin_gold=False)
    batch = tasks.export_items("t", Platform.MTURK)["items-x3.csv"]
    tasks.import_results("t", "r", mturk_results(batch, {"a": careful, "b": careful}))
    tasks.load("copy", tasks.dump("t"))
    assert tasks.status("copy").warnings[0].startswith("4 judgments are awaited")
    annotator = Annotator(tasks, "ann")
    assert annotator.work() == []
    tasks.review("t", OwnerAction.RECALL, "")
    assert len(annotator.work()) == 4
    assert tasks.status("t").finished


def test_what_is_left_out_is_counted(tasks):
    start(tasks, 1, builtin_gold=False)
    start(tasks, 1, name="other", builtin_gold=False)
    batch = tasks.export_items("t", Platform.MTURK)["items-x3.csv"]
    odd = mturk_results(batch, {"a": lambda _: ("SOON",), "b": lambda _: (), "c": careful})
    assert tasks.import_results("t", "r", odd).skipped == {"invalid answer": 1, "empty": 1}
    rejected = mturk_results(batch, {"d": careful}, AssignmentStatus="Rejected")
    assert tasks.import_results("t", "r", rejected).skipped == {"rejected": 1}
    changed = mturk_results(batch, {"c": careless})
    assert tasks.import_results("t", "r", changed).skipped == {"changed since its import": 1}
    with pytest.raises(InputError, match="r: none of its items"):
        tasks.import_results("other", "r", odd)


@pytest.mark.parametrize("template", TEMPLATES)
@pytest.mark.parametrize("kind", Kind)
def test_the_label_studio_config_names_only_what_the_tasks_hold(kind, template):
    files = export_items([ITEMS[kind](0)], Design(kind, template), Platform.LABEL_STUDIO)
    values = [tag.get("value", "") for tag in ElementTree.fromstring(files["config.xml"]).iter()]
    variables = {value[1:] for value in values if "$" in value}
    assert "shown" in variables
    assert all(variables <= task["data"].keys() for task in json.loads(files["items-x3.json"]))


def test_a_task_can_live_in_files_alone():
    items, design = [sentence(number) for number in range(10)], Design(Kind.EVENTS)
    assert read_items(write_items(items), "items.jsonl") == items
    batch = export_items(items, design, Platform.MTURK)["items-x3.csv"]
    results = mturk_results(batch, {"a": careful, "b": careful, "c": lambda _: ("NONE",)})
    scored, report = score_results(items, design, [("r.csv", results)])
    assert report.skipped == {"from workers who failed the gold": 10}
    assert [result.scores for result in scored] == [{"0:4": 0, "10:16": 1, "NONE": 0}] * 10


def gold_from(text):
    return read_gold(read_table(io.BytesIO(text.encode()), "g.csv", GOLD_COLUMNS), Kind.RELATIONS)


def test_gold_quotes_words_and_can_number_them():
    (item,) = gold_from(
        "Sentence;Event;Time;Answer\nHe said he said it today.;said #2;Today;not related"
    )
    assert (item.marked, item.gold) == ("He said he [said] it {today}.", ("NOT-RELATED",))


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("He said he said it today.,said,today,AFTER", "'said' comes 2 times"),
        ("He left today.,lef,today,AFTER", "'lef' is not in the sentence"),
        ("He left today.,left,today,SOON", "the answer 'SOON' is not one of"),
    ],
)
def test_bad_gold_names_the_row_and_the_cause(row, cause):
    with pytest.raises(InputError, match=f"g.csv, row 2: {cause}"):
        gold_from(f"sentence,event,time,answer\n{row}")


def test_a_gold_question_has_one_answer():
    rows = "sentence,event,time,answer\nHe left today.,left,today,AFTER\nHe left today.,left,today,"
    assert len(gold_from(rows + "after")) == 1
    with pytest.raises(InputError, match="row 3: row 2 gives the same question another answer"):
        gold_from(rows + "BEFORE")


@pytest.mark.parametrize(
    ("kind", "fields", "answer"),
    [
        (Kind.RELATIONS, {"answer": {"AFTER": True, "BEFORE": False}}, ("AFTER",)),
        (Kind.ORDER, {"answer": "BEFORE"}, ("BEFORE",)),
        (Kind.DATES, {"answer": {"ANOTHER": True}, "missed": "2019-05"}, ("2019-05",)),
        (Kind.EVENTS, {"answer": {"10:16": True}, "missed": {"21:25": True}}, ("10:16", "21:25")),
    ],
)
def test_a_crowd_forms_results_are_read(tasks, kind, fields, answer):
    start(tasks, 1, kind=kind, builtin_gold=False)
    batch = tasks.export_items("t", Platform.MTURK)["items-x3.csv"]
    results = mturk_results(batch, {"a": lambda _: [json.dumps([fields])]})
    tasks.import_results("t", "r.csv", results.replace(b"Answer.answer", b"Answer.taskAnswers"))
    assert [judgment.answer for judgment in tasks.judgments("t")] == [answer]


def test_label_studio_is_asked_for_several_annotators_through_its_api(
    campaigns, command, monkeypatch
):
    campaigns.create("news", Plan(Design(Kind.EVENTS)), items=map(sentence, range(4)))
    posted = {}

    def reply(request):
        posted[request.path] = request.body
        if request.path == "/api/token/refresh/":
            return 200, {"access": "brief"}
        assert request.headers["Authorization"] == "Bearer brief"
        if "export" in request.path:
            batch = json.dumps(posted["/api/projects/7/import"])
            return 200, label_studio_results(batch, dict.fromkeys([1, 2, 3], careful))
        ours = {"id": 7, **posted.get("/api/projects/", {})}
        return 200, ours | {"results": [ours, {"id": 8, "description": "another's"}]}

    monkeypatch.setenv("LABEL_STUDIO_API_KEY", "a.b.c")
    with serving(reply) as server:
        assert (
            "/projects/7/"
            in command("send", "news", "--to=label-studio", "--url", server.url).stdout
        )
        assert (
            command("collect", "news", "--url", server.url).stdout
            == "project 7: new judgments: 24\n"
        )
    assert posted["/api/projects/"]["maximum_annotations"] == 3
    assert campaigns.status("news").task.finished
