"""What an owner is told, and kept from doing by mistake, on the page and on the command line."""

import re

import pytest

from tests.campaigns.people import Annotator, articles, everyone_works, sentence, start
from tlink.active.campaigns import progress, running
from tlink.active.campaigns.gains import score_choices, score_spans
from tlink.active.campaigns.record import CampaignRecord, Round
from tlink.client.classifier import ClassifierClient
from tlink.crowd.tasks import controls
from tlink.crowd.tasks.pages import make_app
from tlink.document import Document
from tlink.protocols.campaigns import Plan, Team
from tlink.protocols.items import Kind
from tlink.protocols.studies import Study
from tlink.protocols.tasks import Design, OwnerAction
from tlink.reports.campaigns import status_parts
from tlink.runtime.errors import PreconditionError, UnavailableError
from tlink.serving.classifier import registry


def test_the_owners_page_advances_and_activates(campaigns, crowd, tasks, small_model, monkeypatch):
    monkeypatch.setattr(controls, "_PATIENCE_SECONDS", 60)
    link = campaigns.launch(
        "news", Plan(budget="2usd", rounds=1, model=small_model), Team(owner=True), articles(8)
    ).owner_link
    web = make_app(tasks, controls.Controls(lambda: campaigns, "the-admin-token")).test_client()
    assert re.search("(?s)Collecting round 1 of 1.*0.00 of 2.00", web.get(link).text)
    assert "still want judgments" in web.post(link, data={"action": "advance"}).text
    everyone_works(crowd)
    assert "Annotators get nothing more until you advance" in web.get(link).text
    assert re.search('(?s)Finished.*id="curve"', web.post(link, data={"action": "advance"}).text)

    form = {"action": "activate", "subject": "1"}
    assert "Put news-round-1 into service?" in web.post(link, data=form).text
    assert web.post(link, data=form | {"confirmed": "yes", "token": "no"}).status_code == 400
    assert campaigns.status("news").in_service == "bundled"
    web.post(link, data=form | {"confirmed": "yes", "token": "the-admin-token"})
    assert campaigns.status("news").in_service == "news-round-1"


def test_a_model_whose_worker_was_stopped_is_activated_only_anyway(
    campaigns, crowd, command, small_model
):
    campaigns.create("news", Plan(budget="10", rounds=1, model=small_model), articles(8))
    everyone_works(crowd)
    worker = Annotator(crowd, "a", "news")
    campaigns.advance("news")
    assert (worker.turn().complete, worker.turn().undo) == (True, "")
    command("stop", "news", "c")
    assert "a worker has been stopped" in command("activate", "news", code=1).stderr
    assert campaigns.status("news").advised is None
    command("activate", "news", "--anyway")
    shown = command("status", "news")
    assert "In service news-round-1" in shown.stdout
    assert "which is in service: a worker has been stopped" in shown.stderr


def test_a_worse_round_is_not_advised(tasks):
    start(tasks, 0)
    test = {f"t{number}": ("BEFORE", "AFTER")[number % 2] for number in range(20)}
    answers = progress.Answers(test | {"a": "AFTER", "b": "AFTER"})
    rounds = [Round(model="start", predictions=test)] + [
        Round([keys[-1]], keys, len(keys), progress.labels_digest(answers.among(keys)), predictions)
        for keys, predictions in (("a", test), ("ab", {}))
    ]
    record = CampaignRecord("t", Plan(rounds=2), 22, test=list(test), rounds=rounds)
    status = progress.status_of(record, tasks.status("t"), answers)
    assert status.warnings == (
        "Round 2's model: it does worse on the test set than the starting model.",
    )
    assert "Next       tlink campaign activate t --round 1" in status_parts(status)


def test_a_verdict_looks_past_the_commonest_label():
    test = {str(number): "OVERLAP" if number < 90 else "AFTER" for number in range(100)}
    lazy = dict.fromkeys(test, "OVERLAP")
    poor = {key: "BEFORE" if int(key) < 40 else label for key, label in test.items()}
    score = score_choices(test, lazy, poor)
    assert (score.value, score.rare, score.gain.low > 0) == (0.9, 0, True)
    assert score.gain.verdict == "worse"
    assert score_choices(test, lazy, dict.fromkeys(test, "BEFORE")).gain.verdict == "cannot-tell"
    assert score_choices(test, test, poor).gain.verdict == "better"


def test_spans_are_scored_by_f1_over_the_sentences():
    test = {str(number): "0:4 9:12" if number % 2 else "NONE" for number in range(20)}
    half = {key: "1:6" if label != "NONE" else "NONE" for key, label in test.items()}
    score = score_spans(test, test, half)
    assert (score.value, score.gain.verdict) == (1, "better")
    assert score.gain.difference == pytest.approx(1 / 3)
    assert score_spans(test, dict.fromkeys(test, "NONE"), half).gain.verdict == "worse"


