"""What the pages send, and to whom."""

import re

import pytest
from redis import Redis

from tests.campaigns.people import GOLD, Annotator, careful, start
from tests.processes import free_port
from tlink.crowd.tasks.answers import highlighted
from tlink.crowd.tasks.pages import make_app
from tlink.crowd.tasks.service import Tasks
from tlink.crowd.tasks.wording import words
from tlink.protocols.items import Item, ItemSpan, Kind
from tlink.protocols.tasks import TEMPLATES


@pytest.fixture
def web(tasks):
    return make_app(tasks).test_client()


def test_only_the_words_of_a_gold_page_differ_from_a_real_one(tasks, web):
    start(tasks, 30)
    worker = Annotator(tasks, "a")
    shapes, goals = {True: set(), False: set()}, []
    while (turn := worker.turn()).item:
        response = web.get(worker.link)
        tags = re.sub(r'(value|max|aria-label)="[^"]*"| open| disabled', "", response.text)
        shape = tuple(sorted(re.findall(r"<[^>]+>", tags))), tuple(response.headers.keys())
        shapes[turn.item.text in GOLD].add(shape)
        goals.append(turn.goal)
        assert not re.search("gold|pair-", response.text, re.IGNORECASE)
        worker.answer(turn, *careful(turn.item.text))
    assert shapes[True] == shapes[False]
    assert len(shapes[True]) == 1
    assert all(goal == goals[place - place % 10] for place, goal in enumerate(goals))


def test_a_link_opens_only_its_own_page(tasks, web):
    start(tasks, 1)
    start(tasks, 1, name="other")
    link, owner_link = Annotator(tasks, "a").link, tasks.invite_owner("t")
    assert [web.get(each).status_code for each in (link, owner_link)] == [200, 200]
    for wrong in (
        link.replace("annotate", "owner"),
        owner_link.replace("owner", "annotate"),
        link.replace("/t/", "/other/"),
        link.replace("/t/", "/none/"),
        link[:-1],
    ):
        assert web.post(wrong, data={"action": "stop", "subject": "a"}).status_code == 404
    assert tasks.status("t").workers[0].standing == "active"


def test_one_annotator_cannot_answer_for_another(tasks, web):
    start(tasks, 1)
    ticket = Annotator(tasks, "a").turn().item.id
    response = web.post(Annotator(tasks, "b").link, data={"ticket": ticket, "answer": "AFTER"})
    assert (response.status_code, tasks.status("t").paid) == (409, 0)


@pytest.mark.parametrize("name", TEMPLATES)
def test_each_template_shows_its_own_parts(tasks, web, name):
    start(tasks, 1, kind=Kind.EVENTS, template=name)
    page = web.get(Annotator(tasks, "a").link).text
    assert ("<b>action</b>" in page) == (name not in ("P4", "P5", "P6"))
    assert ("If you chose none" in page) == (name in ("P2", "P5"))
    assert ("A few words will do" in page) == (name in ("P3", "P6", "P7", "P8"))
    assert ('name="missed"' in page) == (name == "P8")


def test_an_incomplete_answer_comes_back_with_its_ticks(tasks, web):
    start(tasks, 1, kind=Kind.EVENTS)
    worker = Annotator(tasks, "a")
    form = {"ticket": worker.turn().item.id, "answer": "10:16", "missed": "21:25"}
    response = web.post(worker.link, data=form)
    assert (response.status_code, response.text.count(" checked")) == (400, 2)
    assert "Say in a few words why" in response.text


@pytest.mark.parametrize(
    ("kind", "text", "spans"),
    [
        (Kind.TIMES, "next Monday", ["next Monday"]),
        (Kind.EVENTS, "stopped running", ["stopped", "running"]),
        (Kind.TIMES, "Monday, Tuesday", ["Monday", "Tuesday"]),
        (Kind.TIMES, "2019, 2020; May", ["2019", "2020", "May"]),
        (Kind.TIMES, "Monday, Jan. 3, 2021", ["Monday, Jan. 3, 2021"]),
        (Kind.TIMES, "six o'clock", ["six o'clock"]),
        (Kind.TIMES, "last week’s", ["last week"]),
    ],
)
def test_highlighted_words_make_spans(kind, text, spans):
    tapped = [label for _, label in reversed(words(Item("a", text))) if label]
    found = map(ItemSpan.from_label, highlighted(kind, text, tapped))
    assert [text[span.start : span.end] for span in found] == spans


def test_an_unreachable_store_is_said_plainly():
    app = make_app(Tasks(Redis.from_url(f"redis://127.0.0.1:{free_port()}", retry=None)))
    response = app.test_client().post("/annotate/t/x", data={"ticket": "y", "answer": "AFTER"})
    assert (response.status_code, "may not be saved" in response.text) == (503, True)


def test_an_undo_or_a_correction_that_comes_too_late_is_told(tasks, web):
    start(tasks, 5, builtin_gold=False)
    worker = Annotator(tasks, "a")
    second = worker.answer(worker.turn(), "BEFORE")
    worker.answer(second, "BEFORE")
    assert "Nothing was undone" in web.post(worker.link, data={"undo": second.undo}).text
    corrected = web.post(worker.link, data={"ticket": second.item.id, "answer": "AFTER"})
    assert "second answer was not recorded" in corrected.text
    assert [judgment.answer for judgment in tasks.judgments("t")] == [("BEFORE",)] * 2


def test_undo_shows_the_answer_with_its_highlights_and_motivation(tasks, web):
    start(tasks, 2, kind=Kind.EVENTS)
    worker = Annotator(tasks, "a")
    turn = worker.answer(worker.turn(), "10:16", "21:25", reason="both are verbs")
    page = web.post(worker.link, data={"undo": turn.undo}).text
    assert "which was “sailed; sank”" in page
    assert (page.count(" checked"), 'value="both are verbs"' in page) == (2, True)


def test_finished_work_says_so_and_cannot_be_reopened(tasks, web):
    start(tasks, 1, judgments=1)
    tasks.seal("t", final=True)
    worker = Annotator(tasks, "a")
    ticket = worker.turn().item.id
    assert (
        "nothing more to do"
        in web.post(worker.link, data={"ticket": ticket, "answer": "AFTER"}).text
    )
    assert web.post(worker.link, data={"undo": ticket}).status_code == 409
    assert tasks.status("t").finished


@pytest.mark.parametrize("quota", [None, 135])
def test_the_goal_is_near_where_the_work_ends(tasks, quota):
    start(tasks, 60)
    tasks.grant("t", quota)
    team = [Annotator(tasks, name) for name in "abc"]
    goal = 0
    while (turn := team[0].turn()).item:
        goal = turn.goal
        for worker in team:
            worker.work(limit=1)
    assert abs(goal - turn.answered) <= 3


@pytest.mark.parametrize(
    ("typed", "answer"),
    [
        ("3rd of May, 2019", "2019-05-03"),
        ("may 2019", "2019-05"),
        ("5/2019", "2019-05"),
        ("2019", "2019"),
        ("unknown", "UNKNOWN"),
        ("3/5/2019", "ambiguous"),
        ("3 May", "not a date"),
        ("2019-13", "not a date"),
    ],
)
def test_a_date_can_be_typed(tasks, web, typed, answer):
    start(tasks, 1, kind=Kind.DATES)
    worker = Annotator(tasks, "a")
    page = web.post(worker.link, data={"ticket": worker.turn().item.id, "answer": typed})
    stored = [judgment.answer for judgment in tasks.judgments("t")]
    assert (
        stored == [(answer,)] if page.status_code == 200 else (answer in page.text and not stored)
    )
