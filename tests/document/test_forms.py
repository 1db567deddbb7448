"""A document with every field set, through each of its forms and the one validator."""

import copy
import datetime
from dataclasses import make_dataclass

import orjson
import pytest

from tlink.document import model as m
from tlink.document.codec import encode
from tlink.document.proto import from_proto, to_proto
from tlink.document.unmarked import unmarked, with_mentions
from tlink.document.validation import validate
from tlink.formats.jsonl import from_record, to_record
from tlink.runtime.errors import InputError
from tlink.v1 import document_pb2

WHEN = m.When(
    *("a label", "-0043-03-15", "2024-03-08", "14:05", "14:05:30", "EST", 0, 3, "admission"),
    *(m.Basis.COMPUTED, 0.25, [m.Span(9, 15)], True, "morning"),
)
FULL = m.Document(
    id="a",
    text="Ann left Friday, fled",
    date=datetime.date(2024, 3, 13),
    events=[
        m.Event("e1", 4, 8, "left", "STATE", m.Status.DENIED, WHEN, [m.Participant("agent", "p1")]),
        m.Event("e2", 17, 21, "fled"),
    ],
    times=[
        m.Time("t1", 9, 15, "Friday", "SET", "P1W", "X", "+P2W", "t0", "Z", "APPROX", "2X", "EVERY")
    ],
    links=[m.Link("e1", "t1", m.Relation.BEFORE_OR_OVERLAP, 0.5, 0, 0.0)],
    events_given=True,
    times_given=True,
    models={"chronology": "c"},
    date_source="dateline",
    blocks=[m.Block(m.BlockKind.LIST_ITEM, 0, 21, 2)],
    message=m.Message("Ann", ["Bo"], "News", "09:00", "UTC"),
    entities=[m.Entity("p1", "Ann Lee", [m.Span(0, 3)])],
    date_links=[m.DateLink("e1", m.Relation.BEFORE, 0.0)],
    event_links=[m.EventLink("e1", "e2", m.Relation.AFTER, 1.0)],
    statements=[
        m.Statement(
            *("Ann left", m.Span(4, 8), m.Span(0, 21), m.Status.ALLEGED, WHEN, 0.0, ["e1"], "t1"),
            *(m.Relation.AFTER, "a doubt", True, 0.5, "Bo"),
        )
    ],
    tlinks=[m.TimeMLLink("e1", "INCLUDES", "t0")],
    judged=[m.Span(0, 21)],
    date_order="day-first",
)


def through_json(document):
    return from_record(orjson.loads(orjson.dumps(to_record(document))), "")


def through_protobuf(document):
    message = to_proto(document)
    return from_proto(message.FromString(message.SerializeToString()))


@pytest.mark.parametrize("through", [through_json, through_protobuf])
def test_every_field_survives(through):
    assert through(FULL) == FULL


def test_a_field_that_the_contract_lacks_is_never_dropped_in_silence():
    wider = make_dataclass("Span", [("start", int), ("end", int), ("page", int)])
    with pytest.raises(TypeError, match="page"):
        encode(wider(0, 1, 2), document_pb2.TextSpan)


@pytest.mark.parametrize("check", [through_json, through_protobuf, validate])
@pytest.mark.parametrize(
    ("part", "name", "value", "cause"),
    [
        (lambda d: d.events[0], "end", 99, "not a span"),
        (lambda d: d.events[0].when, "start", "2023-02-29", "YYYY-MM-DD"),
        (lambda d: d.events[0].when, "end_time", "2 pm", "14:05"),
        (lambda d: d.events[0].when, "day", 2**30, "days from its origin"),
        (lambda d: d.events[0].when, "evidence", [m.Span(5, 99)], "the evidence of"),
        (lambda d: d.entities[0], "id", "p2", "no entity 'p1'"),
        (lambda d: d.date_links[0], "event", "e9", "no event 'e9'"),
        (lambda d: d.event_links[0], "confidence", 1.5, "confidence"),
        (lambda d: d.statements[0], "time", "t9", "no time 't9'"),
        (lambda d: d.message, "time", "noon", "14:05"),
        (lambda d: d, "blocks", [m.Block(m.BlockKind.CODE, 3, 2)], "a block"),
    ],
)
def test_every_form_refuses_the_same_faults(check, part, name, value, cause):
    document = copy.deepcopy(FULL)
    setattr(part(document), name, value)
    with pytest.raises(InputError, match=cause):
        check(document)


def test_a_users_own_keys_may_have_the_names_of_ours():
    record = {
        "text": "It shut.",
        "message": {"channel": "general"},
        "entities": {"hashtags": []},
        "blocks": [{"type": "rich_text"}],
        "events": [{"start": 3, "end": 7, "status": "confirmed", "when": "Monday"}],
    }
    expected = m.Document("d", "It shut.", events=[m.Event("e1", 3, 7, "shut")], events_given=True)
    assert from_record(record, "d") == expected
    with pytest.raises(InputError, match="confirmed"):
        from_record(record | {"models": {"chronology": "c"}}, "d")


def test_fewer_mentions_leave_no_dangling_link():
    validate(unmarked(FULL))
    fewer = with_mentions(FULL, FULL.events[:1], FULL.times)
    assert (fewer.event_links, fewer.date_links) == ([], FULL.date_links)