def test_a_campaign_keeps_its_starting_model_and_that_models_settings(
    campaigns, crowd, connection, host, small_model
):
    campaigns.create("news", Plan(budget="5", rounds=1, model=small_model), articles(4))
    with pytest.raises(PreconditionError, match="news needs mine"):
        ClassifierClient(connection).delete("mine")
    everyone_works(crowd)
    options = (
        registry(host)
        ._model(registry(host).classifier(campaigns.advance("news").rounds[1].model).info.id)
        .options
    )
    assert (options.tree_kernel, options.cost) == ("sst", 3)
    ClassifierClient(connection).delete("mine")


def test_a_copy_under_another_name_opens_to_none_of_the_originals_links(campaigns, crowd, tasks):
    plan, team = Plan(Design(Kind.EVENTS)), Team(("ann",), owner=True)
    launched = campaigns.launch("news", plan, team, items=[sentence(0)])
    links = (
        launched.links["ann"],
        launched.owner_link,
        crowd.set_study("news", Study(1, 1, "C")) + "?PROLIFIC_PID=a",
    )
    exported, web = campaigns.export("news"), make_app(tasks).test_client()
    campaigns.restore(exported, "second")
    assert [web.get(link.replace("/news/", "/second/")).status_code for link in links] == [404] * 3
    campaigns.delete("news")
    campaigns.restore(exported)
    assert [web.get(link).status_code for link in links] == [200] * 3


def test_a_reinstated_worker_keeps_their_record(tasks):
    start(tasks, 60)
    Annotator(tasks, "a").work()
    before = tasks.status("t").workers
    for action in (OwnerAction.STOP, OwnerAction.REINSTATE):
        tasks.review("t", action, "a")
    assert tasks.status("t").workers == before
    assert before[0].gold_answered >= 7


def test_commands_say_what_became_of_a_link_and_give_a_spans_words(campaigns, crowd, command):
    campaigns.create("news", Plan(Design(Kind.EVENTS, judgments=1)), items=[sentence(0)])
    Annotator(crowd, "ann", "news").work()
    assert "no longer works" in command("invite", "news", "ann").stderr
    command("revoke", "news", "ann")
    assert "has no link" in command("reinstate", "news", "ann", code=1).stderr
    assert command("results", "news").stdout.split()[-2:] == ["sailed", "people"]
    assert command("judgments", "news").stdout.split()[-2:] == ["sailed", "person"]


def test_ties_are_settled_together_and_never_by_an_empty_form(tasks):
    start(tasks, 2, kind=Kind.EVENTS, judgments=2, builtin_gold=False)
    for name, labels in (("a", ["0:4"]), ("b", ["21:25"])):
        Annotator(tasks, name).work(lambda _, labels=labels: labels)
    web, link = make_app(tasks).test_client(), tasks.invite_owner("t")
    page = web.post(link, data={"action": "settle"}).text
    assert ("Choose an answer first" in page, page.count('value="21:25">sank')) == (True, 2)
    assert tasks.status("t").tied == 2
    web.post(
        link, data={"action": "settle", "answer:sentence-0": "21:25", "answer:sentence-1": "NONE"}
    )
    assert [result.answer for result in tasks.results("t")] == [("21:25",), ("NONE",)]


def test_run_waits_for_a_server_that_restarts(campaigns, crowd, monkeypatch):
    campaigns.create("news", Plan(Design(Kind.EVENTS)), items=[sentence(0)])
    everyone_works(crowd)
    outages, status = iter([False, True, True, False]), crowd.status

    def flaky(*arguments, **options):
        if next(outages):
            raise UnavailableError("no server")
        return status(*arguments, **options)

    monkeypatch.setattr(running, "POLL_SECONDS", 0)
    monkeypatch.setattr(crowd, "status", flaky)
    *errors, last = running.run_rounds("news", campaigns, crowd)
    assert (list(map(str, errors)), last.finished) == (["no server"] * 2, True)


def test_nobody_is_asked_when_one_event_happens_during_anothers_length(campaigns, crowd):
    pool = [
        Document(f"d{n}", f"Clerk {n} said on Monday that the strike lasted three days.")
        for n in range(6)
    ]
    status = campaigns.create("news", Plan(rounds=1, strategy="random"), pool)
    assert "length or frequency" in status.warnings[0]
    assert not any(
        "[said]" in r.item.marked and "{three" in r.item.marked for r in crowd.results("news")
    )
