"""ClassifierService on a real socket and a real Redis."""

import threading
from dataclasses import replace

import pytest
from prometheus_client import REGISTRY

from tests.fixtures.classifier import report, reports
from tlink.chronology.stage import place_events
from tlink.classifier import store
from tlink.classifier.classifier import Classifier
from tlink.classifier.evaluation.runs import evaluate
from tlink.classifier.registry import Registry
from tlink.client.classifier import ClassifierClient
from tlink.client.jobs import JobClient
from tlink.document import Document, Failure
from tlink.jobs import State
from tlink.pipeline import Pipeline
from tlink.protocols.classifier import TrainingOptions
from tlink.runtime.errors import (
    AlreadyExistsError,
    InputError,
    LimitError,
    NotFoundError,
    PreconditionError,
)
from tlink.runtime.stores import open_durable

TEXT = Document("text", "The dam opened in 1994 and closed last year.")


@pytest.fixture
def connection(serve):
    return serve("classifier")


@pytest.fixture
def client(connection):
    return ClassifierClient(connection)


@pytest.fixture
def small(client, small_model):
    return client.add("small", small_model.export())


def test_text_gets_the_same_links_as_in_process(client, parser):
    (expected,) = Pipeline(parser, Classifier.load(), place_events).annotate([TEXT])
    before = REGISTRY.get_sample_value("tlink_link_confidence_count")
    assert expected.links
    assert client.annotate(TEXT, sentences=True) == expected
    assert client.annotate(TEXT) == replace(expected, sentences=[])
    assert REGISTRY.get_sample_value("tlink_link_confidence_count") - before == 2 * len(
        expected.links
    )


def test_a_bad_document_fails_alone_in_a_stream(client):
    bad = replace(report("bad"), text="short")
    first, failure, last = client.annotate_all([TEXT, bad, TEXT])
    assert first == last
    assert isinstance(failure, Failure)
    with pytest.raises(InputError):
        client.annotate(bad)


def test_a_remote_classifier_is_the_local_one(client, small, small_model, parser, monkeypatch):
    local, remote, documents = Classifier(small_model), client.classifier("small"), reports(3, 1)
    documents = parser.parse(documents, vectors=True)
    documents[0].links = []
    assert remote.info == local.info
    assert remote.classify(documents) == local.classify(documents)
    monkeypatch.setattr(remote, "classify", None)  # one call a document is enough
    assert remote.explain(documents, 2) == local.explain(documents, 2)


def test_evaluate_gives_the_local_scores(client, small, small_model, parser):
    documents = reports(6)
    expected, _ = evaluate(documents, parser, Classifier(small_model), Classifier.load())
    found = client.evaluate(documents, "small", against="bundled")
    assert found.trained_on == [document.id for document in documents]
    assert found.against.p_value == expected.against.p_value
    assert found.relations.confusion["AFTER"].predictions == expected.relations.confusion["AFTER"]
    assert found.times.value_f1 == expected.times.value_f1


def test_a_model_from_import_to_deletion(client, small, small_model):
    assert [(m.name, m.active) for m in client.models()] == [("bundled", True), ("small", False)]
    assert client.export("small") == small_model.export()
    assert client.add("small", small_model.export()) == small
    client.activate("small")
    assert client.annotate(TEXT).models["classifier"] == small.id
    assert client.annotate(TEXT, "bundled").models["classifier"].startswith("bundled@")
    with pytest.raises(PreconditionError, match="active"):
        client.delete("small")
    client.activate("bundled")
    client.delete("small")
    with pytest.raises(NotFoundError):
        client.annotate(TEXT, "small")
    with pytest.raises(NotFoundError):
        client.activate(small.id)
    assert client.annotate(TEXT, small.id).links, "a job that started with it keeps it"


def test_bad_requests_are_refused(client, small, monkeypatch):
    with pytest.raises(AlreadyExistsError):
        client.add("small", client.export("bundled"))
    with pytest.raises(AlreadyExistsError):
        client.start_training("bundled", reports(2), TrainingOptions())
    with pytest.raises(NotFoundError):
        client.start_training("new", reports(2), TrainingOptions(base="absent"))
    with pytest.raises(InputError, match="not a readable tlink model"):
        client.add("junk", b"junk")
    with pytest.raises(InputError, match="cannot name"):
        client.add("../x", client.export("small"))
    with pytest.raises(InputError, match="required"):
        client.delete("")
    with pytest.raises(PreconditionError):
        client.delete("bundled")
    monkeypatch.setattr(store, "MAX_MODELS", 1)
    with pytest.raises(LimitError):
        client.add("another", client.export("small"))


def test_activation_reaches_a_busy_replica_at_once(client, small, serve, make_host):
    replica = ClassifierClient(serve("classifier", host=make_host()))
    seen, stop = [], threading.Event()

    def annotate():
        while not stop.wait(0.01):
            seen.append(replica.annotate(TEXT).models["classifier"])

    bundled = replica.annotate(TEXT).models["classifier"]
    (thread := threading.Thread(target=annotate)).start()
    try:
        client.activate("small")
        assert replica.annotate(TEXT).models["classifier"] == small.id
    finally:
        stop.set()
        thread.join()
    assert seen == [bundled] * seen.count(bundled) + [small.id] * seen.count(small.id)


def test_training_is_a_job_that_can_be_repeated_or_cancelled(client, connection, work, small_model):
    jobs = JobClient(connection)
    first, again, other, cancelled = (
        client.start_training(name, reports(count), TrainingOptions()).id
        for name, count in [("small", 40), ("small", 40), ("small", 5), ("cancelled", 5)]
    )
    jobs.cancel(cancelled)
    work()
    ended = [jobs.get(job) for job in (first, again, other)]
    (stored,) = client.models()[1:]
    succeeded = [job for job in ended if job.state is State.SUCCEEDED]
    assert [job.summary["model"] for job in succeeded] == [stored.id] * len(succeeded)
    assert ended[0].state is ended[1].state is not ended[2].state
    assert all("another model is named small" in job.error for job in ended if job not in succeeded)
    assert jobs.get(cancelled).state is State.CANCELLED


def test_a_stored_model_of_another_parser_is_refitted_before_it_serves(redis, parser, small):
    class Later:
        model, parse = "later", parser.parse

    info = Registry(redis, Later).activate("small")
    assert (info.id, info.parser) == (small.id, "later")


def test_the_active_model_serves_on_while_redis_is_down(redis, parser, small, tmp_path):
    registry = Registry(redis, lambda: parser)
    registry.activate("small")
    registry.classifier()
    registry._store = store.ModelStore(open_durable(f"unix://{tmp_path}/gone"))
    registry._active_until = 0
    assert registry.classifier().info.id == small.id
