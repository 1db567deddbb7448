"""Campaigns over gRPC and on the command line, with the real parser and classifier."""

import io
import json
import zipfile
from dataclasses import replace

import pytest

from tests.campaigns.people import (
    GOLD,
    Annotator,
    articles,
    careful,
    careless,
    everyone_works,
    mturk_results,
    sentence,
)
from tlink.active.campaigns.gains import paired_gain
from tlink.active.campaigns.holding_out import hold_out
from tlink.active.campaigns.pools import Pools
from tlink.active.campaigns.service import Campaigns
from tlink.document import Document, Link, Relation
from tlink.document.pairs import pairs_of
from tlink.formats.tables.items import write_items
from tlink.protocols.campaigns import GainVerdict, Plan, Stage, Team
from tlink.protocols.classifier import TrainingOptions
from tlink.protocols.items import Kind
from tlink.protocols.tasks import Design, OwnerAction, Platform
from tlink.runtime.errors import (
    AlreadyExistsError,
    InputError,
    NotFoundError,
    PreconditionError,
    UnavailableError,
)
from tlink.runtime.metrics import STORED
from tlink.serving.campaigns import annotator
from tlink.serving.classifier import registry


def test_rounds_from_a_pool_to_a_model_that_waits_to_be_activated(campaigns, crowd, host):
    created = campaigns.create("news", Plan(budget="20", rounds=2), articles(12))
    assert (created.test_items, [each.items for each in created.rounds]) == (4, [0, 8])
    test = [result.item for result in crowd.results("news")][:4]
    with pytest.raises(PreconditionError, match="12 of 12 items still want"):
        campaigns.advance("news")

    everyone_works(crowd)
    assert campaigns.status("news").stage is Stage.READY
    first = campaigns.advance("news")
    assert [(each.items, each.labels) for each in first.rounds] == [(0, 0), (8, 8), (8, 0)]
    everyone_works(crowd)
    final = campaigns.advance("news")
    assert (final.stage, final.task.items, final.task.kept) == (Stage.FINISHED, 20, 60)
    assert campaigns.advance("news") == final
    start, _, last = final.rounds
    assert (last.model, last.labels) == ("news-round-2", 16)
    assert last.gain.difference == pytest.approx(last.accuracy - start.accuracy)
    assert last.gain.verdict is GainVerdict.CANNOT_TELL

    models = registry(host)
    assert models.classifier().info.name == "bundled"
    learned = models.classifier(last.model).info
    assert learned.examples == models.classifier().info.examples + 16
    tested = {doc.id for doc in articles(12) for item in test if item.text in doc.text}
    assert tested
    assert tested.isdisjoint(learned.documents)


def test_bad_pairs_and_ties_are_left_out_until_the_owner_settles_them(campaigns, crowd):
    campaigns.create("news", Plan(budget="10", rounds=1), articles(8))
    for name, label in zip("abc", ("BEFORE", "AFTER", "OVERLAP"), strict=True):
        Annotator(crowd, name, "news").work(lambda text, label=label: GOLD.get(text, (label,)))
    *_, bad, good = crowd.results("news")
    crowd.review("news", OwnerAction.SETTLE, bad.item.id, ["BAD-SENTENCE"])
    untrained = campaigns.advance("news")
    assert (untrained.rounds[1].model, untrained.rounds[1].gain) == ("bundled", None)
    crowd.review("news", OwnerAction.SETTLE, good.item.id, ["AFTER"])
    assert campaigns.status("news").stage is Stage.READY
    assert campaigns.advance("news").rounds[1].labels == 1
    crowd.review("news", OwnerAction.SETTLE, good.item.id, ["BEFORE"])
    assert campaigns.advance("news").rounds[1].model.startswith("news-round-1-")


def test_money_pays_for_gold_and_spam_too_and_is_never_overspent(campaigns, crowd):
    campaigns.create("news", Plan(budget="$2", rounds=1), articles(12))
    for spammer in "wxyz":
        Annotator(crowd, spammer, "news").work(careless)
    everyone_works(crowd)
    status = campaigns.status("news")
    assert (status.spent, status.limit, status.task.paid) == (2, 2, 50)
    assert "budget is spent" in status.task.warnings[0]
    with pytest.raises(InputError, match="already used more"):
        campaigns.set_budget("news", "$1")
    assert campaigns.set_budget("news", "$6").stage is Stage.COLLECTING
    everyone_works(crowd)
    assert len(campaigns.advance("news").rounds) == 3


