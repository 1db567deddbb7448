import json
from io import BytesIO

import pytest

from tlink.crowd.exports.answers import split_answer
from tlink.crowd.loading import load_judgments
from tlink.crowd.scorer import Scorer
from tlink.protocols.scores import CrowdInput, Options, Reading, Source
from tlink.runtime.errors import InputError

PLAIN = "unit,worker,answer\n"
FIGURE_EIGHT = "_unit_id,_worker_id,_created_at,_tainted,_golden,_ip,sentence,kind,kind_gold\n"
TURK = "HITId,WorkerId,AssignmentStatus,SubmitTime,Input.text,Answer.kind,Approve,Reject\n"


def scored(*files, **reading):
    sources = [Source(f"file{n}", BytesIO(text.encode())) for n, text in enumerate(files, 1)]
    options = Options(method="majority")
    return Scorer().score(CrowdInput(sources, reading=Reading(**reading), options=options))


def shares(scores):
    return {unit.id: unit.scores for unit in scores.units}


@pytest.mark.parametrize("header", [PLAIN, "Item ID,Annotator,Label\n", ""])
def test_na_is_an_answer_and_nothing_is_not(header):
    scores = scored(header + "u1,a,NA\nu1,b,NA\nu1,c,NA\nu1,d,x\nu1,e,x\nu1,f,\n")
    assert shares(scores) == {"u1": {"NA": 0.6, "x": 0.4}}
    assert scores.skipped == {"empty": 1}


def test_zero_is_a_label_and_ids_are_text():
    scores = scored(PLAIN + "1,10,0\n1,11,0\n01,10,1\n01,010,1\n")
    assert shares(scores) == {"1": {"0": 1}, "01": {"1": 1}}
    assert [worker.id for worker in scores.workers] == ["010", "10", "11"]


@pytest.mark.parametrize("header", [PLAIN, "_unit_id,_worker_id,answer\n"])
def test_files_that_repeat_earlier_ones_count_once(header):
    rows = ["1,a,x\n", "1,b,y\n", "1,c,x\n", "2,a,y\n", "2,b,y\n"]
    scores = scored(*(header + "".join(rows[:count]) for count in (2, 3, 5)))
    assert scores.units == scored(header + "".join(rows)).units
    assert scores.skipped == {"duplicate": 5}


def test_a_plain_table_gives_several_labels_as_rows_or_with_a_separator():
    as_rows = scored(PLAIN + "1,a,x\n1,b,x\n1,a,y\n1,a,y\n")
    assert shares(as_rows) == {"1": {"x": 1, "y": 0.5}}
    assert as_rows.skipped == {"duplicate": 1}
    assert scored(PLAIN + "1,a,x; y\n1,b,x\n", separator=";").units == as_rows.units


def test_a_plain_table_can_mark_rejected_work():
    assert scored("unit,worker,answer,Status\n1,a,x,ok\n1,b,y,Rejected\n").skipped == {
        "rejected": 1
    }


def test_a_later_file_replaces_an_answer():
    assert shares(scored(PLAIN + "1,a,y\n1,a,z\n", PLAIN + "1,a,x\n"))["1"] == {"x": 1}


def test_letter_case_makes_no_new_label():
    scores = scored(PLAIN + "1,a,Yes\n1,b,yes\n1,c,Yes \n1,d,Ｙes.\n")
    assert shares(scores) == {"1": {"Yes": 1}}
    assert "letter case" in scores.warnings[0]
    assert shares(scored(PLAIN + "1,a,a\n1,b,A\n", labels="aA")) == {"1": {"a": 0.5, "A": 0.5}}


def test_an_empty_answer_can_be_none():
    scores = scored(PLAIN + "1,a,[]\n1,b,\n1,c,x\n1,d,x\n", labels=["x"], empty_as_none=True)
    assert shares(scores) == {"1": {"x": 0.5, "none": 0.5}}


