"""The selection job, over a gRPC socket and a real Redis."""

import pytest
from prometheus_client import REGISTRY

from tests.fixtures.active import NEWS
from tlink.active.budget import Budget
from tlink.active.selection import select
from tlink.api.services import Services
from tlink.client.active import ActiveClient
from tlink.document import Document
from tlink.pipeline import predict_links
from tlink.runtime.errors import InputError, NotFoundError, PreconditionError
from tlink.v1 import active_pb2 as pb
from tlink.v1 import document_pb2
from tlink.v1.active_pb2_grpc import ActiveServiceStub

DOCUMENTS = [document_pb2.Document(id=f"d{n}", text=text) for n, text in enumerate(NEWS)]


@pytest.fixture
def connection(serve):
    return serve("active")


@pytest.fixture
def stub(connection):
    return connection.stub(ActiveServiceStub)


def picked_at_level_0():
    labels = {"strategy": "random", "level": "0"}
    return REGISTRY.get_sample_value("tlink_selection_picked_pairs_total", labels) or 0


def test_a_selection_is_started_once_and_fetched(stub, work):
    bad = document_pb2.Document(
        id="bad", text="Short.", events=[document_pb2.Event(id="e1", start=3, end=99)]
    )
    request = pb.StartSelectionRequest(
        documents=[*DOCUMENTS, bad],
        budget="$100",
        strategy=pb.SELECTION_STRATEGY_RANDOM,
        request_key="once",
    )
    job = stub.StartSelection(request).job
    assert stub.StartSelection(request).job.id == job.id
    with pytest.raises(PreconditionError):
        stub.GetSelection(pb.GetSelectionRequest(job_id=job.id))

    before = picked_at_level_0()
    work()
    selection = stub.GetSelection(pb.GetSelectionRequest(job_id=job.id))
    assert len(selection.items) == selection.pool.pairs > 0
    assert selection.cost == pytest.approx(0.12 * len(selection.items))
    assert [failure.id for failure in selection.failures] == ["bad"]
    assert picked_at_level_0() - before == selection.pool.by_level["0"] > 0
    for item in selection.items:
        assert item.sentence[item.event.start - item.sentence_start :].startswith(item.event.text)


@pytest.mark.parametrize(
    ("fields", "error", "message"),
    [
        ({"budget": ""}, InputError, "cannot read the budget"),
        ({"judgments": -1}, InputError, "at least one judgment"),
        ({"strategy": 9}, InputError, "no strategy number 9"),
        ({"exclude_keys": ["e1"]}, InputError, "exclude"),
        ({"documents": []}, InputError, "no documents"),
        ({"model": "missing"}, NotFoundError, "missing"),
    ],
)
def test_a_bad_request_makes_no_job(stub, connection, fields, error, message):
    with pytest.raises(error, match=message):
        stub.StartSelection(
            pb.StartSelectionRequest(**{"documents": DOCUMENTS, "budget": "5"} | fields)
        )
    assert list(ActiveClient(connection).jobs.list()) == []


def test_chunks_merge_into_the_pick_of_one_pass(connection, work, parser):
    # The padding spreads the pool over several chunks, and each text comes twice.
    pool = [Document(f"d{n}", text + " " * 40_000) for n, text in enumerate(NEWS * 2)]
    client = ActiveClient(connection)
    job = client.start_selection(pool, 6)
    work()
    linked = predict_links(parser, Services().classifier(None), pool)
    assert client.selection(job.id) == select(linked, Budget(6)).to_json()