def test_one_annotator_can_advance_a_partial_round(campaigns, crowd):
    campaigns.create("news", Plan(budget="10", rounds=2), articles(8))
    with pytest.raises(PreconditionError, match="no item of this round"):
        campaigns.advance("news", partial=True)
    Annotator(crowd, "alone", "news").work()
    assert campaigns.advance("news", partial=True).rounds[1].labels == 4


def test_export_and_import_are_whole_even_into_an_empty_store(campaigns, crowd, redis, host):
    campaigns.create("news", Plan(budget="10", rounds=2), articles(8))
    everyone_works(crowd)
    before, judgments = campaigns.advance("news"), list(crowd.judgments("news"))
    exported = campaigns.export("news")
    with pytest.raises(AlreadyExistsError):
        campaigns.restore(exported)
    assert campaigns.restore(exported, "copy").rounds == before.rounds
    redis.flushall()
    assert (campaigns.restore(exported), list(crowd.judgments("news"))) == (before, judgments)
    assert "news-round-1" in [model.name for model in registry(host).models()]
    everyone_works(crowd)
    assert campaigns.advance("news").stage is Stage.FINISHED


@pytest.mark.parametrize(
    ("member", "content"),
    [("pool.jsonl", b""), ("pool.jsonl", b"[1]"), ("campaign.json", b"{}"), ("task.jsonl", b"x")],
)
def test_a_damaged_export_is_refused(campaigns, member, content):
    campaigns.create("news", Plan(budget="4"), articles(4))
    source, damaged = zipfile.ZipFile(io.BytesIO(campaigns.export("news"))), io.BytesIO()
    with zipfile.ZipFile(damaged, "w") as file:
        for name in source.namelist():
            file.writestr(name, content if name == member else source.read(name))
    for upload in (damaged.getvalue(), content):
        with pytest.raises(InputError):
            campaigns.restore(upload, "copy")
    assert campaigns.names() == ["news"]


def test_a_refused_annotator_leaves_no_campaign_behind(campaigns, tasks):
    plan = Plan(budget="5", rounds=1)
    with pytest.raises(InputError, match="annotator's name"):
        campaigns.launch("news", plan, Team(("ann", "b" * 81)), articles(4))
    assert campaigns.names() == tasks.names() == []
    launched = campaigns.launch("news", plan, Team(("ann",), owner=True), articles(4))
    assert list(launched.links) == ["ann"]
    assert "/owner/news/" in launched.owner_link


def test_a_campaign_that_was_stored_but_not_published_is_published_later(
    tasks, redis, parser, host, monkeypatch
):
    def fail(*_):
        raise UnavailableError("the crowd service died")

    campaigns = Campaigns(redis, tasks, Pools(parser, registry(host), annotator(host)))
    with monkeypatch.context() as patch, pytest.raises(UnavailableError):
        patch.setattr(tasks, "add", fail)
        campaigns.create("news", Plan(budget="5", rounds=1), articles(4))
    assert campaigns.status("news").task.items == 5


@pytest.mark.parametrize(
    ("plan", "pool", "cause"),
    [
        (Plan(), articles(1), "at least two documents"),
        (Plan(), [*articles(1), replace(*articles(1), id="wire copy")], "at least two documents"),
        (Plan(), [Document("a", ""), Document("b", "Hello.")], "has them in 0"),
        (Plan(budget="lots"), articles(2), "cannot read the budget"),
        (Plan(budget="1"), articles(2), "at least two items"),
        (Plan(strategy="best"), articles(2), "no strategy"),
        (Plan(Design(Kind.TIMES)), [Document("a", "Hello.")], "no sentence with times"),
    ],
)
def test_a_campaign_that_cannot_work_is_refused(campaigns, plan, pool, cause):
    with pytest.raises(InputError, match=cause):
        campaigns.create("news", plan, pool)
    assert campaigns.names() == []


def test_candidates_go_out_as_far_as_the_budget_allows(campaigns, crowd):
    plan = Plan(Design(Kind.EVENTS), budget="2")
    status = campaigns.create("news", plan, items=map(sentence, range(3)))
    assert status.warnings == ("The budget covers 2 of the 3 items.",)
    campaigns.set_budget("news", "3")
    everyone_works(crowd)
    assert [result.scores["10:16"] for result in crowd.results("news")] == [1, 1, 1]
    assert campaigns.status("news").stage is Stage.FINISHED
    campaigns.delete("news")
    with pytest.raises(NotFoundError):
        crowd.status("news")


@pytest.mark.parametrize("seed", range(5))
def test_the_test_set_avoids_known_documents_and_leaves_most_for_training(seed):
    sizes = {"huge": 100, "known": 5, "a": 5, "b": 5}
    assert sorted(hold_out(sizes, 10, 0.2, {"known"}, seed)) == ["a", "b"]