def test_figure_eight():
    text = FIGURE_EIGHT + (
        '1,a,1/2/2019 10:00:00,false,false,10.1.2.3,It rained.,"x\ny",\n'
        "1,b,12/31/2018 10:00:00,False,False,,It rained.,z,\n"
        "1,b,1/2/2019 9:00:00,False,False,,It rained.,x,\n"
        "1,c,1/2/2019 10:00:00,TRUE,false,,It rained.,z,\n"
        "1,d,1/2/2019 10:00:00,false,false,,It rained.,x,\n"
    )
    text += "".join(f"g{n},d,,false,true,,Gold.,y,x\n" for n in range(3))
    scores = scored(text)
    assert shares(scores) == {"1": {"x": 1, "y": 0.5}}
    assert scores.skipped == {"duplicate": 1, "gold": 3, "screened": 1, "tainted": 1}
    assert scores.units[0].inputs == {"text": "It rained."}
    assert "10.1.2.3" not in repr(scores)
    assert "z" in shares(scored(text, keep_rejected=True))["1"]


def test_mechanical_turk():
    early = TURK + "h,a,Submitted,t1,Hi,x|y\nh,b,Submitted,t2,Hi,z\nh,c,Approved,t3,Hi,{}\n"
    assert shares(scored(early)) == {"h": {"x": 0.5, "y": 0.5, "z": 0.5}}
    scores = scored(early, early.replace("b,Submitted", "b,Rejected"))
    assert shares(scores) == {"h": {"x": 1, "y": 1}}
    assert scores.skipped == {"duplicate": 2, "empty": 2, "rejected": 1}


def test_a_hit_that_bundles_items_gives_a_unit_for_each():
    scores = scored("HITId,WorkerId,Input.text1,Input.text2,Answer.q1,Answer.q2\nh,a,One,Two,x,y\n")
    found = [(unit.id, unit.label, unit.inputs["text"]) for unit in scores.units]
    assert found == [("h#1", "x", "One"), ("h#2", "y", "Two")]


def test_tick_boxes_with_a_column_each():
    scores = scored("HITId,WorkerId,Answer.q.x,Answer.q.y\nh,a,true,false\nh,b,True,True\n")
    assert shares(scores) == {"h": {"x": 1, "y": 0.5}}


def test_toloka():
    header = "INPUT:text,OUTPUT:kind,GOLDEN:kind,HINT:text,ASSIGNMENT:assignment_id,"
    text = header + (
        "ASSIGNMENT:worker_id,ASSIGNMENT:status\n"
        "One,x,,,p1,a,APPROVED\nTwo,y,,,p1,a,APPROVED\nGold,x,x,,p1,a,APPROVED\n,,,,,,\n"
        "One,x,,,p2,b,SUBMITTED\nTwo,null,,,p2,b,SUBMITTED\nLearn,y,x,Try x,p2,b,SUBMITTED\n\n"
        "One,y,,,p3,c,REJECTED\nOne,,,,p4,d,SKIPPED\n"
    )
    scores = scored(text.replace(",", "\t"))
    assert shares(scores) == {"One": {"x": 1}, "Two": {"y": 1}}
    assert scores.skipped == dict.fromkeys(["empty", "gold", "rejected", "skipped", "training"], 1)
    assert scores.workers[0].gold_correct == 1


def annotation(worker, value, **others):
    return {"completed_by": worker, "result": [{"from_name": "q", "value": value}], **others}


@pytest.mark.parametrize("key", ["annotations", "completions"])
def test_label_studio_json(key):
    annotations = [
        annotation(1, {"choices": ["x", "y"]}),
        annotation({"id": 2}, {"choices": ["x"]}, updated_at="2024-03-02T00:00:00Z"),
        annotation(2, {"choices": ["z"]}, updated_at="2024-03-01T00:00:00Z"),
        {"completed_by": 3, "result": [], "was_cancelled": True},
        annotation(4, {"choices": ["x"]}, ground_truth=True),
    ]
    task = {"id": 7, "data": {"text": "Hi"}, key: annotations, "predictions": annotations}
    scores = scored(json.dumps([task, {"id": 8, "data": {}, key: []}], indent=1))
    assert shares(scores) == {"7": {"x": 1, "y": 0.5}}
    assert scores.skipped == {"duplicate": 1, "empty": 1, "reference": 1, "skipped": 1}
    assert [worker.gold_correct for worker in scores.workers] == [0, 1]


def test_label_studio_csv():
    text = "annotation_id,annotator,id,lead_time,q,text\n1,1,7,2.5,x,Hi\n"
    text += '2,2,7,9.1,"{""choices"": [""x"", ""y""]}",Hi\n'
    assert shares(scored(text)) == {"7": {"x": 1, "y": 0.5}}


