"""A campaign's money: it is never overspent, and never left where it can buy nothing."""

import pytest

from tests.campaigns.budgets import WAYS, finish, open_campaigns
from tests.campaigns.people import (
    Annotator,
    articles,
    careful,
    mturk_results,
    rows_of,
    sentence,
    start,
)
from tlink.protocols.campaigns import Plan, Stage
from tlink.protocols.items import Kind
from tlink.protocols.tasks import Design, Platform
from tlink.runtime.errors import InputError, PreconditionError


@pytest.mark.parametrize("way", WAYS)
def test_a_campaign_finishes_within_every_budget_from_1_to_50usd(tasks, redis, parser, way):
    """At 0.12 a judgment, which keeps it quick. `benchmarks.campaign_budgets` tries 0.04."""
    campaigns, pool = open_campaigns(redis, tasks, parser)
    for dollars in range(1, 51):
        status = finish(campaigns, tasks, pool, dollars, "0.12", way)
        assert status.stage is Stage.FINISHED
        assert 0.6 * dollars <= status.spent <= dollars


@pytest.mark.parametrize("left", range(1, 7))
def test_the_last_of_the_money_can_be_sent_to_a_platform(tasks, left):
    start(tasks, 3)
    tasks.grant("t", left)
    while not tasks.status("t").finished:
        for name, batch in tasks.export_items("t", Platform.MTURK).items():
            if name.endswith(".csv"):
                workers = dict.fromkeys("abc"[: int(name[-5])], careful)
                assert tasks.import_results("t", name, mturk_results(batch, workers)).skipped == {}
    assert tasks.status("t").paid == left


def test_rejected_work_leaves_the_labels_and_the_spending(tasks):
    start(tasks, 10)
    batch = tasks.export_items("t", Platform.MTURK)["items-x3.csv"]
    first, each = mturk_results(batch, dict.fromkeys("abc", careful)), len(rows_of(batch))
    tasks.import_results("t", "first", first)
    rejected = mturk_results(batch, dict.fromkeys("bc", careful), AssignmentStatus="Rejected")
    assert [tasks.import_results("t", "r", rejected).withdrawn for _ in range(2)] == [2 * each, 0]
    assert tasks.import_results("t", "first", first).skipped["rejected in a later file"] == 2 * each
    tasks.load("copy", tasks.dump("t"))
    status = tasks.status("copy")
    assert (status.paid, status.kept, status.wanted) == (each, 10, 20)
    assert {judgment.worker for judgment in tasks.judgments("t")} == {"mturk:a"}
    approved = mturk_results(batch, {"b": careful}, AssignmentStatus="Approved")
    assert tasks.import_results("t", "approved", approved).added == each


def test_a_budget_covers_the_fee_and_what_is_out_on_a_platform(campaigns, crowd):
    campaigns.create("news", Plan(budget="6usd", rounds=1, fee=0.25), articles(14))
    batch = crowd.export_items("news", Platform.MTURK)["items-x3.csv"]
    with pytest.raises(InputError, match="out on a platform"):
        campaigns.set_budget("news", "2usd")
    report = crowd.import_results("news", "r", mturk_results(batch, dict.fromkeys("abc", careful)))
    status = campaigns.status("news")
    assert (status.task.quota, status.spent) == (120, pytest.approx(0.05 * report.added))


def test_a_held_item_is_not_paid_for_from_a_quota_that_was_lowered(tasks):
    start(tasks, 2)
    worker = Annotator(tasks, "a")
    turn = worker.turn()
    tasks.grant("t", 0)
    with pytest.raises(PreconditionError, match="budget has been spent"):
        worker.answer(turn, "AFTER")
    assert tasks.status("t").paid == 0


@pytest.mark.parametrize("budget", ["2", "0.5usd"])
def test_a_budget_can_be_raised_to_all(campaigns, command, budget):
    campaigns.create("news", Plan(Design(Kind.EVENTS), budget), items=map(sentence, range(9)))
    command("budget", "news", "all")
    task = campaigns.status("news").task
    assert (task.items, task.quota) == (9, None)
