"""Who may do what, on a server with tokens."""

import json
from queue import SimpleQueue

import pytest

from benchmarks.faults.malformed import methods
from tests.campaigns import people
from tlink.client.classifier import ClassifierClient
from tlink.client.connection import Connection
from tlink.client.jobs import JobClient
from tlink.client.tasks import TaskClient
from tlink.client.tokens import TokenClient
from tlink.jobs.tasks import register_tasks
from tlink.runtime import tokens
from tlink.runtime.access import GRANTS, Permission
from tlink.runtime.contracts import permission_for
from tlink.runtime.errors import AlreadyExistsError, InputError, NotFoundError, PreconditionError
from tlink.runtime.statuses import PermissionDeniedError, UnauthenticatedError
from tlink.serving import SERVICES
from tlink.v1 import options_pb2, parser_pb2
from tlink.v1.classifier_pb2 import ExplainRequest
from tlink.v1.classifier_pb2_grpc import ClassifierServiceStub
from tlink.v1.parser_pb2_grpc import ParserServiceStub

CLIENT, ADMIN = "client-token-0123456789", "admin-token-0123456789"
VOTES = [{"unit": "u", "worker": "w", "answer": "A"}]


@pytest.fixture
def host(make_host, monkeypatch):
    monkeypatch.setattr(tokens, "LEASE_SECONDS", 0.02)
    return make_host(token=CLIENT, admin_token=ADMIN)


@pytest.fixture
def address(serve):
    return serve(*SERVICES).address


@pytest.fixture
def admin(address):
    return Connection(address, token=ADMIN)


@pytest.fixture
def named(address, admin):
    return lambda name, *grants: Connection(address, token=TokenClient(admin).add(name, grants))


def path_of(method):
    return f"/{method.containing_service.full_name}/{method.name}"


def test_every_method_states_its_permission():
    silent = [
        m.full_name for m in methods() if not m.GetOptions().Extensions[options_pb2.permission]
    ]
    assert silent == [], "add `option (permission) = ...;` to each"


def test_every_method_lets_in_exactly_those_whom_its_contract_names(address, named):
    def refused(connection):
        def status(method):
            call = connection.channel.stream_stream(path_of(method))
            return call(iter([b"\xff"]), **connection.call_options({})).code().name

        statuses = {method: status(method) for method in methods()}
        assert set(statuses.values()) == {"INVALID_ARGUMENT", "PERMISSION_DENIED"}
        return {method.name for method in statuses if statuses[method] == "PERMISSION_DENIED"}

    def needing_more(*held):
        return {m.name for m in methods() if permission_for(path_of(m)) not in ("client", *held)}

    assert refused(named("plain")) == needing_more()
    assert refused(named("trainer", "train")) == needing_more("train")
    assert refused(named("boss", *GRANTS)) == needing_more(*GRANTS) >= {"AddToken", "ExportModel"}
    assert refused(Connection(address, token=CLIENT)) == needing_more("train", "campaigns")
    guarded = {"DumpTask", "LoadTask", "ListGold", "SetCampaignBudget", "GrantQuota"}
    assert guarded <= needing_more("train", "campaigns")


def test_what_a_request_asks_for_may_need_more_than_its_method(admin, named, small_model):
    runner, owner = named("runner", "campaigns"), named("owner", "owner")
    people.start(TaskClient(runner), 1)
    ClassifierClient(admin).add("small", small_model.export())

    def explain(connection, model):
        request = ExplainRequest(documents=[{"text": "Ann resigned in 1994."}], model=model)
        return connection.stub(ClassifierServiceStub).Explain(request).documents[0].explanations

    for attempt in (lambda c: TaskClient(c).invite_owner("t"), lambda c: explain(c, "small")):
        with pytest.raises(PermissionDeniedError, match="granted 'owner'"):
            attempt(runner)
        assert attempt(owner)
    assert explain(runner, "bundled")
    with pytest.raises(PermissionDeniedError, match="granted 'train'"):
        JobClient(runner).submit("train", {"name": "mine"})


