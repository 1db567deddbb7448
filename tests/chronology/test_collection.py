"""The timeline of a collection, from statements that are written by hand."""

import datetime
import random

import pytest

from tlink.chronology.collection import build_chronology
from tlink.document.model import Document, Message, Relation, Span, Statement, When
from tlink.protocols.chronology import TimelineOptions

DAY = "2024-01-09"


def story(name="story", **whens):
    """A document with a statement for each keyword, which is its phrase."""
    document = Document(name, " ".join(whens))
    for phrase, when in whens.items():
        span = Span(start := document.text.index(phrase), start + len(phrase))
        document.statements.append(Statement(phrase, span, span, when=when))
    return document


def at(clock, zone=None, day=DAY):
    return When(f"{day} {clock}", day, day, clock, clock, zone)


def after_admission(day, end_day=None):
    return When(f"day {day}", day=day, end_day=end_day, origin="admission")


def phrases(*documents, **options):
    entries = build_chronology(documents, TimelineOptions(**options)).entries
    return [entry.statement.phrase for entry in entries]


def test_entries_are_sorted_by_their_when_alone():
    whens = {
        "antiquity": When("44 BC", "-0043-01-01", "-0043-12-31"),
        "earlier": When("before the month", None, "2023-12-31"),
        "since": When("from the month", "2024-01-01"),
        "month": When("the month", "2024-01-01", "2024-01-31"),
        "whole": When("the day", DAY, DAY),
        "morning": When("the morning", DAY, DAY, part_of_day="morning"),
        "deadline": When("before 10:15:05", None, DAY, None, "10:15:05"),
        "valve": at("10:15:05"),
        "later": When("after 10:15:05", DAY, None, "10:15:05"),
        "pump": at("10:15:40"),
        "radio": When("a span", DAY, DAY, "11:25", "11:30"),
        "evening": When("the evening", DAY, DAY, part_of_day="evening"),
        "upto": When("up to the day", None, DAY),
        "next": When("the next day", "2024-01-10", "2024-01-10"),
        "counted": after_admission(3),
        "undated": None,
    }
    for seed in range(5):
        shuffled = random.Random(seed).sample(list(whens.items()), len(whens))
        assert phrases(story(**dict(shuffled))) == list(whens)


def test_the_midnight_that_ends_a_day_comes_before_the_next_day():
    whens = {
        "deadline": When("before midnight", None, DAY, None, "24:00"),
        "midnight": at("24:00"),
        "tomorrow": When("the next day", "2024-01-10", "2024-01-10"),
        "zero": at("00:00", day="2024-01-10"),
    }
    assert phrases(story(**dict(reversed(whens.items())))) == list(whens)


def test_clock_times_of_different_zones_are_compared_in_utc():
    desks = story(york=at("11:30", "EST"), london=at("15:00", "GMT"), tokyo=at("23:00", "+09:00"))
    assert phrases(desks) == ["tokyo", "london", "york"]


def test_a_clock_time_without_a_zone_is_in_its_documents():
    glider = story("a", closed=at("09:40"), landed=at("09:15", "mountain standard time"))
    desk = story("b", early=at("16:20", "UTC"), late=at("16:50", "UTC"))
    assert phrases(glider, desk) == ["landed", "early", "closed", "late"]


def test_each_story_counts_its_own_days():
    first = story("a", home=after_admission(20), rash=after_admission(3))
    second = story("b", rash=after_admission(3), fever=after_admission(-2))
    entries = build_chronology([first, second], TimelineOptions()).entries
    assert {entry.section for entry in entries} == {"dated"}
    assert [(entry.mentions[0].document_id, entry.when.day) for entry in entries] == [
        ("a", 3), ("a", 20), ("b", -2), ("b", 3),
    ]  # fmt: skip


def test_an_origins_date_puts_its_days_in_the_calendar():
    ward = story(
        rash=after_admission(2),
        drip=after_admission(3, 5),
        due=after_admission(None, 30),
        ward=None,
    )
    origins = {"The Admission": datetime.date(2022, 2, 27), "surgery": datetime.date(2022, 1, 1)}
    chronology = build_chronology([ward], TimelineOptions(origins=origins))
    assert [entry.label for entry in chronology.entries[:3]] == [
        "1 March 2022", "2 March 2022 to 4 March 2022", "up to 29 March 2022",
    ]  # fmt: skip
    assert chronology.warnings == [
        "no entry counts days from 'surgery'; the origins are 'admission'"
    ]
    assert ward.statements[0].when.start is None


@pytest.mark.parametrize(
    ("when", "zone", "label"),
    [
        (at("21:30:05", "EST"), "UTC", "10 January 2024, 02:30:05 UTC"),
        (at("12:00", "ET", "2024-07-01"), "Europe/Rome", "1 July 2024, 18:00 Europe/Rome"),
        (
            When("", DAY, DAY, "10:00", "11:00", "UTC"),
            "+05:30",
            "9 January 2024, 15:30 to 16:30 +05:30",
        ),
        (When("", None, DAY, None, "10:00", "UTC"), "PST", "up to 9 January 2024, 02:00 PST"),
        (at("12:00"), "UTC", f"{DAY} 12:00"),
        (at("12:00", "local time"), "UTC", f"{DAY} 12:00"),
    ],
)
def test_zoned_clock_times_are_shown_in_the_zone_asked_for(when, zone, label):
    chronology = build_chronology([story(call=when)], TimelineOptions(zone=zone))
    assert chronology.entries[0].label == label
    assert bool(chronology.warnings) == (when.zone == "local time")


def test_a_message_is_an_entry():
    mail = story(met=at("16:00"))
    mail.date = datetime.date(2024, 1, 9)
    mail.message = Message("Ann", list("BCDEF"), "Budget", "14:05", "+0100")
    sent, met = build_chronology([mail], TimelineOptions()).entries
    assert (sent.kind, met.kind) == ("message", "event")
    assert sent.statement.phrase == "Ann wrote to B, C, D and 2 more: Budget"
    assert (sent.when.start, sent.when.start_time, sent.when.zone) == (DAY, "14:05", "+0100")


def test_the_least_confidence_applies_to_the_collection():
    document = story(sure=at("10:00"), unsure=at("09:00"))
    document.statements[1].confidence = 0.5
    assert phrases(document) == ["sure", "unsure"]
    assert phrases(document, min_confidence=0.5) == ["unsure", "sure"]


def test_ids_are_unique_and_outlast_a_changed_date_or_collection():
    def ids(*documents):
        entries = build_chronology(documents, TimelineOptions()).entries
        return [mention.id for entry in entries for mention in entry.mentions]

    (own,) = ids(story(won=at("10:00")))
    assert own in ids(story("other", lost=at("09:00")), story(won=at("11:00")))
    twice = story(won=at("10:00"))
    twice.statements += story(won=at("11:00")).statements
    twice.statements[1].relation = Relation.AFTER
    assert len(set(ids(twice, twice))) == 4
