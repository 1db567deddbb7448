"""The task store: queueing, gold, quota, the owner's rulings and durability."""

import random
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.campaigns.people import DAY, GOLD, Annotator, careful, careless, pair, sentence, start
from tests.processes import RedisServer
from tlink.crowd.tasks.desk import Desk
from tlink.crowd.tasks.ledger import Ledger
from tlink.crowd.tasks.rules import is_right, judgments_wanted
from tlink.crowd.tasks.service import Tasks
from tlink.protocols.items import ItemSpan, Kind
from tlink.protocols.tasks import Design, ItemOutcome, OwnerAction, Standing
from tlink.runtime.errors import AlreadyExistsError, InputError, NotFoundError, PreconditionError
from tlink.runtime.stores import open_durable


def saying(label):
    return lambda text: GOLD.get(text, (label,))


def test_each_item_gets_three_judgments_from_different_people(tasks):
    start(tasks, 5)
    done = [Annotator(tasks, name).work() for name in "abcd"]
    assert done[3] == []
    assert sorted((j.item, j.worker) for j in tasks.judgments("t")) == [
        (f"pair-{number}", worker) for number in range(5) for worker in "abc"
    ]
    status = tasks.status("t")
    assert (status.finished, status.kept, status.agreement) == (True, 15, 1)


@pytest.mark.parametrize(
    ("answers", "outcome", "winner"),
    [
        (["AFTER", "BEFORE", "AFTER"], ItemOutcome.DECIDED, ("AFTER",)),
        (["AFTER", "BEFORE", "OVERLAP"], ItemOutcome.TIED, ()),
        (["BAD-SENTENCE", "BEFORE", "BAD-SENTENCE"], ItemOutcome.BAD, ("BAD-SENTENCE",)),
        (["AFTER"], ItemOutcome.OPEN, ("AFTER",)),
    ],
)
def test_outcomes(tasks, answers, outcome, winner):
    start(tasks, 1)
    for name, answer in zip("abc", answers, strict=False):
        Annotator(tasks, name).work(saying(answer))
    (result,) = tasks.results("t")
    assert (result.outcome, result.answer) == (outcome, winner)


def test_the_owner_settles_a_tie_and_can_take_that_back(tasks):
    start(tasks, 1, judgments=2)
    Annotator(tasks, "a").work(saying("AFTER"))
    Annotator(tasks, "b").work(saying("BEFORE"))
    tasks.review("t", OwnerAction.SETTLE, "pair-0", ["not_related"])
    assert [(r.outcome, r.answer) for r in tasks.results("t")] == [("settled", ("NOT-RELATED",))]
    tasks.review("t", OwnerAction.SETTLE, "pair-0")
    assert tasks.status("t").tied == 1


def test_more_judgments_are_asked_only_on_disagreement(tasks):
    start(tasks, 2, judgments=2, max_judgments=5)
    Annotator(tasks, "a").work(lambda text: ("AFTER",) if "Ship 0001" in text else careful(text))
    for name in "bcdef":
        Annotator(tasks, name).work()
    assert [result.judgments for result in tasks.results("t")] == [2, 4]


@given(
    st.lists(st.sampled_from("xyz"), min_size=9, max_size=9), st.integers(1, 4), st.integers(0, 5)
)
def test_asking_in_steps_stops_where_asking_singly_would(votes, usual, extra):
    design = Design(judgments=usual, max_judgments=usual + extra)
    asked = 0
    while wanted := judgments_wanted(design, Counter(votes[:asked])):
        assert all(judgments_wanted(design, Counter(votes[: asked + n])) for n in range(wanted))
        asked += wanted
    assert usual <= asked <= usual + extra


def test_gold_looks_like_any_item_and_never_repeats(tasks):
    start(tasks, 60)
    shown = Annotator(tasks, "a").work()
    gold = [item for item in shown if item.text in GOLD]
    assert len(gold) == len({item.text for item in gold}) >= 7
    assert {(item.date, item.gold, len(item.id)) for item in shown} == {(DAY, (), 12)}


def test_failing_gold_discards_a_workers_judgments_and_sends_the_items_out_again(tasks):
    start(tasks, 30, judgments=1)
    spammer = Annotator(tasks, "spammer")
    assert len(spammer.work(careless)) <= 12
    assert spammer.turn().stopped
    status = tasks.status("t")
    assert (status.kept, status.open, status.gold) == (0, 30, 3)
    assert status.discarded > 0
    assert "Too few workers remain" in status.warnings[0]
    Annotator(tasks, "a").work()
    assert {result.answer for result in tasks.results("t")} == {("OVERLAP",)}