def test_offsets_in_utf16_units_are_corrected_and_wrong_ones_reported():
    spans = [{"start": at, "end": at + 9, "text": "yesterday", "labels": ["T"]} for at in (9, 10)]
    spans += [spans[1], spans[0] | {"start": 2}]
    annotations = [annotation(worker, span) for worker, span in enumerate(spans)]
    task = {"id": 1, "data": {"text": "🎉 We met yesterday."}, "annotations": annotations}
    scores = scored(json.dumps([task]))
    assert shares(scores) == {"1": {"yesterday__9__18__T": 0.75, "yesterday__2__18__T": 0.25}}
    assert scores.warnings == [
        "file1: spans whose offsets counted UTF-16 units, and were corrected: 2",
        "file1: spans whose offsets miss the text: 1",
    ]


@pytest.mark.parametrize(
    "text",
    [
        "1,10,0\n1,11,0\n2,10,1\n2,11,1\n",
        "Pilot\n\n1;10;0\n1;11;0\n2;10;1\n2;11;1\n",
        "id,worker,answer\n1,10,0\n1,11,0\n2,10,1\n2,11,1\n",
        "unit,worker,sentiment\n1,10,0\n1,11,0\n2,10,1\n2,11,1\n",
    ],
)
def test_three_columns_need_not_all_be_named(text):
    assert shares(scored(text)) == {"1": {"0": 1}, "2": {"1": 1}}


@pytest.mark.parametrize("first", ["1,c,", "1,c", "1,a,label"])
def test_the_first_row_of_a_table_without_a_header_is_never_lost(first):
    scores = scored(f"{first}\n1,a,label\n1,b,x\n")
    assert (scores.judgments, sum(scores.skipped.values())) == (2, 1)


@pytest.mark.parametrize("cell", ["x|y", "x; y", '"x, y"', '"x\ny"'])
def test_several_labels_in_a_plain_cell_are_split_if_declared_and_else_reported(cell):
    text = f"{PLAIN}1,a,{cell}\n1,b,x\n"
    assert shares(scored(text, labels="xy")) == {"1": {"x": 1, "y": 0.5}}
    assert "give `separator`" in scored(text).warnings[0]


def test_a_declared_label_may_hold_a_separator():
    assert scored(PLAIN + "1,a,x|y\n", labels=["x|y", "x"]).units[0].label == "x|y"


def test_ids_that_a_spreadsheet_rounded_are_reported():
    assert "rounded ids such as 1.52E+12" in scored(PLAIN + "1.52E+12,a,x\n").warnings[0]


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("_unit_id;_worker_id;_tainted;q\n1;a;FALSCH;x\n1;b;WAHR;y\n", "tainted"),
        ("HITId,WorkerId,Answer.q,Approve,Reject\n1,a,x,x,\n1,b,y,,Spam\n", "rejected"),
        ("unit,worker,answer,rejected\n1,a,x,no\n1,b,y,yes\n", "rejected"),
        ("unit,worker,answer,status\n1,a,x,done\n1,b,y,Skipped\n", "skipped"),
    ],
)
def test_other_ways_of_marking_bad_work(text, reason):
    scores = scored(text)
    assert (shares(scores), scores.skipped) == ({"1": {"x": 1}}, {reason: 1})


@pytest.mark.parametrize(
    ("columns", "cells", "answer"),
    [
        ("Answer.kind.label,Answer.note", "x,Hi", "kind"),
        ("Answer.x.on,Answer.y.on", "true,false", ""),
        ("Answer.x.on,Answer.y.on,Answer.note", "true,false,yes", "boxes"),
        ("Answer.taskAnswers", '"[{""kind"": {""label"": ""x""}, ""note"": ""Hi""}]"', "kind"),
        ("Answer.taskAnswers", '"[{""x"": true, ""y"": false}]"', ""),
    ],
)
def test_mechanical_turks_own_forms(columns, cells, answer):
    assert shares(scored(f"HITId,WorkerId,{columns}\nh,a,{cells}\n", answer=answer)) == {
        "h": {"x": 1}
    }


def test_one_label_studio_task_with_its_text_under_another_name():
    span = {"start": 6, "end": 9, "text": "met"}
    task = {"id": 1, "data": {"body": "🎉 We met"}, "annotations": [annotation(1, span)]}
    assert shares(scored(json.dumps(task, indent=2))) == {"1": {"met__5__8": 1}}


