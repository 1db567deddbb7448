"""Past each limit comes a refusal with the right status, from a server whose memory is capped."""

import os
from itertools import repeat

import grpc
import psutil
import pytest

from tests.campaigns import people
from tests.processes import Server, eventually, metric
from tlink.client.jobs import JobClient
from tlink.client.tasks import TaskClient
from tlink.document.proto import MAX_ENTRIES
from tlink.parser.checks import MAX_DOCUMENT_CHARACTERS, MAX_GIVEN_SENTENCE_WORDS
from tlink.runtime.errors import LimitError
from tlink.runtime.interceptor import MAX_LISTED
from tlink.runtime.statuses import MAX_REQUEST_BYTES
from tlink.v1 import classifier_pb2, parser_pb2
from tlink.v1.classifier_pb2_grpc import ClassifierServiceStub
from tlink.v1.document_pb2 import Document
from tlink.v1.parser_pb2_grpc import ParserServiceStub

HEADROOM = 2**30
PARAGRAPH = "The mill closed on Friday, and nobody in the town could say why it had to.\n\n"


@pytest.fixture(scope="module")
def capped(tmp_path_factory):
    server = Server(tmp_path_factory.mktemp("capped"), "--no-worker", env={"TLINK_JOB_QUOTA_MB": 1})
    process = psutil.Process(server.process.pid)
    process.rlimit(psutil.RLIMIT_DATA, (process.memory_info().data + HEADROOM,) * 2)
    yield server
    assert "stack" not in server.log()
    assert server.stop() == 0


def long_sentence():
    starts = range(0, 2 * MAX_GIVEN_SENTENCE_WORDS + 2, 2)
    return Document(
        text="a " * len(starts), sentences=[{"starts": starts, "ends": [s + 1 for s in starts]}]
    )


@pytest.mark.parametrize(
    "make",
    [
        lambda: Document(text="x" * MAX_REQUEST_BYTES),
        lambda: Document(text="x" * (MAX_DOCUMENT_CHARACTERS + 1)),
        lambda: Document.FromString(b"\x2a\x00" * (MAX_ENTRIES + 1)),
        long_sentence,
    ],
    ids=["request", "document", "events", "sentence"],
)
def test_a_document_past_a_limit_is_refused(capped, make):
    stub = ClassifierServiceStub(capped.connection.channel)
    call = stub.Annotate.future(classifier_pb2.AnnotateRequest(document=make()))
    assert call.code() is grpc.StatusCode.RESOURCE_EXHAUSTED


def test_a_request_of_countless_empty_documents_is_refused(capped):
    request = parser_pb2.ParseStreamRequest.FromString(b"\x0a\x00" * (MAX_LISTED + 1))
    with pytest.raises(LimitError, match="documents"):
        list(capped.connection.stub(ParserServiceStub).ParseStream([request]))


def test_an_endless_upload_is_cut_off(capped):
    part = classifier_pb2.ImportModelRequest(name="endless", content=bytes(2**21))
    with pytest.raises(LimitError):
        capped.connection.stub(ClassifierServiceStub).ImportModel(repeat(part))


def test_a_batch_past_the_quota_is_refused_while_judgments_are_still_stored(capped):
    jobs, tasks = JobClient(capped.connection), TaskClient(capped.connection)
    with pytest.raises(LimitError, match="quota"):
        while True:
            jobs.submit("annotate", {}, [os.urandom(100_000).hex()])
    people.start(tasks, 1, builtin_gold=False)
    people.Annotator(tasks, "ann").work()
    assert len(list(tasks.judgments("t"))) == 1


def test_a_book_is_within_the_limits_and_cancelling_stops_the_work(capped):
    def count(name, **labels):
        return metric(capped.metrics(), name, grpc_method="Annotate", **labels)

    book = Document(text=PARAGRAPH * (2_000_000 // len(PARAGRAPH) + 1))
    received, words = count("grpc_server_msg_received_total"), "tlink_words_parsed_total"
    stub = ClassifierServiceStub(capped.connection.channel)
    call = stub.Annotate.future(classifier_pb2.AnnotateRequest(document=book))
    eventually(lambda: count("grpc_server_msg_received_total") > received)
    assert stub.Annotate(
        classifier_pb2.AnnotateRequest(document={"text": PARAGRAPH})
    ).document.events
    assert call.cancel()  # so it had not been refused
    eventually(lambda: count("grpc_server_handled_total", grpc_code="Canceled"))
    assert metric(capped.metrics(), words) < 100