def test_a_reinstated_worker_has_their_judgments_back_and_can_fail_again(tasks):
    start(tasks, 40)
    worker = Annotator(tasks, "a")
    worker.work(careless)
    discarded = tasks.status("t").discarded
    tasks.review("t", OwnerAction.REINSTATE, "a")
    assert (tasks.status("t").kept, tasks.status("t").discarded) == (discarded, 0)
    assert worker.work(careless)
    assert worker.turn().stopped


@pytest.mark.parametrize("correction", [["NOT-RELATED"], []], ids=["corrected", "retired"])
def test_mending_gold_clears_the_worker_who_failed_on_it(tasks, correction):
    start(tasks, 30)
    Annotator(tasks, "a").work(careless)
    worst = tasks.gold("t")[0]
    assert worst.missed == 1
    tasks.review("t", OwnerAction.SETTLE, worst.item.id, correction)
    status = tasks.status("t")
    assert (status.workers[0].standing, status.discarded) == (Standing.ACTIVE, 0)


def test_own_gold_is_asked_and_adding_it_again_corrects_it(tasks):
    start(tasks, 5, builtin_gold=False)
    question = replace(pair(99), gold=("after",))
    assert [tasks.add("t", [question]) for _ in range(2)] == [1, 0]
    Annotator(tasks, "a").work()
    assert tasks.status("t").workers[0].gold_missed == 1
    tasks.add("t", [replace(question, gold=("OVERLAP",))])
    assert tasks.status("t").workers[0].gold_missed == 0


@pytest.mark.parametrize(
    ("answer", "right"),
    [(["0:4"], True), (["0:4", "5:9"], True), (["10:16"], False), (["NONE"], False)],
)
def test_ticks_are_marked_without_the_highlights(answer, right):
    assert is_right(replace(sentence(0), gold=("0:4",)), tuple(answer)) is right


def test_reloads_and_double_submits_change_nothing(tasks):
    start(tasks, 5)
    worker = Annotator(tasks, "a")
    first = worker.turn()
    assert worker.turn() == first
    second = worker.answer(first, "BEFORE")
    assert worker.answer(first, "before") == second
    with pytest.raises(PreconditionError, match="already answered that item with “BEFORE”"):
        worker.answer(first, "AFTER")
    assert [judgment.answer for judgment in tasks.judgments("t")] == [("BEFORE",)]
    worker.answer(second, *careful(second.item.text))
    with pytest.raises(PreconditionError, match="no longer open"):
        worker.answer(first, "AFTER")


def test_undo_brings_the_item_back_once(tasks):
    start(tasks, 5)
    worker = Annotator(tasks, "a")
    first = worker.turn()
    second = worker.answer(first, "BEFORE")
    again = worker.undo(second)
    assert (again.item.text, again.answered, again.undo) == (first.item.text, 0, "")
    assert worker.undo(second) == again
    assert tasks.status("t").paid == 0
    assert worker.answer(again, "AFTER").item.text == second.item.text
    assert [judgment.answer for judgment in tasks.judgments("t")] == [("AFTER",)]


def test_an_abandoned_item_returns_and_a_late_answer_counts_only_if_there_is_room(tasks, redis):
    now = [0.0]
    tasks.desk = Desk(Ledger(redis), clock=lambda: now[0])
    start(tasks, 2, judgments=1, builtin_gold=False)
    slow, slower, prompt = (Annotator(tasks, name) for name in "abc")
    first, second = slow.turn(), slower.turn()
    assert prompt.turn().item is None
    now[0] = 601
    assert prompt.turn().item.text == first.item.text
    with pytest.raises(PreconditionError, match="someone else"):
        slow.answer(first, "AFTER")
    slower.answer(second, "AFTER")
    assert [(j.item, j.worker) for j in tasks.judgments("t")] == [("pair-1", "b")]


def test_a_revoked_or_replaced_link_is_dead_and_the_work_stays(tasks):
    start(tasks, 9)
    old = Annotator(tasks, "a")
    old.work(limit=1)
    new = Annotator(tasks, "a")
    assert new.turn().answered == 1
    tasks.review("t", OwnerAction.REVOKE, "a")
    for worker in (old, new):
        with pytest.raises(NotFoundError):
            worker.turn()
    assert tasks.status("t").kept == 1


@pytest.mark.parametrize(
    ("template", "labels", "reason", "outcome"),
    [
        ("P1", ["NONE"], "", ("NONE",)),
        ("P2", ["10:16", "0:4"], "", ("0:4", "10:16")),
        ("P5", ["NONE"], "", "why"),
        ("P3", ["0:4"], " ", "why"),
        ("P7", ["21:25"], "x", "not among"),
        ("P8", ["21:25", "none"], "x", ("21:25",)),
        ("P8", ["21:999"], "x", "not among"),
        ("P8", ["0:4", "NONE"], "x", "not both"),
        ("P8", [], "x", "tick the events"),
    ],
)
def test_templates_decide_what_an_answer_needs(tasks, template, labels, reason, outcome):
    start(tasks, 1, kind=Kind.EVENTS, template=template)
    worker = Annotator(tasks, "a")
    if isinstance(outcome, str):
        with pytest.raises(InputError, match=outcome):
            worker.answer(worker.turn(), *labels, reason=reason)
    else:
        worker.answer(worker.turn(), *labels, reason=reason)
        assert tasks.judgments("t")[0].answer == outcome


