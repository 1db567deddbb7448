import csv

import orjson
import pytest
from lxml import etree

from tlink.client.audit import AuditClient
from tlink.client.tasks import TaskClient
from tlink.crowd.audit.auditor import Auditor
from tlink.document import Document, Event, Link, Relation, Time
from tlink.formats.corpora.timeml import read_timeml
from tlink.formats.corpus import read_corpus
from tlink.formats.tables.items import read_items
from tlink.protocols.items import ItemSpan, Kind
from tlink.protocols.tasks import Design
from tlink.protocols.verdicts import Verdict
from tlink.runtime.errors import InputError

BODY = (
    'The {e1 firm} {e2 said} <SIGNAL sid="s1">on</SIGNAL> {t1 2024-03-11 Monday} morning that '
    "it didn't close &amp; sell in 2019.\nStaff {e3 left}."
)
LINKS = """<TLINK lid="l1" relType="BEFORE" eventInstanceID="ei1" relatedToTime="t0"/>
<TLINK lid="l2" relType="IS_INCLUDED" eventInstanceID="ei2" relatedToTime="t1" signalID="s1"/>
<SLINK lid="l3" relType="EVIDENTIAL" eventInstanceID="ei2" subordinatedEventInstance="ei3"/>
<TLINK lid="l4" relType="AFTER" eventInstanceID="ei3" relatedToEventInstance="ei1"/>
"""


@pytest.fixture
def source(timeml):
    return timeml(BODY, LINKS)


def verdict(document, kind, **scores):
    """Scores by the words they are for, with `_` for a space."""
    spans = {}
    for words, score in scores.items():
        start = document.text.index(words.replace("_", " ").strip())
        spans[ItemSpan(start, start + len(words.strip("_")))] = score
    return Verdict(document.id, kind, ItemSpan(0, len(document.text)), spans)


def repair(auditor, path, *verdicts):
    document = read_timeml(path)
    (repaired,) = auditor.repair([document], verdicts, 0.6, {document.id: path.read_bytes()})
    return repaired


def changes(repaired):
    return [(change.action, change.kind, change.text) for change in repaired.changes]


def test_mentions_follow_the_crowd_and_the_rest_of_the_file_stays(parser, source):
    document = read_timeml(source)
    repaired = repair(
        Auditor(parser),
        source,
        verdict(document, Kind.EVENTS, firm=0.2, said=0.6, close=0.9, sell=0.59, morning=0.7),
        verdict(document, Kind.TIMES, Monday=0.3, Monday_morning=0.8, _2019=1),
    )
    assert changes(repaired) == [
        ("removed", "event", "firm"),
        ("resized", "time", "Monday morning"),
        ("refused", "event", "morning"),
        ("added", "event", "close"),
        ("added", "time", "2019"),
        ("removed", "link", "TLINK ei1 BEFORE t0"),
        ("removed", "link", "TLINK ei3 AFTER ei1"),
    ]
    root = etree.fromstring(repaired.timeml.encode())
    assert "".join(root.find("TEXT").itertext()) == document.text
    assert root.xpath("//EVENT/text()") == ["said", "close", "left"]
    assert root.xpath("//TEXT/TIMEX3/@value") == ["2024-03-11", "2019"]
    assert root.xpath("//@lid") == ["l2", "l3"]
    assert root.xpath("//@signalID") == root.xpath("//SIGNAL/@sid") == ["s1"]
    assert sorted(root.xpath("//MAKEINSTANCE/@eventID")) == sorted(root.xpath("//@eid"))
    assert root.xpath("//MAKEINSTANCE/@polarity") == ["NEG"]


def test_a_new_mention_takes_the_place_of_a_signal(parser, source):
    scores = verdict(read_timeml(source), Kind.TIMES, Monday=0, _on_Monday=1)
    root = etree.fromstring(repair(Auditor(parser), source, scores).timeml.encode())
    assert root.xpath("//TEXT/TIMEX3/text()") == ["on Monday"]
    assert root.xpath("//SIGNAL | //@signalID") == []


