import json
import logging
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from queue import SimpleQueue

import grpc
import pytest
from grpc_health.v1.health_pb2 import HealthCheckRequest, HealthCheckResponse
from grpc_health.v1.health_pb2_grpc import HealthStub
from prometheus_client import REGISTRY

from tests.processes import eventually, make_certificate
from tlink.client.connection import Connection
from tlink.client.jobs import JobClient
from tlink.client.parser import ParserClient
from tlink.client.tokens import TokenClient
from tlink.document import Document, Event, Failure
from tlink.parser.servicer import ParserServicer
from tlink.runtime import errors, load, statuses
from tlink.runtime.logs import JsonFormatter, request_id
from tlink.runtime.server import check_exposure, serving
from tlink.runtime.settings import Settings, load_settings
from tlink.runtime.stopping import checkpoint
from tlink.v1 import parser_pb2 as pb
from tlink.v1.parser_pb2_grpc import ParserServiceStub, add_ParserServiceServicer_to_server

TOKENS = {"token": "client-token-0123456789", "admin_token": "admin-token-0123456789"}


class Echo:
    """A parser that does as its document says."""

    model = "echo"

    def __init__(self):
        self.gate = threading.Event()
        self.waiting = 0

    def adapted(self, *_, **__):
        return self

    def parse(self, documents, **_):
        if documents[0].text == "bug":
            raise RuntimeError(f"secret {documents[0].text}")
        if documents[0].text == "wait":
            self.waiting += 1
            try:
                while not self.gate.wait(0.01):
                    checkpoint()
            finally:
                self.waiting -= 1
        return list(documents)


@pytest.fixture
def echo():
    return Echo()


@pytest.fixture
def stack():
    with ExitStack() as stack:
        yield stack


@pytest.fixture
def start(echo, stack):
    def run(parser=echo, **settings):
        servicer = ParserServicer(parser)
        port = stack.enter_context(
            serving(
                Settings(**{"port": 0} | settings),
                lambda server: add_ParserServiceServicer_to_server(servicer, server),
            )
        )
        return f"127.0.0.1:{port}"

    return run


def request(text):
    return pb.ParseRequest(document={"text": text})


def test_the_result_is_the_same_in_process_alone_and_in_a_stream(start, parser):
    client = ParserClient(Connection(start(parser)))
    documents = [Document("a", "Zoë 🙂 resigned on Friday. Nobody knew."), Document("b", "")]
    expected = parser.parse(documents, vectors=True)
    assert client.parse(documents, vectors=True) == expected
    assert client.parse(documents[:1], vectors=True) == expected[:1]
    assert client.model == parser.model


def test_pairs_come_on_request(start, parser):
    stub = Connection(start(parser)).stub(ParserServiceStub)
    document = {
        "text": "She resigned on Friday.",
        "events": [{"start": 4, "end": 12}],
        "times": [{"start": 16, "end": 22}],
    }
    (pair,) = stub.Parse(pb.ParseRequest(document=document, options={"pairs": True})).pairs
    assert (pair.event, pair.time, pair.level) == ("e1", "t1", 0)
    assert "resigned" in pair.path_tree
    requests = [pb.ParseStreamRequest(documents=[document], options={"pairs": True})]
    assert [list(r.pairs[0].pairs) for r in stub.ParseStream(requests)] == [[pair]]


def test_a_bad_document_in_a_stream_fails_alone(start):
    good, unread = Document("good", "x"), Failure("unread", "why")
    bad = [Document("span", "x", events=[Event("e", 0, 9, "")]), Document("half", "\ud83d")]
    results = list(ParserClient(Connection(start())).parse_all([good, *bad, unread, good]))
    assert [type(result) for result in results] == [Document, Failure, Failure, Failure, Document]
    assert [result.id for result in results] == ["good", "span", "half", "unread", "good"]


def test_an_error_in_the_callers_own_stream_reaches_the_caller(start):
    def documents():
        yield Document("a", "x")
        raise errors.InputError("no such file")

    with pytest.raises(errors.InputError, match="no such file"):
        list(ParserClient(Connection(start())).parse_all(documents()))


def test_garbled_bytes_are_the_callers_error(start):
    with pytest.raises(grpc.RpcError) as caught:
        Connection(start()).channel.unary_unary("/tlink.v1.ParserService/Parse")(b"\xff\xff")
    assert caught.value.code() is grpc.StatusCode.INVALID_ARGUMENT


def test_a_bug_tells_neither_the_caller_nor_the_log_what_the_text_was(start, caplog):
    stub = Connection(start()).stub(ParserServiceStub)
    token = request_id.set("trace-1")
    with pytest.raises(errors.TlinkError, match=r"bug in tlink.*trace-1") as caught:
        stub.Parse(request("bug"))
    request_id.reset(token)
    (record,) = [record for record in caplog.records if record.levelno == logging.ERROR]
    line = JsonFormatter().format(record)
    assert json.loads(line)["error"] == "RuntimeError"
    assert "secret" not in line + str(caught.value)


def test_a_librarys_log_keeps_only_its_template():
    record = logging.LogRecord("celery", 40, "", 0, "Bad message: %s", ("a secret",), None)
    assert json.loads(JsonFormatter().format(record))["event"] == "Bad message: %s"


def test_a_deadline_stops_the_work_and_is_counted(start, echo):
    labels = {"grpc_type": "unary", "grpc_service": "tlink.v1.ParserService"}
    labels |= {"grpc_method": "Parse", "grpc_code": "DeadlineExceeded"}
    before = REGISTRY.get_sample_value("grpc_server_handled_total", labels) or 0
    stub = Connection(start()).stub(ParserServiceStub)
    stub.Parse(request("warm"))
    with pytest.raises(statuses.DeadlineError):
        stub.Parse(request("wait"), timeout=1)
    eventually(lambda: REGISTRY.get_sample_value("grpc_server_handled_total", labels) == before + 1)
    assert not echo.waiting


