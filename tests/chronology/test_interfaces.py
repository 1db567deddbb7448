"""One undated text gives one answer from the command, Python, gRPC and Celery."""

import csv
import io
import json

import msgspec
import pytest
from celery import Celery

from tests.stack import ROOT
from tlink.api import annotate
from tlink.chronology import limits
from tlink.chronology.collection import build_chronology
from tlink.client.chronology import ChronologyClient
from tlink.client.classifier import ClassifierClient
from tlink.client.jobs import JobClient
from tlink.document import Document, Event
from tlink.formats.jsonl import to_record
from tlink.protocols.chronology import TimelineOptions
from tlink.runtime.errors import InputError, LimitError, NotFoundError
from tlink.runtime.stores import celery_url

ARTICLE = ROOT / "examples" / "article.txt"
BROKEN = Document("broken", "Short.", events=[Event("e1", 0, 99, "")])


@pytest.fixture(scope="module")
def article():
    return Document(str(ARTICLE), ARTICLE.read_text())


@pytest.fixture
def celery(server):
    url = celery_url(server.redis_url)
    with Celery(broker=url, backend=url, set_as_current=False) as app:
        yield lambda task, **arguments: app.send_task(task, kwargs=arguments).get(timeout=90)


def test_every_interface_annotates_alike(tlink, server, celery, article):
    expected = to_record(annotate(article))
    assert (expected["date"], expected["date_source"]) == ("2024-03-13", "dateline")
    assert {time["text"]: time["value"] for time in expected["times"]}["Tuesday"] == "2024-03-12"
    assert {event["text"]: event["status"] for event in expected["events"]}["vote"] == "negated"

    printed = json.loads(tlink("annotate", ARTICLE, "--format", "json").stdout)
    assert printed == expected | {"file": str(ARTICLE)}
    assert to_record(ClassifierClient(server.connection).annotate(article)) == expected
    assert celery("tlink.annotate", documents=[to_record(article)])["results"] == [expected]


def test_every_interface_gives_the_same_timeline(tlink, server, celery, article):
    expected = build_chronology([annotate(article)], TimelineOptions())
    assert len(expected.entries) > 10

    rows = csv.DictReader(io.StringIO(tlink("annotate", ARTICLE, "--format", "csv").stdout))
    assert [(row["id"], row["when"], row["status"], row["what"]) for row in rows] == [
        (each.id, each.label, each.statement.status, each.statement.phrase)
        for each in expected.entries
    ]
    client = ChronologyClient(server.connection)
    assert client.build_timeline([article]) == expected
    assert client.build_timeline([annotate(article)]) == expected
    page = celery("tlink.timeline", documents=[to_record(article)])
    assert page["results"] == msgspec.to_builtins(expected.entries)
    assert sum(page["job"]["summary"]["entries"].values()) == len(expected.entries)


def test_links_agree_with_the_timeline():
    document = annotate("He left before Monday. The mill was closed until 1998.", "2024-03-13")
    links = {(link.event, link.time): link.relation for link in document.links}
    assert document.links[0].relation == "BEFORE"
    assert len(document.statements) == 2
    for statement in document.statements:
        assert links[statement.events[0], statement.time] is statement.relation


def test_a_bad_document_fails_alone_and_keeps_its_place(server, celery):
    documents = [BROKEN, Document("good", "The dam opened in 1994.")]
    chronology = ChronologyClient(server.connection).build_timeline(documents)
    assert [failure.id for failure in chronology.failures] == ["broken"]
    assert [entry.mentions[0].document for entry in chronology.entries] == [1]

    page = celery("tlink.timeline", documents=list(map(to_record, documents)))
    assert [failure["id"] for failure in page["failures"]] == ["broken"]
    assert page["results"] == msgspec.to_builtins(chronology.entries)


def test_bad_options_are_refused(server):
    client = ChronologyClient(server.connection)
    with pytest.raises(InputError, match="time zone"):
        client.build_timeline([], TimelineOptions(zone="Mars/Olympus"))
    with pytest.raises(InputError, match="from 0 to 1"):
        client.build_timeline([], TimelineOptions(min_confidence=float("nan")))
    with pytest.raises(NotFoundError):
        client.build_timeline([], model="nobody")
    with pytest.raises(InputError, match="origins"):
        JobClient(server.connection).submit("timeline", {"origins": {"admission": "soon"}}, ["x"])


@pytest.mark.parametrize(
    "limit", ["MAX_DOCUMENTS", "MAX_STATEMENTS", "MAX_SIGNATURES", "MAX_CHARACTERS"]
)
def test_a_timeline_past_a_limit_is_refused(serve, monkeypatch, limit):
    monkeypatch.setattr(limits, limit, 2)
    documents = [Document(str(number), "The dam opened in 1994.") for number in range(3)]
    with pytest.raises(LimitError, match="at most 2"):
        ChronologyClient(serve("classifier")).build_timeline(documents)
