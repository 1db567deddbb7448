"""A language model as an annotator, behind a mock of an OpenAI-compatible server."""

import json
import re
from decimal import Decimal

import pytest

from tests.campaigns.mock_server import serving
from tests.campaigns.people import GOLD, ITEMS, Annotator, articles, everyone_works, pair, start
from tlink.crowd.endpoints import chat as chatting
from tlink.crowd.endpoints.chat import Allowance, Chat
from tlink.crowd.endpoints.prompts import messages_for, read_reply
from tlink.crowd.endpoints.working import ModelShift
from tlink.protocols.campaigns import Plan
from tlink.protocols.items import Kind
from tlink.protocols.tasks import Design, OwnerAction
from tlink.runtime.errors import InputError, LimitError, PreconditionError, UnavailableError

USAGE = {"prompt_tokens": 300, "completion_tokens": 5}
HELLO = [{"role": "user", "content": "Hello"}]


def completion(text, usage=USAGE):
    return 200, {"choices": [{"message": {"content": text}}], "usage": usage}


def knowing(otherwise):
    """Is right on the gold, and gives one reply to all else."""

    def reply(request):
        shown = re.sub(r"[][{}]", "", request.body["messages"][1]["content"])
        right = next((gold[0] for text, gold in GOLD.items() if text in shown), otherwise)
        return completion(f"Answer: {right}")

    return reply


def work(tasks, server, allowance=None, decisive=False):
    chat = Chat(server.url, "m", allowance or Allowance(items=1000))
    shift = ModelShift(chat, tasks.desk, "t", tasks.enlist("t", "m", decisive=decisive))
    list(shift.work())
    return shift


@pytest.fixture(autouse=True)
def no_pauses(monkeypatch):
    monkeypatch.setattr(chatting, "RETRIES", chatting.RETRIES.new(backoff_factor=0))


def test_its_labels_are_marked_cost_no_quota_and_leave_the_test_set_to_people(
    campaigns, crowd, command, small_model, monkeypatch
):
    campaigns.create(
        "news", Plan(Design(judgments=1), "1usd", rounds=1, model=small_model), articles(12)
    )
    monkeypatch.setenv("MY_KEY", "secret")
    with serving(knowing("OVERLAP")) as server:
        options = "--url", server.url + "/v1", "--model", "m", "--key-variable", "MY_KEY"
        done = json.loads(command("work", "news", *options, "--budget=99", "--format=json").stdout)
    first = server.requests[0]
    assert (first.path, first.headers["Authorization"]) == ("/v1/chat/completions", "Bearer secret")
    assert (
        "The ship, [built] in Glasgow, sails {next June}." in first.body["messages"][0]["content"]
    )
    status = campaigns.status("news")
    assert (status.spent, status.task.by_model, status.test_labels) == (0, done["answered"], 0)
    assert status.task.open == status.test_items
    assert status.task.workers[0].gold_answered > 0
    assert {judgment.by_model for judgment in crowd.judgments("news")} == {True}
    everyone_works(crowd)
    last = campaigns.advance("news").rounds[-1]
    assert last.model_made == last.labels > 0
    assert "model" in command("results", "news").stdout.splitlines()[-1].split()


def test_people_are_asked_only_where_a_decisive_model_and_tlink_disagree(campaigns, crowd, command):
    campaigns.create("news", Plan(budget="20", rounds=1, strategy="random"), articles(12))
    with serving(knowing("OVERLAP")) as server:
        command("work", "news", "--url", server.url, "--model=m", "--budget=99", "--decisive")
    assert "Authorization" not in server.requests[0].headers
    everyone_works(crowd)
    found = {
        (each.item.guess == ("OVERLAP",), each.judgments, each.by_model)
        for each in crowd.results("news")
    }
    assert found == {(True, 1, 1), (False, 3, 0)}
    crowd.review("news", OwnerAction.STOP, "model:m")
    assert {r.item.guess for r in crowd.results("news") if r.outcome == "open"} == {("OVERLAP",)}


def test_a_model_that_fails_the_gold_is_stopped(tasks):
    start(tasks, 40)
    with serving(lambda _: completion("4")) as server:
        assert "stopped" in work(tasks, server).ended
    assert len(server.requests) <= 12
    assert {result.judgments for result in tasks.results("t")} == {0}


@pytest.mark.parametrize("usage", [USAGE, None, {"prompt_tokens": -9, "completion_tokens": 0}])
def test_no_request_is_made_that_the_money_might_not_cover(tasks, usage):
    start(tasks, 40, builtin_gold=False)
    allowance = Allowance(None, Decimal("0.05"), Decimal(10), Decimal(30))
    with serving(lambda _: completion("2", usage)) as server:
        shift = work(tasks, server, allowance)
    assert shift.ended == "its budget is spent"
    assert 0 < shift.answered == len(server.requests) < 40
    assert shift.answered * allowance.cost(300, 5) <= shift.chat.spent <= allowance.money