def test_overload_sheds_calls_while_health_still_answers(start, echo):
    connection = Connection(start(max_calls=1), patience=0)
    held = ParserServiceStub(connection.channel).Parse.future(request("wait"))
    eventually(lambda: echo.waiting)
    with pytest.raises(statuses.BusyError):
        connection.stub(ParserServiceStub).Parse(request("x"))
    health = connection.stub(HealthStub).Check(HealthCheckRequest(service="tlink.v1.ParserService"))
    assert health.status == HealthCheckResponse.SERVING
    echo.gate.set()
    assert held.result().document.text == "wait"
    assert connection.stub(ParserServiceStub).Parse(request("x")).document.text == "x"


def test_stopping_lets_a_call_in_progress_end(start, echo, stack):
    connection = Connection(start())
    held = ParserServiceStub(connection.channel).Parse.future(request("wait"))
    eventually(lambda: echo.waiting)
    stopper = threading.Thread(target=stack.close)
    stopper.start()

    def is_refused():
        call = ParserServiceStub(connection.channel).GetParser.future(pb.GetParserRequest())
        return call.exception()

    eventually(is_refused)
    echo.gate.set()
    assert held.result().document.text == "wait"
    stopper.join()


def test_tokens_guard_everything_but_health(make_host, serve):
    address = serve(host=make_host(**TOKENS)).address
    for token in (None, "wrong"):
        with pytest.raises(statuses.UnauthenticatedError, match="TLINK_TOKEN"):
            JobClient(Connection(address, token=token)).get("a")
    assert Connection(address).stub(HealthStub).Check(HealthCheckRequest()).status
    client, admin = (JobClient(Connection(address, token=token)) for token in TOKENS.values())
    assert list(client.list()) == list(admin.list()) == []
    with pytest.raises(statuses.PermissionDeniedError):
        TokenClient(Connection(address, token=TOKENS["token"])).list()
    with pytest.raises(errors.NotFoundError):
        admin.delete("a")


@pytest.mark.parametrize("tokens", [{}, {"token": TOKENS["token"]}])
def test_listening_beyond_loopback_needs_the_administrators_token(tokens):
    with pytest.raises(errors.PreconditionError, match="TLINK_ADMIN_TOKEN"):
        check_exposure(Settings(host="0.0.0.0", **tokens))
    check_exposure(Settings(host="0.0.0.0", **TOKENS))


@pytest.mark.parametrize(
    ("name", "value", "cause"),
    [
        ("TLINK_TOKEN", "short", "at least 16"),
        ("TLINK_PORT", "many", "TLINK_PORT"),
        ("TLINK_TLS_CERT", __file__, "both"),
        ("TLINK_REDIS_URL", "localhost:6379", "TLINK_REDIS_URL"),
    ],
)
def test_a_bad_setting_is_named(monkeypatch, name, value, cause):
    monkeypatch.setenv(name, value)
    with pytest.raises(errors.InputError, match=cause):
        load_settings()


def test_tls_takes_two_settings(start, tmp_path):
    make_certificate(cert := tmp_path / "cert.pem", key := tmp_path / "key.pem")
    address = start(tls_cert=cert, tls_key=key)
    assert ParserClient(Connection(address, tls_ca=cert)).model == "echo"
    with pytest.raises(errors.UnavailableError, match="no tlink server answers"):
        ParserClient(Connection(address)).parse([Document("a", "x")])
    with pytest.raises(errors.InputError, match="not a PEM certificate"):
        start(tls_cert=key, tls_key=cert)


def test_a_port_in_use_is_refused(start):
    port = int(start().rpartition(":")[2])
    with pytest.raises(errors.PreconditionError, match="`port`"):
        start(port=port)


def idle_stream(connection):
    """A stream that has had one answer, and is then left open."""
    requests = SimpleQueue()
    requests.put(pb.ParseStreamRequest())
    call = ParserServiceStub(connection.channel).ParseStream(iter(requests.get, None))
    next(call)
    return call, requests


def test_idle_streams_take_no_place_and_the_oldest_of_too_many_is_ended(start, monkeypatch):
    monkeypatch.setattr(load, "MAX_IDLE", 3)
    monkeypatch.setattr(load, "_IDLE_SECONDS", 0)
    monkeypatch.setattr(load, "_ABANDONED_SECONDS", 0)
    connection = Connection(start(max_calls=2), patience=0)
    streams = [idle_stream(connection) for _ in range(5)]
    assert connection.stub(ParserServiceStub).Parse(request("x")).document.text == "x"
    eventually(lambda: any(call.done() for call, _ in streams), 10)
    for _, requests in streams:
        requests.put(None)
    ends = sorted(call.code().name for call, _ in streams)
    assert ends == ["CANCELLED", "OK", "OK", "OK", "OK"]


def test_a_client_tries_a_busy_server_again_with_its_whole_stream(start, echo):
    def shed():
        return REGISTRY.get_sample_value("tlink_calls_shed_total")

    connection, before = Connection(start(max_calls=1)), shed()
    held = ParserServiceStub(connection.channel).Parse.future(request("wait"))
    eventually(lambda: echo.waiting, 10)
    documents = [Document(str(number), "x" * 5_000) for number in range(40)]
    client = ParserClient(connection)
    with ThreadPoolExecutor(2) as pool:
        streamed = pool.submit(list, client.parse_all(iter(documents)))
        plain = pool.submit(client.parse, documents[:1])
        eventually(lambda: shed() >= before + 3, 10)
        echo.gate.set()
    assert (streamed.result(), plain.result()) == (documents, documents[:1])
    assert held.result()