@pytest.mark.parametrize(
    ("cell", "labels"),
    [
        ('["Met__0__3","met__0__3", "May , 2__5__12"]', ("met__0__3", "may , 2__5__12")),
        ('["a__0__1""b__2__3"]', ("a__0__1", "b__2__3")),
        ('["a__0__1",,"b__2__3”]', ("a__0__1", "b__2__3")),
        ("['x', 'y']", ("x", "y")),
        ("[0, 1]", ("0", "1")),
        ("[NO_ANSWER]", ("[NO_ANSWER]",)),
        ('[{"kind": {"x": true, "y": false}}]', ("x",)),
        ('{"a":"x"\\,"b":"y"},{"a":"z"}', ("x", "y", "z")),
        ("None", ("None",)),
        ('[{"startOffset": 0, "endOffset": 3, "label": "E"}]', ("__0__3__E",)),
        ('{"start": 0, "end": 3, "text": "Met", "choices": ["past"]}', ("met__0__3__past",)),
        ('{"taxonomy": [["a", "b"], ["c"]]}', ("a > b", "c")),
    ],
)
def test_answer_cells(cell, labels):
    assert split_answer(cell) == labels


@pytest.mark.parametrize(
    ("text", "reading", "message"),
    [
        ("a,b,c\n1,2,3\n", {}, "file1: name the unit column with `unit`, from: a, b, c"),
        ("unit,worker,label,choice\n1,a,x,y\n", {}, "`answer`, from: label, choice"),
        ("HITId,WorkerId,Answer.Q1,Answer.Q2\nh,a,x,y\n", {}, "`answer`, from: Q1, Q2"),
        (PLAIN + "1,a,x\n", {"answer": "vote"}, "no column 'vote'"),
        (PLAIN + "1,a,x\n\n1,b,q\n", {"labels": "xy"}, "file1, row 4: 'q' is not one of"),
        (PLAIN, {}, "no rows"),
        ("item,who,spam\n", {}, "name the worker column"),
        ('HITId,WorkerId,Answer.taskAnswers\nh,a,"[{""q"":1,""r"":2}]"', {}, "taskAnswers, q, r"),
        (PLAIN + "1,a,\n,b,x\n", {}, "left out: 1 empty, 1 incomplete"),
        ("_unit_id,_trusted_judgments,kind\n1,3,x\n", {}, "use the full report"),
        ('[{"id": 1, "data": {}, "annotations": [3]}]', {}, "task 1: not a Label Studio task"),
    ],
)
def test_bad_input_is_explained(text, reading, message):
    with pytest.raises(InputError, match=message):
        scored(text, **reading)


@pytest.mark.parametrize(
    "days", [("2/1/2019", "1/2/2019", "1/14/2019"), ("01/02/2019", "02/01/2019", "14/01/2019")]
)
def test_the_latest_judgment_counts_in_either_order_of_dates(days):
    rows = (f"1,a,{day} 10:00,,,,Hi,{kind},\n" for day, kind in zip(days, "xyz", strict=True))
    assert shares(scored(FIGURE_EIGHT + "".join(rows))) == {"1": {"x": 1}}


def test_label_studios_columns_in_capitals():
    text = "ANNOTATION_ID,ANNOTATOR,ID,LEAD_TIME,Q\n1,1,7,2.5,x\n2,2,7,9.1,y\n"
    assert shares(scored(text)) == {"7": {"x": 0.5, "y": 0.5}}


def test_experts_spans_as_pandas_saves_them():
    export = b"unit,worker,answer,doc_id,sentence_id\nu,a,x,d,1\n"
    key = b"Doc Id,Sentence Id,Token,Start Offset,End Offset\nD,1.0,Met,3.0,6.0\n"
    work = CrowdInput([Source("e", BytesIO(export))], experts=[Source("k", BytesIO(key))])
    assert load_judgments(work).notes.experts == {"u": {"met__3__6"}}


def test_what_is_not_read_in_a_folder_is_reported(tmp_path, tlink):
    for name in ("a.csv", "b.xls", "~$a.xlsx"):
        (tmp_path / name).write_text(PLAIN + "1,a,x\n1,b,x\n")
    warning = "files or folders that were not read: 1, such as b.xls"
    assert warning in tlink("crowd", "score", tmp_path).stderr