def test_a_budget_of_items_counts_the_gold(tasks):
    start(tasks, 40)
    with serving(knowing("2")) as server:
        assert work(tasks, server, Allowance(items=7)).answered == len(server.requests) == 7


def test_a_bad_reply_is_asked_again_once_and_then_left_to_people(tasks):
    start(tasks, 3, judgments=1, builtin_gold=False)
    replies = iter(["Hm.", "Answer: 1", "1 or 3", None, "AFTER"])
    with serving(lambda _: completion(next(replies))) as server:
        shift = work(tasks, server)
    assert (shift.answered, shift.skipped) == (2, 1)
    assert [item.text for item in Annotator(tasks, "ann").work()] == [pair(1).text]
    assert [result.answer for result in tasks.results("t")] == [
        ("BEFORE",),
        ("OVERLAP",),
        ("AFTER",),
    ]


@pytest.mark.parametrize("reply", [completion("I cannot help."), (200, {"choices": []}), (200, [])])
def test_a_model_that_never_answers_is_given_up_on(tasks, reply):
    start(tasks, 40)
    with serving(lambda _: reply) as server:
        assert "5 items in a row" in work(tasks, server).ended
    assert (len(server.requests), tasks.status("t").by_model) == (10, 0)


def test_a_busy_server_is_tried_again_and_a_reasoning_model_gets_its_own_settings():
    replies = iter(
        [
            (429, {}, {"Retry-After": "0"}),
            (503, {}),
            (400, {"error": {"message": "Use 'max_completion_tokens' instead."}}),
            (400, {"error": "response_format is not supported"}),
            completion("Hi"),
        ]
    )
    with serving(lambda _: next(replies)) as server:
        assert Chat(server.url, "m", Allowance(items=1)).reply(HELLO, {}) == "Hi"
    assert server.requests[-1].body.keys() == {"model", "messages", "max_completion_tokens"}


@pytest.mark.parametrize(
    ("reply", "error", "requests"),
    [
        ((500, {}), UnavailableError, 6),
        ((401, {"error": "wrong key: secret"}), PreconditionError, 1),
        ((307, {}, {"Location": "/elsewhere"}), PreconditionError, 1),
        ((200, b"<html>"), PreconditionError, 1),
        (completion("x" * 2**20), LimitError, 1),
    ],
)
def test_a_failing_server_gives_an_error_without_the_key(reply, error, requests):
    with serving(lambda _: reply) as server, pytest.raises(error) as raised:
        Chat(server.url, "m", Allowance(items=1), key="secret").reply(HELLO, {})
    assert (len(server.requests), "secret" in str(raised.value)) == (requests, False)


@pytest.mark.parametrize(
    ("kind", "reply", "answer"),
    [
        (Kind.RELATIONS, "<think>Answer: 1</think>\n**Answer:** 3.", ("AFTER",)),
        (Kind.RELATIONS, '```json\n{"answer": 2}\n```', ("OVERLAP",)),
        (Kind.RELATIONS, '{"answer": ["1", "2"]}', None),
        (Kind.RELATIONS, '{"answer": null}', None),
        (Kind.EVENTS, '{"answer": ["2"], "missed": ["sank"], "why": ""}', ("10:16", "21:25")),
        (Kind.EVENTS, '{"answer": [], "missed": []}', ("NONE",)),
        (Kind.RELATIONS, "not related", ("NOT-RELATED",)),
        (Kind.RELATIONS, "Answer: 9", None),
        (Kind.RELATIONS, "1. before\n2. during", None),
        (Kind.RELATIONS, "<think>Answer: 1", None),
        (Kind.ORDER, "1. [left] happens before {sank}", ("BEFORE",)),
        (Kind.DATES, "Answer: 1", ("2019-05-03",)),
        (Kind.DATES, "Answer: 2019", ("2019",)),
        (Kind.DATES, "Answer: 3", ("UNKNOWN",)),
        (Kind.EVENTS, "Answer: 2\nMissed: sank; flew\nWhy: verbs", ("10:16", "21:25")),
        (Kind.EVENTS, "Answer: none", ("NONE",)),
        (Kind.EVENTS, "Answer: 1 and 7", None),
        (Kind.EVENTS, "There are 2 events.", None),
    ],
)
def test_only_a_clear_reply_is_an_answer(kind, reply, answer):
    design, item = Design(kind), ITEMS[kind](0)
    assert "[sailed]" in (shown := messages_for(design, item)[1]["content"]) or "{sank}" in shown
    if answer:
        assert read_reply(design, item, reply)[0] == answer
    else:
        with pytest.raises(InputError):
            read_reply(design, item, reply)
