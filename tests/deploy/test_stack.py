"""The deployment at work, as plain processes. The tests share it, and the rough ones come last."""

import json
import re
from urllib.parse import urlencode

import psutil
import pytest
import redis
import yaml
from celery import Celery

from benchmarks.faults import samples
from benchmarks.faults.kills import VICTIMS, kill_in_turn
from benchmarks.faults.load import Load
from benchmarks.faults.malformed import methods, send_malformed
from tests.campaigns import people
from tests.processes import eventually, fetch, make_certificate, metric
from tests.stack import ROOT, SERVICES, Stack
from tlink.client.campaigns import CampaignClient
from tlink.client.chronology import ChronologyClient
from tlink.client.classifier import ClassifierClient
from tlink.client.connection import Connection
from tlink.client.jobs import JobClient
from tlink.client.parser import ParserClient
from tlink.client.tasks import TaskClient
from tlink.document import Document
from tlink.protocols.campaigns import Plan, Stage
from tlink.runtime.errors import InputError, UnavailableError
from tlink.runtime.logs import request_id


@pytest.fixture(scope="module")
def stack(tmp_path_factory):
    with Stack(tmp_path_factory.mktemp("stack"), {"parser": 2}, TLINK_PROCESSES=1) as stack:
        yield stack


@pytest.fixture(scope="module")
def campaign(stack):
    """A whole round, with a client's token, through the gateway."""
    connection = stack.connect("TLINK_TOKEN")
    campaigns, tasks = CampaignClient(connection), TaskClient(connection)
    campaigns.create("round", Plan(budget="$5", rounds=1, model="bundled"), people.articles(6))
    annotators = [people.Annotator(tasks, name, "round") for name in ("ann", "bo", "cy")]
    page = fetch(annotators[0].link)
    while campaigns.status("round").stage is not Stage.FINISHED:
        for annotator in annotators:
            annotator.work()
        status = campaigns.advance("round")
    return status, page


def test_a_campaign_round_ends_in_a_stored_model(stack, campaign):
    status, page = campaign
    assert "<form" in page
    assert 0 < status.spent <= 5
    assert status.rounds[-1].labels
    assert ClassifierClient(stack.connect()).annotate(
        "It ended on Friday.", status.rounds[-1].model
    )


@pytest.mark.parametrize("name", ["parser", "worker", "redis", "cache"])
def test_the_health_checks_pass(stack, name):
    assert stack.is_healthy(name)


def test_no_process_shows_a_secret_in_its_arguments(stack):
    started = [word for process in stack.all_processes() for word in process.command]
    running = [psutil.Process(process.process.pid).cmdline() for process in stack.all_processes()]
    assert not any(secret in str([started, running]) for secret in stack.secrets.values())


def test_calls_reach_every_replica(stack):
    def parsed():
        return [metric(stack.metrics("parser", n), "tlink_documents_parsed_total") for n in (0, 1)]

    client, before = ParserClient(stack.connect()), parsed()
    for number in range(30):
        client.parse([samples.labelled(number)])
    assert all(now > then for now, then in zip(parsed(), before, strict=True))


def test_the_gateway_routes_timelines(stack):
    client = ChronologyClient(stack.connect("TLINK_TOKEN"))
    (entry,) = client.build_timeline([Document("a", "The dam opened in 1994.")]).entries
    assert entry.label == "1994"
    assert metric(stack.metrics("classifier"), "tlink_timelines_built_total") >= 1


def test_every_method_needs_a_token_and_changing_what_serves_the_administrators(stack):
    def status(method, token):
        connection = Connection(stack.address, token=token)
        call = connection.channel.stream_stream(
            f"/{method.containing_service.full_name}/{method.name}"
        )
        return call(iter([b""]), **connection.call_options({})).code().name

    assert {status(method, None) for method in methods()} == {"UNAUTHENTICATED"}
    # An exported campaign has models in it, with the documents that they learned.
    moving = [verb + noun for verb in ("Export", "Import") for noun in ("Model", "Campaign")]
    guarded = [m for m in methods() if m.name.startswith(("Activate", "Delete", *moving))]
    guarded = [method for method in guarded if method.name != "DeleteJob"]
    assert {status(method, stack.secrets["TLINK_TOKEN"]) for method in guarded} == {
        "PERMISSION_DENIED"
    }