def test_span_scores_list_every_candidate_and_highlight(tasks):
    start(tasks, 1, kind=Kind.EVENTS)
    for name, labels in zip("abc", [["10:16"], ["10:16", "21:25"], ["10:16"]], strict=True):
        Annotator(tasks, name).work(lambda _, labels=labels: labels)
    (result,) = tasks.results("t")
    assert list(result.scores) == ["0:4", "10:16", "21:25", "NONE"]
    assert result.scores["0:4"] == 0 < result.scores["21:25"] < 1 / 3
    assert result.answer == ("10:16",)


@pytest.mark.parametrize("quota", [None, 100])
def test_replicas_at_once_lose_double_and_overspend_nothing(redis, quota):
    replicas = [Tasks(redis) for _ in range(3)]
    start(replicas[0], 60)
    if quota:
        replicas[1].grant("t", quota)

    def work(number):
        worker, chance, answered = Annotator(replicas[0], str(number)), random.Random(number), 0
        while (turn := worker.turn()).item:
            for _ in range(chance.randint(1, 2)):
                worker.desk = chance.choice(replicas).desk
                worker.answer(turn, *careful(turn.item.text))
            answered += 1
        return answered

    with ThreadPoolExecutor(12) as pool:
        answered = sum(pool.map(work, range(12)))
    status = Tasks(redis).status("t")
    assert status == replicas[0].status("t")
    assert status.paid == answered == (quota or 180 + status.gold)
    assert max(result.judgments for result in replicas[2].results("t")) == 3


def test_acknowledged_work_survives_the_death_of_redis(tmp_path):
    server = RedisServer(tmp_path)
    try:
        tasks = Tasks(open_durable(server.url))
        start(tasks, 10)
        worker = Annotator(tasks, "a")
        worker.work(limit=6)
        before = tasks.status("t"), worker.turn()
        server.kill()
        server.start()
        restarted = Tasks(open_durable(server.url))
        assert (restarted.status("t"), restarted.desk.turn(*worker.place)) == before
    finally:
        server.stop()


def test_a_replica_notices_a_task_that_was_deleted_and_made_again(tasks, redis):
    start(tasks, 3)
    other = Tasks(redis)
    other.delete("t")
    with pytest.raises(NotFoundError):
        tasks.status("t")
    start(other, 7)
    assert tasks.status("t").items == 7


def test_a_dump_loads_whole_and_holds_no_token(tasks):
    start(tasks, 20)
    worker = Annotator(tasks, "a")
    worker.work(limit=5)
    Annotator(tasks, "b").work(careless)
    history = list(tasks.dump("t"))
    assert worker.place[1].encode() not in b"".join(history)
    tasks.load("copy", history)
    assert replace(tasks.status("copy"), name="t") == tasks.status("t")
    assert tasks.desk.turn("copy", worker.place[1]) == worker.turn()


@pytest.mark.parametrize(
    "damage",
    [
        lambda lines: [],
        lambda lines: lines[1:],
        lambda lines: lines + lines,
        lambda lines: [lines[0], *lines[2:]],
        lambda lines: [*lines, lines[1]],
        lambda lines: [lines[0].replace(b'"format":1', b'"format":2')],
        lambda lines: [line.replace(b'"answer":["OVERLAP"]', b'"answer":["X"]') for line in lines],
        lambda lines: [*lines, b"{"],
    ],
)
def test_a_damaged_history_is_refused(tasks, damage):
    start(tasks, 2)
    Annotator(tasks, "a").work()
    with pytest.raises(InputError, match="history"):
        tasks.load("copy", damage(list(tasks.dump("t"))))
    assert tasks.names() == ["t"]


def test_bad_requests_name_their_cause(tasks):
    start(tasks, 1)
    with pytest.raises(AlreadyExistsError):
        tasks.create("t", Design(judgments=5))
    with pytest.raises(InputError, match="will not do"):
        tasks.create("../t", Design())
    with pytest.raises(InputError, match="needs an event"):
        tasks.add("t", [sentence(1)])
    with pytest.raises(InputError, match="two different items"):
        tasks.add("t", [pair(0, " again")])
    with pytest.raises(InputError, match="not in its sentence"):
        replace(pair(0), event=ItemSpan(3, 99))
    with pytest.raises(NotFoundError, match="nobody"):
        tasks.review("t", OwnerAction.STOP, "nobody")
