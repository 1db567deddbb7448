"""The review file: joined, cut short, stored by an earlier release, and on every interface."""

import csv
import json
from pathlib import Path

import msgspec
import pytest
from celery import Celery

from tests.fixtures.review import Desk, dates, lease, news
from tlink import api
from tlink.chronology.collection import build_chronology
from tlink.chronology.review.decisions import Action, read_log
from tlink.client.chronology import ChronologyClient
from tlink.formats.jsonl import to_record
from tlink.protocols.chronology import TimelineOptions
from tlink.runtime.errors import InputError
from tlink.runtime.stores import celery_url

VERSION_1 = Path(__file__).parent / "version-1.review.jsonl"


def test_a_file_of_version_1_gives_the_same_timeline():
    text = VERSION_1.read_text("utf-8")
    assert {each.action for each in read_log(text).decisions} == set(Action)
    chronology = build_chronology([lease(), news()], TimelineOptions(decisions=text))
    assert (chronology.warnings, chronology.rejected) == ([], 1)
    assert [(each.label, each.statement.phrase, each.caveat) for each in chronology.entries] == [
        ("1898", "The house went up", None),
        ("1990", "The firm floated", "alleged"),
        ("3 March 2021", "Ann Lee signed", None),
        ("14 July 2021", "The roof collapsed", None),
        ("14 July 2021", "Nobody was hurt", None),
        ("16 July 2021", "A surveyor called", None),
        ("23 July 2021", "The council inspected", None),
        ("2023", "Profits fell", None),
        ("4 March 2024", "The union met", None),
        ("11 March 2024", "Workers marched", None),
        ("13 March 2024", "The mill closed", None),
    ]


def test_two_sessions_on_one_file_lose_nothing(desk):
    other = Desk(desk.path, desk.documents, by="bo")
    desk.do("note", "fell", text="one")
    other.do("note", "fell", text="two")
    desk.do("note", "fell", text="three")
    review = desk.entry("fell").review
    assert (review.notes, review.by) == (["one", "two", "three"], ["ann", "bo"])


@pytest.mark.parametrize(
    "join",
    [
        lambda a, b: a + b,
        lambda a, b: b + a + b,
        lambda a, b: a.rstrip() + b,
        lambda a, b: f"\ufeff{a}\n\n\ufeff{b}".replace("\n", "\r\n"),
        lambda a, b: "\n".join(sorted((a + b).splitlines())),
    ],
)
def test_two_peoples_files_can_be_joined(desk, tmp_path, join):
    other = Desk(tmp_path / "bo.jsonl", [news("their/news.txt")], by="bo")
    desk.do("date", "floated", when=dates("1991"))
    desk.do("reject", "built")
    other.do("date", "floated", when=dates("1992"))
    other.do("reject", "fell")
    desk.path.write_bytes(join(desk.path.read_text(), other.path.read_text()).encode())
    chronology = desk.run()
    assert (chronology.rejected, chronology.warnings) == (2, [])
    assert desk.labels()["floated"] == "1992"


def test_a_line_cut_short_spoils_no_other(desk):
    desk.do("reject", "built")
    desk.do("note", "fell", text="é")
    content = desk.path.read_bytes()
    desk.path.write_bytes(content[: content.rindex("é".encode()) + 1])
    Desk(desk.path, desk.documents).do("reject", "floated")
    with pytest.warns(api.TlinkWarning, match="line 3 of the review file was passed over"):
        assert api.build_timeline(desk.documents, review=desk.path).chronology.rejected == 2


@pytest.mark.parametrize(
    ("content", "message"),
    [('{"tlink_review":2}\n', "has version 2"), ("a,b\n1,2\n", "not a review file")],
)
def test_another_kind_of_file_is_refused_and_left_alone(desk, content, message):
    desk.path.write_text(content)
    with pytest.raises(InputError, match=message):
        api.build_timeline(desk.documents, review=desk.path)
    with pytest.raises(InputError, match=message):
        desk.do("accept", "built")
    assert desk.path.read_text() == content


def test_the_command_applies_it_and_neither_reads_nor_replaces_it(tlink, tmp_path):
    (tmp_path / "a.txt").write_text("The dam opened in 1994. The mill closed in 2001.")
    desk = Desk(tmp_path / "a.review.jsonl", api.build_timeline(tmp_path).documents)
    desk.do("reject", "opened")
    desk.do("date", "closed", when=dates("2002-05"))
    desk.do("note", "closed", text="Ask Bo")
    desk.do("document-date", when=dates("2010-01-05"))

    result = tlink("annotate", tmp_path, "--review", desk.path)
    assert (result.exit_code, result.stdout.splitlines()[0]) == (0, "May 2002")
    assert "dam" not in result.stdout
    assert "1 rejected in review" in result.stderr
    record = json.loads(
        tlink("annotate", tmp_path, "--review", desk.path, "--format", "json").stdout
    )
    assert [(each["text"], each["when"]["label"]) for each in record["events"]] == [
        ("closed", "May 2002")
    ]
    table = tlink("annotate", tmp_path, "--review", desk.path, "--format", "csv").stdout
    (row,) = csv.DictReader(table.splitlines())
    assert (row["review"], row["notes"], row["basis"]) == ("corrected", "Ask Bo", "reviewed")
    assert (row["document_date"], row["date_source"]) == ("2010-01-05", "review")
    refusal = tlink("annotate", tmp_path / "a.txt", "--out", desk.path)
    assert "holds a review's decisions" in refusal.stderr


def test_the_service_and_the_job_apply_it(server):
    options = TimelineOptions(decisions=VERSION_1.read_text("utf-8"))
    expected = build_chronology([lease(), news()], options)
    client = ChronologyClient(server.connection)
    assert client.build_timeline([lease(), news()], options) == expected
    with pytest.raises(InputError, match="not a review file"):
        client.build_timeline([lease()], TimelineOptions(decisions="nonsense"))

    url = celery_url(server.redis_url)
    arguments = {
        "documents": [to_record(lease()), to_record(news())],
        "decisions": options.decisions,
    }
    with Celery(broker=url, backend=url, set_as_current=False) as app:
        page = app.send_task("tlink.timeline", kwargs=arguments).get(timeout=90)
    assert page["results"] == msgspec.to_builtins(expected.entries)
    assert page["job"]["summary"]["rejected"] == 1