def test_a_token_sees_only_its_own_jobs(address, admin, named, host, work):
    ann, bo = JobClient(named("ann")), JobClient(named("bo"))
    unnamed = JobClient(Connection(address, token=CLIENT))
    hers, his, shared = (c.submit("score", {}, VOTES, "key").id for c in (ann, bo, unnamed))
    work()
    assert [[job.id for job in client.list()] for client in (ann, bo, unnamed)] == [
        [hers],
        [his],
        [shared],
    ]
    assert len(list(JobClient(admin).list())) == 3
    for other in (bo, unnamed):
        for attempt in (other.get, other.cancel, other.delete, other.wait, other.results):
            with pytest.raises(NotFoundError):
                list(attempt(hers))
    by_celery = register_tasks(host.jobs).tasks["tlink.jobs.results"]
    assert by_celery(shared)["results"]
    with pytest.raises(NotFoundError):
        by_celery(hers)
    assert list(ann.results(hers))
    ann.delete(hers)
    assert list(ann.list()) == []


def test_a_withdrawn_token_ends_its_open_stream_and_a_new_one_finds_its_jobs(admin, named):
    ann, requests = named("ann"), SimpleQueue()
    job = JobClient(ann).submit("score", {}, VOTES)
    responses = ann.stub(ParserServiceStub).ParseStream(iter(requests.get, None))
    requests.put(parser_pb2.ParseStreamRequest())
    next(responses)
    TokenClient(admin).withdraw("ann")
    requests.put(parser_pb2.ParseStreamRequest())
    for attempt in (lambda: next(responses), lambda: JobClient(ann).get(job.id)):
        with pytest.raises(UnauthenticatedError):
            attempt()
    requests.put(None)
    assert JobClient(named("ann")).get(job.id).id == job.id


def test_the_commands_show_a_secret_once_and_the_store_never(tlink, address, redis, monkeypatch):
    def run(*words):
        return tlink("tokens", *words, "--server", address)

    monkeypatch.setenv("TLINK_ADMIN_TOKEN", ADMIN)
    secret = run("add", "ann", "--grant", "owner").stdout.strip()
    assert list(JobClient(Connection(address, token=secret)).list()) == []
    (listed,) = json.loads(run("list", "--format", "json").stdout)["tokens"]
    assert (listed["name"], listed["grants"]) == ("ann", ["campaigns", "owner"])
    assert secret not in run("list").stdout + str(redis.hgetall("tlink-tokens"))
    assert run("withdraw", "ann").exit_code == 0
    assert "no token" in run("withdraw", "ann").stderr


def test_a_token_stored_in_format_1_opens(host, redis):
    digest = "2bb80d537b1da3e38bd30361aa855686bde0eacd7162fef6a25fe97bf527a25b"
    record = {"format": 1, "digest": digest, "created": 1.8e9, "grants": ["train"]}
    redis.hset("tlink-tokens", "ann", json.dumps(record))
    assert host.tokens.identify("Bearer secret") == ("ann", {"client", "train"})


def test_tokens_that_would_mislead_are_refused(host, make_host):
    host.tokens.add("ann", [])
    with pytest.raises(AlreadyExistsError):
        host.tokens.add("ann", [])
    for name, grants in (("", []), ("(administrator)", []), ("bo", [Permission.ADMIN])):
        with pytest.raises(InputError):
            host.tokens.add(name, grants)
    with pytest.raises(PreconditionError, match="TLINK_ADMIN_TOKEN"):
        make_host().tokens.add("bo", [])


def test_a_servers_only_token_is_its_owners(make_host):
    held = make_host(token=CLIENT).tokens.identify(f"Bearer {CLIENT}").permissions
    assert held == set(Permission) - {Permission.ADMIN}
