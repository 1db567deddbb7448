"""The Stanza engine against real Stanza, with a tiny model. It errs often, so parses vary."""

import datetime

import pytest

from tlink.client.parser import ParserClient
from tlink.document import Document, Event
from tlink.document.pairs import lineage, pairs_of
from tlink.parser.parser import Parser
from tlink.parser.sentences import MAX_SENTENCE_WORDS
from tlink.runtime.errors import PreconditionError
from training.stanza_models import stanza_models

DATE = datetime.date(2024, 3, 13)
TEXTS = [
    "🎉 We met yesterday and didn't vote.",
    "",
    " \n",
    "\ufeffIn 1994 the dam opened.\n\nIt closed in 2011 after " + "x" * 400 + " failed.",
]
DOCUMENTS = [Document(str(number), text, DATE) for number, text in enumerate(TEXTS)]


@pytest.fixture(scope="module")
def folder(corpora):
    return stanza_models("tiny")


@pytest.fixture(scope="module")
def stanza(folder):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("STANZA_RESOURCES_DIR", str(folder))
        return Parser("stanza")


def test_offsets_trees_and_times(stanza):
    results = stanza.parse(DOCUMENTS, vectors=True)
    assert [[t.value for t in d.times] for d in results] == [
        ["2024-03-12"],
        [],
        [],
        ["1994", "2011"],
    ]
    assert results[0].times[0].start == 9
    assert results[0].models["engine"].startswith("stanza-")
    assert all(pair.event_word in pair.sentence.vectors for pair in pairs_of(results[3]))
    for document in results:
        for sentence in document.sentences:
            spans = zip(sentence.starts, sentence.ends, strict=True)
            assert [document.text[start:end] for start, end in spans] == sentence.words
            assert len({lineage(sentence.heads, w)[-1] for w in range(len(sentence.words))}) == 1


def test_the_tree_is_stanzas(stanza, parser):
    (ours,) = parser.parse(
        [Document("a", "The plan, which critics had long opposed, failed badly.")]
    )
    bare = [type(s)(s.words, s.starts, s.ends) for s in ours.sentences]
    (theirs,) = stanza.parse([Document("a", ours.text, sentences=bare)])
    assert theirs.sentences[0].words == ours.sentences[0].words
    assert theirs.sentences[0].heads != ours.sentences[0].heads


def test_a_result_is_the_same_alone_and_in_a_batch(stanza):
    assert stanza.parse(DOCUMENTS) == [stanza.parse([document])[0] for document in DOCUMENTS]


def test_long_sentences_are_cut(stanza):
    (document,) = stanza.parse([Document("long", "we left today and " * 100)])
    assert max(len(sentence.words) for sentence in document.sentences) <= MAX_SENTENCE_WORDS


def test_a_callers_span_inside_a_word_is_a_word(stanza):
    (document,) = stanza.parse(
        [Document("a", "The postwar boom.", events=[Event("e", 8, 11, "war")])]
    )
    assert "war" in document.sentences[0].words


def test_missing_models_say_how_to_get_them(folder, monkeypatch, tmp_path):
    monkeypatch.setenv("STANZA_RESOURCES_DIR", str(tmp_path))
    with pytest.raises(PreconditionError, match=r"stanza\.download"):
        Parser("stanza")


def test_over_grpc(stanza, folder, start_server):
    server = start_server("parser", TLINK_ENGINE="stanza", STANZA_RESOURCES_DIR=str(folder))
    remote, local = ParserClient(server.connection).parse(DOCUMENTS), stanza.parse(DOCUMENTS)
    assert [(d.sentences, d.times, d.models) for d in remote] == [
        (d.sentences, d.times, d.models) for d in local
    ]
