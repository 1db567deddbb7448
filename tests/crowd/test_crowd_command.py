import csv
import json
import subprocess
import sys
from pathlib import Path

import pytest
from prometheus_client import REGISTRY
from pytest import approx

from tlink.api import Reporter
from tlink.api.crowd_input import score_items
from tlink.client.scores import ScoreClient
from tlink.crowd import score_servicer
from tlink.crowd.comparison import enough_workers
from tlink.crowd.scorer import Scorer
from tlink.formats.corpus import read_corpus
from tlink.protocols.scores import CrowdInput, Judgment, Options, TeamPoint
from tlink.runtime.errors import InputError, LimitError
from tlink.v1 import scores_pb2 as pb
from tlink.v1.crowd_pb2_grpc import CrowdServiceStub

EXAMPLES = Path(__file__).parents[2] / "examples" / "crowd"
JUDGMENTS, EXPERTS = EXAMPLES / "judgments.csv", EXAMPLES / "experts.csv"
COMMANDS = [
    ["score", JUDGMENTS, "--labels", "BEFORE,OVERLAP,AFTER", "--gold", EXPERTS],
    ["score", JUDGMENTS, "--method", "dawid-skene", "--min-judgments", "9"],
    ["sweep", JUDGMENTS, "--experts", EXPERTS],
    ["workers", JUDGMENTS, "--experts", EXPERTS, "--runs", "3", "--seed", "5"],
    ["cost", JUDGMENTS, "--price", "0.05", "--fee", "0.2"],
    ["cost", "--units", "10", "--workers", "3", "--price", "0.05"],
]


@pytest.fixture
def crowd(tlink):
    return lambda *arguments: json.loads(tlink("crowd", *arguments, "--format", "json").stdout)


@pytest.fixture
def table(tmp_path):
    def write(text, name="table.csv"):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return tmp_path / name

    return write


def test_a_server_gives_what_this_process_gives(tlink, crowd, serve, monkeypatch):
    monkeypatch.setattr(score_servicer, "_PAGE_BYTES", 200)
    server = ["--server", serve("crowd").address]
    for command in COMMANDS:
        assert crowd(*command, *server) == crowd(*command)
        assert tlink("crowd", *command, *server).stdout == tlink("crowd", *command).stdout
    failed = tlink("crowd", "score", JUDGMENTS, "--labels", "a", *server)
    assert failed.exit_code == 1
    assert "judgments.csv, row 2:" in failed.stderr


