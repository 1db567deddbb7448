import datetime
import io
import json

import pytest

from tlink.document import Document, Event, Link, Relation, Time
from tlink.formats.jsonl import read_jsonl, write_jsonl

RECORD = {
    "id": 7,
    "text": "It rained today.",
    "events": [{"id": "e1", "start": 3, "end": 9}],
    "times": [{"id": "t1", "start": 10, "end": 15}],
    "links": [{"event": "e1", "time": "t1", "relation": "Before or_overlap."}],
}


def read(*records):
    return list(read_jsonl(map(json.dumps, records), "in.jsonl"))


def test_what_is_written_is_read_back():
    labelled = Document(
        *("a", "🎉 It rained\u2028today.", datetime.date(2024, 3, 13), []),
        [Event("e1", 5, 11, "rained", "OCCURRENCE")],
        [Time("t1", 12, 17, "today", "DATE", "2024-03-13")],
        [Link("e1", "t1", Relation.NOT_RELATED, 0.75, 2, 0.5)],
        *(True, True, {"parser": "p"}),
    )
    documents = [labelled, Document("plain", "Text."), Document("none", "", events_given=True)]
    write_jsonl(documents, stream := io.BytesIO())
    assert list(read_jsonl(io.StringIO(stream.getvalue().decode()), "in.jsonl")) == documents


def test_a_line_as_a_person_types_it():
    (document,) = read(RECORD | {"Date": "13 March 2024"})
    assert (document.id, document.date.day, document.events[0].text) == ("7", 13, "rained")
    assert document.links == [Link("e1", "t1", Relation.BEFORE_OR_OVERLAP)]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"text": None}, '"text" is missing'),
        ({"text": 3}, '"text" must be a string'),
        ({"date": "01/02/2024"}, "ambiguous"),
        (
            {"events": [{"start": 3, "end": 99}]},
            "event 'e1' runs from 3 to 99, which is not a span",
        ),
        ({"events": [{"start": 4, "end": 9, "text": "rained"}]}, "the text has 'ained'"),
        ({"times": RECORD["times"] * 2}, "two times have the id 't1'"),
        ({"links": [RECORD["links"][0] | {"time": "t2"}]}, "link 1: the document has no time 't2'"),
        ({"links": [RECORD["links"][0] | {"relation": "soon"}]}, "'soon' is not a relation"),
        ({"links": [RECORD["links"][0] | {"weight": -1}]}, "must be 0 or more"),
    ],
)
def test_faults_are_named(change, message):
    (failure,) = read(RECORD | change)
    assert failure.id == "7"
    assert failure.reason.startswith("in.jsonl, line 1: ")
    assert message in failure.reason
