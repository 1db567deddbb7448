import gc
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from queue import SimpleQueue

import pytest

from tests.processes import eventually
from tlink.batching.batcher import Batcher
from tlink.batching.batches import effort, isolated
from tlink.document import Document, Failure
from tlink.runtime import memo
from tlink.runtime.cores import map_ahead
from tlink.runtime.errors import InputError, UnavailableError
from tlink.runtime.garbage import RARE, collection_made_rare
from tlink.runtime.properties import cached_property
from tlink.runtime.stopping import StoppedError, while_wanted


def shout(suffix, documents):
    for document in documents:
        if document.text == "bad":
            raise InputError("it is bad")
        if document.text == "bug":
            raise KeyError("a secret")
        if document.text == "down":
            raise UnavailableError("down")
    return [replace(document, text=document.text.upper() + suffix) for document in documents]


def named(*texts):
    return [Document(text, text) for text in texts]


def test_a_bad_document_fails_alone_and_in_its_place():
    unread = Failure("x", "unread")
    a, bad, kept, bug, b = isolated(
        lambda some: shout("", some), [*named("a", "bad"), unread, *named("bug", "b")]
    )
    assert (a.text, bad, kept, b.text) == ("A", Failure("bad", "it is bad"), unread, "B")
    assert "KeyError" in bug.reason
    assert "secret" not in bug.reason


def test_an_outage_is_not_blamed_on_a_document():
    batcher = Batcher(shout, width=1)
    with pytest.raises(UnavailableError):
        batcher.run("", named("a", "down"))
    assert batcher.run_one("", *named("a")).text == "A"


def test_calls_that_queue_share_a_batch_but_not_their_errors_or_options():
    seen, gate = [], threading.Event()

    def work(suffix, documents):
        seen.append([document.text for document in documents])
        gate.wait()
        return shout(suffix, documents)

    batcher = Batcher(work, width=1)
    calls = []
    with ThreadPoolExecutor(5) as pool:
        for suffix, text in [("", "first"), ("", "a"), ("!", "other"), ("", "bad"), ("", "b")]:
            calls.append(pool.submit(batcher.run_one, suffix, *named(text)))
            eventually(lambda: len(seen) + len(batcher._small._waiting) == len(calls))
        gate.set()
    assert seen[:2] == [["first"], ["a", "bad", "b"]]
    assert isinstance(calls.pop(3).exception(), InputError)
    assert [call.result().text for call in calls] == ["FIRST", "A", "OTHER!", "B"]


def test_many_threads_each_get_their_own_result():
    batcher = Batcher(shout, width=2)
    texts = [f"t{number}" for number in range(500)]
    with ThreadPoolExecutor(16) as pool:
        results = pool.map(lambda document: batcher.run_one("", document).text, named(*texts))
    assert list(results) == [text.upper() for text in texts]


def test_work_that_nobody_waits_for_is_not_done():
    batcher = Batcher(lambda *_: pytest.fail("it ran"))
    with while_wanted(lambda: False), pytest.raises(StoppedError):
        batcher.run_one("", *named("a"))


def test_a_result_comes_before_the_next_item_does():
    items = SimpleQueue()
    results = map_ahead(str, iter(items.get, None), 3)
    for number in range(5):
        items.put(number)
        assert next(results) == str(number)
    items.put(None)
    assert list(results) == []


def test_a_sentence_waits_for_no_larger_work_and_huge_documents_go_one_at_a_time():
    running, gate = [], threading.Event()

    def work(_, documents):
        if len(documents[0].text) > 100:
            running.extend(document.id for document in documents)
            gate.wait()
        return documents

    dense = Document("dense", "opened 1987, closed 1992, " * 2_500)
    article = Document("article", "The mill that opened in 1987 has closed. " * 1_600)
    assert len(dense.text) < len(article.text) < effort(dense) / 5
    batcher = Batcher(work, width=2)
    with ThreadPoolExecutor(5) as pool:
        try:
            for document in [dense] * 3 + [article] * 2:
                pool.submit(batcher.run_one, "", document)
            eventually(lambda: len(running) + len(batcher._huge._waiting) == 5, 10)
            assert sorted(running) == ["article", "article", "dense"]
            assert batcher.run_one("", *named("a")).text == "a"
        finally:
            gate.set()


def test_one_objects_cached_property_does_not_hold_up_anothers():
    both = threading.Barrier(2, timeout=10)

    class Slow:
        @cached_property
        def place(self):
            return both.wait()

    objects = [Slow(), Slow()]
    with ThreadPoolExecutor(2) as pool:
        places = list(pool.map(lambda each: each.place, objects))
    assert sorted(places) == [0, 1]
    assert [each.place for each in objects] == places


def test_a_remembered_function_is_called_once_a_key_until_it_has_too_many(monkeypatch):
    monkeypatch.setattr(memo, "_MOST_KEYS", 3)
    calls = []
    upper = memo.remembered(lambda word: calls.append(word) or word.upper())
    assert "".join(map(upper, "abacabdda")) == "ABACABDDA"
    assert "".join(calls) == "abcda"


def test_the_collector_is_set_as_it_was_after_a_block_that_made_it_rare():
    usual = gc.get_threshold()
    try:
        gc.set_threshold(700, 10, 10)
        with pytest.raises(KeyError), collection_made_rare():
            with collection_made_rare():
                pass
            assert gc.get_threshold()[:2] == RARE
            raise KeyError
        assert gc.get_threshold() == (700, 10, 10)
    finally:
        gc.set_threshold(*usual)
