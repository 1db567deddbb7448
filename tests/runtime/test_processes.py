"""A stream that is shared among processes gives what it would in one."""

import os
import time
from dataclasses import replace
from itertools import count, islice
from pathlib import Path

import psutil
import pytest

from tlink.api import Annotator
from tlink.batching import batches, processes
from tlink.document import Document, Failure
from tlink.runtime import cores
from tlink.runtime.errors import InputError, UnavailableError

HERE = str(os.getpid())
COMMAND = [str(Path(__file__))]


def shout(documents):
    """Signs each document with its process, except the probe, which must come out the same."""
    for document in documents:
        if document.text == "bad":
            raise InputError("it is bad")
        if document.text == "down":
            raise UnavailableError("down")
        if document.text == "fatal" and __name__ == "__main__":
            os._exit(1)
    by = {"by": str(os.getpid())}
    return [
        replace(d, text=d.text.upper(), models={} if d.id == "probe" else by) for d in documents
    ]


@pytest.fixture(autouse=True)
def two_cores_and_small_batches(monkeypatch):
    monkeypatch.setattr(cores, "cores", lambda: 2)
    monkeypatch.setattr(batches, "BATCH_CHARACTERS", 1)


@pytest.fixture
def children():
    before = set(psutil.Process().children())
    return lambda: set(psutil.Process().children()) - before


def once_shared(*texts):
    """The results for these texts, which are sent only when another process is at work."""
    is_shared, deadline = [], time.monotonic() + 60

    def documents():
        while not is_shared:
            assert time.monotonic() < deadline
            time.sleep(0.01)
            yield Document("filler", "filler")
        for text in texts:
            time.sleep(0.02)  # so that the other process is idle again
            yield Document(text, text)

    for result in processes.each_document_in_processes(shout, COMMAND, documents()):
        if result.id != "filler":
            yield result
        elif result.models["by"] != HERE:
            is_shared.append(True)


def test_results_and_failures_keep_their_order(children):
    first, bad, odd, last = once_shared("a", "bad", "\ud800", "b")
    assert (first.text, bad, odd.text, last.text) == (
        "A",
        Failure("bad", "it is bad"),
        "\ud800",
        "B",
    )
    assert not children()


def test_an_error_that_ends_the_run_is_the_same_error(children):
    with pytest.raises(UnavailableError, match="down"):
        list(once_shared("a", "down"))
    assert not children()


def test_a_process_that_dies_loses_nothing():
    results = list(once_shared("fatal", "fatal", "a"))
    assert [(each.text, each.models["by"]) for each in results[:2]] == [("FATAL", HERE)] * 2
    assert results[2].text == "A"


def test_a_stream_that_is_dropped_leaves_no_process(children):
    results = once_shared(*"abcdefgh")
    next(results)
    assert children()
    results.close()
    assert not children()


def test_a_short_stream_starts_no_process(children):
    documents = [Document(str(n), "a") for n in range(processes.BATCHES_A_PROCESS - 1)]
    for _ in processes.each_document_in_processes(shout, COMMAND, documents):
        assert not children()


def test_another_process_annotates_as_this_one_does(monkeypatch):
    text = "Ann Reed resigned on 5 May 2020. Two days later she said that she might sue Acme Ltd."
    annotator, theirs, run = Annotator(), [], processes._Process.run

    def noting(process, documents):
        results = run(process, documents)
        theirs.extend(each for each in results if each.id == "text")
        return results

    monkeypatch.setattr(processes._Process, "run", noting)
    documents = (time.sleep(0.02) or Document("text", text) for _ in count())
    assert any(theirs for _ in islice(annotator.annotate_all(documents), 3000))
    assert theirs[0] == annotator.annotate(text)
    assert theirs[0].statements and theirs[0].entities


if __name__ == "__main__":
    processes.serve(shout)