@pytest.mark.parametrize(
    ("won", "lost", "same", "verdict"),
    [
        (4, 0, 0, "cannot-tell"),
        (9, 5, 100, "cannot-tell"),
        (20, 5, 75, "better"),
        (0, 9, 9, "worse"),
    ],
)
def test_a_gain_is_claimed_only_when_it_is_clear(won, lost, same, verdict):
    now, before = [True] * won + [False] * lost, [False] * won + [True] * lost
    gain = paired_gain(now + [True] * same, before + [True] * same)
    assert (gain.verdict, gain.difference) == (verdict, (won - lost) / (won + lost + same))
    assert gain.low <= gain.difference <= gain.high


def test_the_command_line_from_a_folder_to_an_active_model(
    tlink, connection, crowd, host, tmp_path
):
    def campaign(*arguments):
        result = tlink("campaign", *arguments, "--server", connection.address)
        assert result.exit_code == 0, result.stderr
        return result.stdout

    (folder := tmp_path / "articles").mkdir()
    for document in articles(8):
        (folder / f"{document.id}.txt").write_text(document.text)
    (gold := tmp_path / "gold.csv").write_text(
        "sentence,event,time,answer\nIt rained on Monday.,rained,Monday,overlap"
    )
    options = "--budget", "10", "--rounds", "1", "--invite", "a, b", "--gold", gold
    created = json.loads(campaign("create", "news", folder, *options, "--format", "json"))
    assert list(created["links"]) == ["a", "b"]
    assert "It [rained] on {Monday}." in campaign("gold", "news")
    campaign("send", "news", "--to", "mturk", "--out", tmp_path / "batch")
    assert {path.name for path in tmp_path.glob("batch/*")} == {"template.html", "items-x3.csv"}
    campaign("recall", "news")
    everyone_works(crowd)
    assert "cannot tell yet" in campaign("run", "news")
    assert "is in service" in campaign("activate", "news")
    assert registry(host).classifier().info.name == "news-round-1"

    campaign("judgments", "news", "--out", tmp_path / "judgments.csv")
    tlink("crowd", "score", tmp_path / "judgments.csv", "--corpus", tmp_path / "labels.jsonl")
    assert (tmp_path / "labels.jsonl").read_text().count('"relation"') == 10
    campaign("export", "news", "--out", tmp_path / "news.zip")
    campaign("delete", "news", "--yes")
    campaign("import", tmp_path / "news.zip")
    (tmp_path / "items.jsonl").write_bytes(write_items([sentence(0)]))
    campaign("create", "fix", tmp_path / "items.jsonl", "--items", "--task=events", "--budget=all")
    assert [line.split()[:3] for line in campaign("list").splitlines()[1:]] == [
        ["fix", "events", "collecting"],
        ["news", "relations", "finished"],
    ]


def test_the_crowd_works_the_same_from_another_process(crowd, redis, parser, host):
    campaigns = Campaigns(redis, crowd, Pools(parser, registry(host), annotator(host)))
    campaigns.create("news", Plan(budget="$2", rounds=1), articles(8))
    worker = Annotator(crowd, "a", "news")
    first = worker.turn()
    assert worker.undo(worker.answer(first, "AFTER")).item.text == first.item.text
    batch = crowd.export_items("news", Platform.MTURK)["items-x3.csv"]
    report = crowd.import_results("news", "r.csv", mturk_results(batch, {"A": careful}))
    status = campaigns.status("news")
    assert (status.task.quota, status.task.paid) == (50, report.added)
    copy = campaigns.restore(campaigns.export("news"), "copy")
    assert (copy.task.workers[1:], copy.spent) == (status.task.workers[1:], status.spent)

    families = {each.name: each for each in STORED.collect()}
    assert families["tlink_budget_spent"].samples[0].value == 2 * status.spent > 0
    assert sum(s.value for s in families["tlink_task_judgments"].samples) == 2 * report.added


def test_a_pool_that_the_starting_model_has_learned_brings_a_warning(campaigns, host, parser):
    learned = parser.parse(articles(4))
    for document in learned:
        document.id = f"renamed {document.id}"
        document.links = [Link(p.event.id, p.time.id, Relation.AFTER) for p in pairs_of(document)]
    registry(host).train("mine", learned, TrainingOptions(base="bundled"))
    (warning,) = campaigns.create("old", Plan(model="mine"), articles(4)).warnings
    assert "was trained on" in warning
    assert campaigns.create("new", Plan(model="mine"), articles(8)).warnings == ()