def test_agreement_changes_nothing(parser, source):
    repaired = repair(Auditor(parser), source, verdict(read_timeml(source), Kind.EVENTS, said=1))
    assert repaired.changes == []
    assert repaired.timeml.partition("\n")[2].strip() == source.read_text()


def test_a_corpus_of_another_format_keeps_the_links_that_timeml_can_hold(parser):
    events = [Event("a", 3, 7, "rose"), Event("b", 12, 16, "fell"), Event("c", 18, 21, "hit")]
    links = [
        Link(e, "d", Relation(r)) for e, r in (("a", "BEFORE"), ("b", "VAGUE"), ("c", "AFTER"))
    ]
    times = [Time("d", 22, 27, "today")]
    document = Document("x", "It rose and fell, hit today", None, [], events, times, links)
    (repaired,) = Auditor(parser).repair(
        [document], [verdict(document, Kind.EVENTS, hit=0)], 0.5, {}
    )
    assert [text for _, _, text in changes(repaired)] == ["hit", "b VAGUE d", "c AFTER d"]
    assert etree.fromstring(repaired.timeml.encode()).xpath("//@relType") == ["BEFORE"]


def test_a_server_repairs_alike_and_checks_its_input(parser, source, serve):
    client, document = AuditClient(serve("crowd")), read_timeml(source)
    scores = verdict(document, Kind.EVENTS, firm=0.2, close=0.9)
    assert repair(client, source, scores) == repair(Auditor(parser), source, scores)
    assert client.candidates([document], Kind.TIMES) == Auditor(parser).candidates(
        [document], Kind.TIMES
    )
    with pytest.raises(InputError, match="0:999 is not a span"):
        repair(client, source, Verdict("doc", Kind.EVENTS, ItemSpan(0, 9), {ItemSpan(0, 999): 1}))


def sent(tlink, out, *arguments):
    result = tlink("repair", "candidates", *arguments, "--out", out)
    assert result.exit_code == 0, result.stderr
    return read_items((out / "items.jsonl").read_bytes(), "items")


def test_candidates_come_from_experts_systems_and_other_sentences(tlink, timeml, tmp_path):
    corpus = timeml("The {e1 table} {e2 broke}. A table stood by the green door.")
    system = timeml(
        "\n\nThe table broke .\nA table stood by the {e1 green} door .", folder="system"
    )
    items = sent(tlink, tmp_path / "out", corpus, "--system", system)
    words = {item.text[:5]: {item.text[s.start : s.end] for s in item.candidates} for item in items}
    assert words["The t"] == {"table", "broke"}
    assert {"table", "green"} <= words["A tab"]
    assert words["A tab"].isdisjoint({"A", "the", "."})


def ticks(item):
    verbs = ("said", "close", "sell", "left")
    return [span.label for span in item.candidates if item.text[span.start : span.end] in verbs]


def assert_repaired(result, out):
    assert result.exit_code == 0, result.stderr
    (document,) = read_corpus([out]).documents
    assert (
        {"said", "left"} <= {e.text for e in document.events} <= {"said", "close", "sell", "left"}
    )
    with (out / "changes.csv").open(encoding="utf-8-sig") as file:
        assert ["doc", "removed", "event", "e1", "firm"] in [row[:5] for row in csv.reader(file)]


def test_through_a_task_on_a_server(tlink, source, serve, tmp_path):
    items = {item.text: item for item in sent(tlink, tmp_path / "round", source)}
    tasks = TaskClient(connection := serve("crowd"))
    tasks.create("fix", Design(Kind.EVENTS, "P1", judgments=2, builtin_gold=False))
    tasks.add("fix", list(items.values()))
    for link in tasks.invite("fix", ["ann", "bo"]).values():
        turn = tasks.turn("fix", token := link.rpartition("/")[2])
        while turn.item:
            turn = tasks.answer("fix", token, turn.item.id, ticks(items[turn.item.text]))
    arguments = ("--campaign", "fix", "--server", connection.address, "--out", tmp_path / "out")
    assert_repaired(tlink("repair", "apply", source, *arguments), tmp_path / "out")


