"""What earlier releases stored must open, and go on working, in this one."""

from pathlib import Path

import pytest
from prometheus_client import REGISTRY

from tests.campaigns import people
from tlink.client.campaigns import CampaignClient
from tlink.client.classifier import ClassifierClient
from tlink.client.jobs import JobClient
from tlink.client.tasks import TaskClient
from tlink.document import Document
from tlink.protocols.campaigns import Stage
from tlink.runtime.backup import restore
from tlink.serving import SERVICES
from tlink.serving.batch import pipeline_for

BACKUPS = sorted(Path(__file__).with_name("stored").glob("*.backup"))


@pytest.fixture(params=BACKUPS, ids=lambda path: path.stem)
def connection(request, redis, serve):
    with request.param.open("rb") as file:
        restore(redis, file, request.param.name, replace=False)
    return serve(*SERVICES)


def test_there_is_a_backup_to_open():
    assert BACKUPS


def test_the_stored_model_is_active_and_predicts_what_it_learned(connection):
    document = ClassifierClient(connection).annotate("Mill 99 closed after 1950.")
    assert document.models["classifier"].startswith("mills@")
    assert [link.relation for link in document.links] == ["AFTER"]


def test_the_ended_job_has_its_results_and_the_waiting_ones_go_on(connection, work):
    client = JobClient(connection)
    waiting, ended = (job for job in client.list() if job.kind == "annotate")
    assert [result["times"][0]["value"] for result in client.results(ended.id)] == ["1994"]
    assert [failure.id for failure in client.failures(ended.id)] == ["2"]
    work()
    assert [result["times"][0]["value"] for result in client.results(waiting.id)] == ["1894"]
    assert {job.state for job in client.list()} == {"succeeded"}


def test_a_job_for_an_earlier_bundled_model_gets_this_one(host, work):
    job = host.jobs.submit("annotate", {}, ["It shut in 1994."])
    host.redis.hset(f"tlink:job:{job.id}", "arguments", '{"model": "bundled@05873bccb4f3"}')
    work()
    (result,) = host.jobs.store.page(job.id).results
    assert job.arguments["model"] in result.decode()


def test_the_stored_campaign_keeps_its_judgments_and_can_be_finished(connection):
    campaigns, tasks = CampaignClient(connection), TaskClient(connection)
    assert [judgment.worker for judgment in tasks.judgments("news")] == ["ann", "ann"]
    annotator = people.Annotator(tasks, "ann", "news")
    while campaigns.status("news").stage is not Stage.FINISHED:
        assert annotator.work()
        status = campaigns.advance("news")
    assert status.rounds[-1].labels


@pytest.mark.parametrize("connection", BACKUPS[:1], indirect=True, ids=["format-1"])
def test_a_stored_model_is_refitted_once_and_not_at_every_start(connection, make_host):
    refits = REGISTRY.get_sample_value("tlink_model_refits_total")
    first = ClassifierClient(connection).annotate("Mill 99 closed after 1950.")
    assert make_host().redis.keys("tlink:classifier:refitted:mills@*")
    restarted = pipeline_for(make_host(), None)
    (again,) = restarted.annotate([Document(first.id, first.text)])
    assert (again.links, again.models) == (first.links, first.models)
    assert REGISTRY.get_sample_value("tlink_model_refits_total") == refits


@pytest.mark.parametrize("connection", BACKUPS[1:], indirect=True, ids=lambda path: path.stem)
def test_stored_campaigns_of_whole_documents_go_on_from_an_adapted_model(connection):
    campaigns, tasks = CampaignClient(connection), TaskClient(connection)
    for name, part in (("dates", "dates"), ("order", "event_links")):
        assert [judgment.worker for judgment in tasks.judgments(name)] == ["ann"]
        annotator = people.Annotator(tasks, "ann", name)
        while (turn := annotator.turn()).item:
            annotator.answer(turn, *(turn.item.options[:1] or ["AFTER"]))
        model = ClassifierClient(connection).describe(campaigns.advance(name).rounds[-1].model)
        assert {"events", "times", part} <= model.parts.keys()