def test_judgments_stream_to_the_server_and_are_counted(serve, monkeypatch):
    client = ScoreClient(serve("crowd"))
    work = CrowdInput(judgments=[Judgment(str(n // 5), str(n % 7), ("x",)) for n in range(4500)])
    before = REGISTRY.get_sample_value("tlink_crowd_judgments_scored_total")
    assert client.score(work) == Scorer().score(work)
    assert REGISTRY.get_sample_value("tlink_crowd_judgments_scored_total") == before + 4500
    with pytest.raises(InputError, match="no judgment"):
        client.score(CrowdInput())
    monkeypatch.setattr(score_servicer, "MAX_UPLOAD_BYTES", 1000)
    with pytest.raises(LimitError):
        client.score(work)


def test_scores_that_are_undefined_cross_the_wire(serve):
    work = CrowdInput(judgments=[Judgment("u", "w", ("x",))], options=Options(min_judgments=2))
    assert ScoreClient(serve("crowd")).score(work) == Scorer().score(work)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["score", JUDGMENTS, "--out", "labels.json"], "must end in .csv"),
        (["score", JUDGMENTS, "--report", "missing/report.html"], "there is no folder missing"),
        (["sweep", JUDGMENTS], "give the experts' answers"),
    ],
)
def test_a_mistake_in_the_options_is_explained(tlink, arguments, message):
    assert message in tlink("crowd", *arguments).stderr


def test_the_server_exports_relations(serve):
    work = pb.CrowdWork(exports=[pb.CrowdFileChunk(name="a", content=JUDGMENTS.read_bytes())])
    stub = serve("crowd").stub(CrowdServiceStub)
    (page,) = stub.ExportRelations([pb.ExportRelationsRequest(work=work)])
    assert sum(len(document.links) for document in page.documents) == 12


def test_scoring_as_a_job(host, work):
    rows = [{"unit": 1, "worker": worker, "answer": label} for worker, label in enumerate("xxy")]
    job = host.jobs.submit("score", {"method": "majority"}, rows)
    bad = host.jobs.submit("score", {}, [*rows, {"unit": 2}])
    work()
    unit, *workers = map(json.loads, host.jobs.store.page(job.id).results)
    assert (unit["kind"], unit["id"], unit["label"]) == ("unit", "1", "x")
    assert [worker["quality"] for worker in workers] == [1, 1, 0]
    assert host.jobs.get(job.id).summary["judgments"] == 3
    assert "judgment 4" in host.jobs.get(bad.id).error


def test_an_export_as_a_job_gives_the_commands_scores(host, work, crowd):
    arguments = {"answer": "answer", "labels": "BEFORE,OVERLAP,AFTER"}
    items = score_items([str(JUDGMENTS)], arguments, Reporter())
    job = host.jobs.submit("score", arguments, items)
    work()
    scores = crowd("score", JUDGMENTS, "--labels", "BEFORE,OVERLAP,AFTER")
    expected = [(each["id"], each["quality"]) for each in scores["units"] + scores["workers"]]
    results = map(json.loads, host.jobs.store.page(job.id).results)
    assert [(each["id"], each["quality"]) for each in results] == expected


def test_the_corpus_is_read_back_with_scores_as_weights(crowd, tmp_path):
    scores = crowd("score", JUDGMENTS, "--corpus", tmp_path / "corpus.jsonl", "--threshold", "0.6")
    found = {
        (document.text, event.text): (link.relation, link.weight)
        for document in read_corpus([tmp_path / "corpus.jsonl"]).documents
        for link in document.links
        for event in document.events
        if event.id == link.event
    }
    expected = {
        (unit["inputs"]["text"], unit["inputs"]["event"]): (unit["label"], weight)
        for unit in scores["units"]
        if (weight := unit["scores"][unit["label"]]) >= 0.6
    }
    assert found == expected
    assert 0 < len(found) < len(scores["units"])


def test_a_corpus_needs_the_spans(tlink, table, tmp_path):
    path = table("unit,worker,answer,text\n1,a,before,It rained.\n")
    result = tlink("crowd", "score", path, "--corpus", tmp_path / "corpus.jsonl")
    assert "unit 1: a corpus needs event_start" in result.stderr
    assert not (tmp_path / "corpus.jsonl").exists()


def test_users_text_stays_text_in_the_report_and_the_labels(crowd, table, tmp_path):
    path = table("unit,worker,answer,text\n=A1,<b>,<i>,<script>\n=A1,w,<i>,<script>\n")
    crowd("score", path, "--report", tmp_path / "r.html", "--out", tmp_path / "labels.csv")
    page = (tmp_path / "r.html").read_text(encoding="utf-8")
    assert page.count("<svg") == 2
    assert all(f"&lt;{tag}&gt;" in page and f"<{tag}>" not in page for tag in ("script", "b", "i"))
    with (tmp_path / "labels.csv").open(encoding="utf-8-sig") as file:
        assert list(csv.reader(file))[1][:3] == ["'=A1", "<i>", "1.0"]


@pytest.mark.parametrize("command", COMMANDS[2:5])
def test_analyses_draw_plots(crowd, command, tmp_path):
    crowd(*command, "--plot", tmp_path / "plot.svg")
    assert "<svg" in (tmp_path / "plot.svg").read_text(encoding="utf-8")


def test_a_sweep_counts_what_the_crowd_missed(crowd, table):
    path = table("unit,worker,answer\n1,a,x\n1,b,x\n1,b,y\n2,a,x\n")
    experts = table("unit,label\n1,X\n1,z\n", "experts.csv")
    sweep = crowd("sweep", path, "--experts", experts, "--method", "majority")
    counts = {p["threshold"]: (p["tp"], p["fp"], p["fn"]) for p in sweep["points"]}
    assert (counts[0.5], counts[0.55], counts[1]) == ((1, 1, 1), (1, 0, 1), (1, 0, 1))
    assert sweep["best"]["threshold"] == 0.55
    assert sweep["warnings"] == ["units not counted, since they have no expert answer: 1"]


def test_the_largest_crowd_is_the_whole_one(crowd):
    curve = crowd("workers", JUDGMENTS, "--experts", EXPERTS, "--runs", "10")
    best = crowd("sweep", JUDGMENTS, "--experts", EXPERTS)["best"]
    assert curve["points"][-1] == approx({"workers": 7, "f1": best["f1"], "deviation": 0})
    assert curve["points"][0]["f1"] < best["f1"]


@pytest.mark.parametrize(
    ("f1", "enough"), [([0.6, 0.7, 0.69, 0.71], 2), ([0.7, 0.7, 0.75, 0.8], 4), ([0.8, 0.7], 1)]
)
def test_more_workers_stop_paying_once_f1_is_near_its_best(f1, enough):
    assert enough_workers([TeamPoint(n, each, 0) for n, each in enumerate(f1, 1)], 0.02) == enough


def test_cost(crowd, table):
    plan = crowd(
        "cost", "--units", 11, "--workers", 3, "--price", 0.1, "--per-page", 5, "--fee", 0.2
    )
    assert (plan["judgments"], plan["pay"], plan["total"]) == (33, 0.9, 1.08)
    times = "Sat Oct 07 03:00:00 PDT 2017,Sat Oct 07 03:01:00 PDT 2017"
    path = table(
        "HITId,WorkerId,Reward,AssignmentStatus,AcceptTime,SubmitTime,Answer.q\n"
        f"h,a,$0.15,Approved,{times},x\nh,b,$0.15,Submitted,{times},\nh,c,$0.15,Rejected,{times},x\n"
    )
    cost = crowd("cost", path, path)
    assert (cost["judgments"], cost["total"], cost["hourly_pay"]) == (2, 0.3, 9)
    assert crowd("cost", path, "--units", 100, "--workers", 5)["total"] == 75


def test_standard_input_and_folders(tlink, crowd, table):
    path = table("unit,worker,answer\n1,a,x\n1,b,x\n")
    piped = tlink("crowd", "score", "-", "--format", "json", stdin=path.read_text())
    assert json.loads(piped.stdout) == crowd("score", path.parent) == crowd("score", path)


def test_an_input_is_never_overwritten(tlink, table):
    path = table("unit,worker,answer\n1,a,x\n")
    assert "would overwrite" in tlink("crowd", "score", path, "--out", path).stderr
    for option in ("--report", "--corpus"):
        assert "must end in" in tlink("crowd", "score", option, path, path).stderr
    assert path.read_text() == "unit,worker,answer\n1,a,x\n"


def test_scoring_imports_no_heavy_library():
    command = [sys.executable, "-X", "importtime", "-m", "tlink.cli", "crowd", "score", JUDGMENTS]
    lines = subprocess.run(command, capture_output=True, text=True, check=True).stderr.splitlines()
    imported = {line.split()[-1] for line in lines}
    assert "numpy" in imported
    assert imported.isdisjoint({"grpc", "matplotlib", "openpyxl", "pydantic", "scipy", "jinja2"})


def test_a_corpus_takes_offsets_and_dates_as_spreadsheets_write_them(crowd, table, tmp_path):
    days = {"01/02/2024": "2024-02-01", "13/02/2024": "2024-02-13", "45364": "2024-03-13"}
    rows = [f"{n},a,before,It rained today.,3.0,9.0,today,{day}" for n, day in enumerate(days)]
    path = table("\n".join(["unit,worker,answer,text,event_start,event_end,time,date", *rows]))
    crowd("score", path, "--corpus", tmp_path / "corpus.jsonl")
    documents = read_corpus([tmp_path / "corpus.jsonl"]).documents
    assert [(str(d.date), d.events[0].text) for d in documents] == [
        (day, "rained") for day in days.values()
    ]


def test_a_crowd_that_is_all_screened_out_is_not_compared(tlink, table):
    path = table("unit,worker,answer,right\n" + "".join(f"{n},a,x,y\n" for n in range(3)))
    result = tlink("crowd", "sweep", path, "--gold-column", "right", "--expert-column", "right")
    assert "every worker failed the gold questions" in result.stderr