def test_through_mechanical_turk(tlink, source, tmp_path):
    items = {
        item.text: item for item in sent(tlink, tmp_path / "hits", source, "--platform", "mturk")
    }
    with (tmp_path / "hits" / "items-x15.csv").open(encoding="utf-8-sig") as file:
        hits = [hit for hit in csv.DictReader(file) if hit["text"] in items]
    lines = ["HITId,WorkerId,AssignmentStatus,Input.item,Answer.answer"] + [
        f"{hit['item']},W{worker},Approved,{hit['item']},{'|'.join(ticks(items[hit['text']]))}"
        for hit in hits
        for worker in range(15)
    ]
    (results := tmp_path / "batch.csv").write_text("\n".join(lines))
    arguments = ("--items", tmp_path / "hits" / "items.jsonl", "--results", results)
    assert_repaired(
        tlink("repair", "apply", source, *arguments, "--out", tmp_path / "out"), tmp_path / "out"
    )


def test_from_a_table_in_other_tokens(tlink, source, tmp_path):
    sentence = "The firm said on Monday morning that it did n't close & sell in 2019 ."
    labels = {"firm__4__8": 0.1, "close__49__54": 0.9, "no_event": 0, "absent__0__6": 1}
    rows = [
        f"DOC;{sentence};{label};{str(score).replace('.', ',')}" for label, score in labels.items()
    ]
    (table := tmp_path / "scores.csv").write_text("\n".join(["doc_id;sentence;label;score", *rows]))
    result = tlink(
        "repair", "apply", source, "--scores", table, "--out", tmp_path / "out", "--format", "json"
    )
    assert_repaired(result, tmp_path / "out")
    assert [c["text"] for c in orjson.loads(result.stdout)["changes"]][:2] == ["firm", "close"]
    assert "labels that match no words of their document: 1" in result.stderr


def test_scores_of_a_changed_text_are_refused(tlink, source, tmp_path):
    result = {
        "item": {"id": "events:0:doc", "text": "Other words."},
        "outcome": "decided",
        "judgments": 3,
    }
    (scores := tmp_path / "results.jsonl").write_bytes(orjson.dumps(result))
    refused = tlink("repair", "apply", source, "--scores", scores, "--out", tmp_path / "out")
    assert "doc has changed" in refused.stderr
    assert not (tmp_path / "out").exists()


def test_the_corpus_is_never_overwritten(tlink, source):
    result = tlink("repair", "candidates", source, "--out", source.parent)
    assert (result.exit_code, "not empty" in result.stderr) == (1, True)


def test_from_labels_that_crowd_score_wrote(tlink, source, tmp_path):
    name, table, labels = read_timeml(source).id, tmp_path / "table.csv", tmp_path / "labels.xlsx"
    rows = (f"1,{worker},close|no such word,{name},it didn't close & sell" for worker in "ab")
    table.write_text("\n".join(["unit,worker,answer,document,text", *rows]))
    tlink("crowd", "score", table, "--separator", "|", "--threshold", 0, "--out", labels)
    result = tlink("repair", "apply", source, "--scores", labels, "--out", tmp_path / "repaired")
    assert "whose words are not in the sentence just once: 1" in result.stderr
    (repaired,) = read_corpus([tmp_path / "repaired"]).documents
    assert "close" in [event.text for event in repaired.events]


def test_scored_sentences_may_come_in_any_order(tlink, source, tmp_path):
    first = "The firm said on Monday morning that it did n't close & sell in 2019 ."
    rows = ["doc,Staff left .,left__6__10,0", f"doc,{first},close__49__54,1"]
    (table := tmp_path / "scores.csv").write_text("\n".join(["doc_id,sentence,label,score", *rows]))
    arguments = ("--scores", table, "--out", tmp_path / "out", "--format", "json")
    changes = orjson.loads(tlink("repair", "apply", source, *arguments).stdout)["changes"]
    assert {"close", "left"} <= {change["text"] for change in changes}
