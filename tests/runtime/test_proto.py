import datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tlink.document import Document, Event, Failure, Link, Relation, Sentence, Time
from tlink.document.proto import from_proto, read_or_fail, to_proto
from tlink.jobs.documents import document_item, read_documents
from tlink.runtime.errors import InputError
from tlink.v1 import document_pb2 as pb


def document():
    words = ["🙂", "left", "Friday"]
    columns = (words, ["SYM", "VERB", "PROPN"], ["NFP", "VBD", "NNP"], [1, -1, 1])
    return Document(
        "a",
        "🙂 left Friday",
        datetime.date(2024, 3, 13),
        [Sentence(words, [0, 2, 7], [1, 6, 13], *columns, ["nsubj", "root", "obl"])],
        [Event("e1", 2, 6, "left", "OCCURRENCE")],
        [Time("t1", 7, 13, "Friday", "DATE", "2024-03-08")],
        [Link("e1", "t1", Relation.OVERLAP, 0.123456789012, 0, 0.0)],
        True,
        True,
        {"parser": "p"},
    )


def test_a_document_survives_the_wire():
    original = document()
    original.sentences[0].vectors = {1: b"\x00\xff"}
    assert from_proto(pb.Document.FromString(to_proto(original).SerializeToString())) == original


def test_a_document_survives_being_a_jobs_item():
    assert read_documents([document_item(document())]) == [document()]


@pytest.mark.parametrize("relation", Relation)
def test_every_relation_has_a_number(relation):
    original = document()
    original.links = [Link("e1", "t1", relation)]
    assert from_proto(to_proto(original)).links == original.links


def test_a_caller_may_leave_out_ids_and_text():
    message = pb.Document(
        text="He came and left",
        events=[pb.Event(start=12, end=16), pb.Event(start=3, end=7)],
        sentences=[pb.Sentence(starts=[0, 3], ends=[2, 7])],
    )
    read = from_proto(message)
    assert [(event.id, event.text) for event in read.events] == [("e2", "came"), ("e1", "left")]
    assert read.sentences[0].words == ["He", "came"]


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda m: setattr(m, "date", "13/03/2024"), "YYYY-MM-DD"),
        (lambda m: setattr(m.events[0], "end", 99), "not a span"),
        (lambda m: setattr(m.times[0], "start", -1), "not a span"),
        (lambda m: m.events[0].MergeFrom(pb.Event(start=3, end=7)), "UTF-16"),
        (lambda m: m.events.append(m.events[0]), "two events"),
        (lambda m: m.sentences[0].upos.pop(), "3 starts but 2 upos"),
        (lambda m: m.sentences[0].ClearField("deprels"), "0 deprels"),
        (lambda m: m.sentences[0].ends.pop(), "2 ends"),
        (lambda m: m.sentences[0].starts.reverse(), "out of order"),
        (lambda m: m.sentences.append(m.sentences[0]), "sentence 2 runs"),
        (lambda m: m.sentences.add(), "no words"),
        (lambda m: m.sentences[0].vectors.update({7: b""}), "vector"),
        (lambda m: setattr(m.links[0], "time", "t9"), "has no time"),
        (lambda m: setattr(m.links[0], "relation", 0), "relation is not set"),
        (lambda m: setattr(m.links[0], "weight", float("nan")), "weight"),
    ],
)
def test_an_inconsistent_message_is_refused_with_its_cause(spoil, cause):
    message = to_proto(document())
    spoil(message)
    with pytest.raises(InputError, match=f"document 'a': .*{cause}"):
        from_proto(message)
    assert isinstance(read_or_fail(message), Failure)


@given(st.lists(st.integers(-2, 3), min_size=3, max_size=3))
def test_heads_are_taken_exactly_when_every_word_reaches_a_root(heads):
    def reaches_root(word):
        for _ in heads:
            word = heads[word]
            if not 0 <= word < len(heads):
                return word == -1
        return False

    message = to_proto(document())
    message.sentences[0].heads[:] = heads
    assert isinstance(read_or_fail(message), Document) == all(map(reaches_root, range(3)))


@pytest.mark.parametrize("sentences", [3, [3], [{"starts": "x"}], [{"colour": []}], [{}]])
def test_an_item_with_bad_sentences_fails_alone(sentences):
    bad, good = read_documents([{"id": "a", "text": "x", "sentences": sentences}, {"text": "y"}])
    assert (type(bad), bad.id, good.text) == (Failure, "a", "y")