def test_a_request_id_crosses_services_and_logs_hold_no_text_or_secret(stack, campaign):
    client, token = ClassifierClient(stack.connect()), request_id.set("trace-me")
    client.annotate("Zanzibar fell on Friday.")
    job = JobClient(stack.connect()).submit("annotate", {}, ["Zanzibar fell on Friday."])
    request_id.reset(token)
    with pytest.raises(InputError):
        JobClient(stack.connect()).submit("Zanzibar", {})
    for name in ("parser", "classifier", "active", "worker"):
        eventually(lambda name=name: any("trace-me" in p.log() for p in stack.processes[name]))
    assert job.id in stack.logs()
    assert not any(
        word in stack.logs() for word in ["Zanzibar", "/annotate/", *stack.secrets.values()]
    )
    for name in (*SERVICES, "worker"):
        assert all(
            "event" in json.loads(line) for line in stack.processes[name][0].log().splitlines()
        )


def test_an_outside_celery_client_reaches_the_queue_and_results_and_nothing_else(stack, campaign):
    url = stack.redis_url("celery", "CELERY_PASSWORD")
    judgments = [{"unit": "u", "worker": worker, "answer": "A"} for worker in "abc"]
    with Celery(broker=url, backend=url, set_as_current=False) as app:
        assert app.send_task("tlink.score", kwargs={"judgments": judgments}).get(120)["results"]
    outsider, broker = (redis.Redis.from_url(u) for u in (url, stack.redis_url("broker")))
    for command in (
        "GET tlink:jobs:bytes",
        "LPUSH tlink:x 1",
        "KEYS *",
        "FLUSHALL",
        "CONFIG GET *",
    ):
        for client in (outsider, broker):
            with pytest.raises(redis.exceptions.NoPermissionError):
                client.execute_command(*command.split())
    for command in ("RPOP celery", "DEL celery", "SET celery-task-meta-1 x", "PSUBSCRIBE *"):
        with pytest.raises(redis.exceptions.NoPermissionError):
            outsider.execute_command(*command.split())


def test_every_query_of_the_dashboard_has_data_and_every_alert_its_metrics(stack, campaign):
    Load(stack, items=1).annotate()
    with pytest.raises(InputError):
        JobClient(stack.connect()).submit("unknown", {})
    jobs = JobClient(stack.connect())
    jobs.wait(jobs.submit("score", {}, [{"unit": 1, "worker": n, "answer": 1} for n in (1, 2)]).id)

    def answer(query):
        place = f"{stack.prometheus_url}/api/v1/query?{urlencode({'query': query})}"
        return json.loads(fetch(place))["data"]["result"]

    panels = json.loads((ROOT / "deploy/grafana/dashboards/tlink.json").read_text())["panels"]
    queries = [
        t["expr"].replace("$__rate_interval", "5m") for p in panels for t in p.get("targets", ())
    ]
    (group,) = yaml.safe_load((ROOT / "deploy/prometheus/alerts.yml").read_text())["groups"]
    names = re.findall(
        r"\b(?:tlink|grpc_server)_\w+", " ".join(rule["expr"] for rule in group["rules"])
    )
    waiting = {*queries, *names, *(f'up{{job="{name}"}} == 1' for name in (*SERVICES, "worker"))}

    def all_answered():
        waiting.difference_update(filter(answer, list(waiting)))
        return not waiting

    try:
        eventually(all_answered, 60)
    finally:
        assert not waiting


def test_malformed_input_breaks_nothing(stack):
    assert send_malformed(stack, 400, seed=0)[1] == []


def test_nothing_is_lost_or_doubled_when_each_part_is_killed(stack):
    load = Load(stack, items=1_000)
    assert kill_in_turn(stack, load, len(VICTIMS)).faults == []
    assert load.judgments
    assert load.model_by_job
    assert load.timeline_by_job


def test_the_gateway_takes_tls_from_two_settings(tmp_path):
    none = dict.fromkeys(("classifier", "crowd", "active", "worker", "prometheus"), 0)
    cert, key = tmp_path / "cert.pem", tmp_path / "key.pem"
    stack = Stack(tmp_path, none, TLINK_TLS_CERT=cert, TLINK_TLS_KEY=key)
    make_certificate(cert, key, *stack.addresses["gateway"])
    with stack:
        assert ParserClient(stack.connect(tls_ca=cert)).model
        with pytest.raises(UnavailableError):
            ParserClient(stack.connect()).parse([samples.labelled(0)])
