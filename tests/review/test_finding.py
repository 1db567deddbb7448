"""Decisions hold when documents are added, renamed or edited, and under a new model."""

from dataclasses import replace

import pytest

from tests.fixtures.review import LEASE, Desk, dates, lease, marked_up, news
from tlink.chronology.review.decisions import Action
from tlink.chronology.review.session import Request
from tlink.document.model import Status, When


def events(chronology):
    return [entry.mentions[0].event for entry in chronology.entries]


@pytest.mark.parametrize(
    "document",
    [
        lease("elsewhere/renamed.txt"),
        marked_up("case/lease.txt", "A new 🎉 opening.", *LEASE[:-1], "A new end."),
        marked_up("renamed.txt", "A new opening.", *LEASE),
        marked_up("lease.txt", *(each.replace("The ", "The\r\n  ") for each in LEASE)),
    ],
    ids=["renamed", "edited", "both", "wrapped"],
)
def test_a_decision_follows_its_words(desk, document):
    desk.do("date", "collapsed", when=dates("2013-07-14"))
    other = marked_up("other.txt", "The pier *collapsed* in [1999|1999].")
    chronology = desk.run(other, document)
    labels = [each.label for each in chronology.entries if each.mentions[0].event != "inspected"]
    assert labels[1:] == ["1999", "3 March 2012", "3 March 2012", "14 July 2013", "16 July 2013"]
    assert chronology.warnings == []


@pytest.mark.parametrize(
    ("document", "reason"),
    [
        (marked_up("case/lease.txt", *(s.replace("1898", "1989") for s in LEASE)), "its sentence"),
        (marked_up("deed.txt", "Another house.", LEASE[5], "It stands."), "its document"),
    ],
)
def test_one_that_lost_its_words_is_listed_and_not_applied(desk, document, reason):
    desk.do("reject", "built")
    chronology = desk.run(document)
    (warning,) = chronology.warnings
    assert "built" in events(chronology)
    assert reason in warning
    assert "lease.txt): Rejected “The house was built”" in warning


def test_a_form_filled_in_on_another_day_is_another_document(desk):
    desk.do("reject", "floated")
    other = news("next-day.txt")
    other.date = other.date.replace(day=14)
    assert "floated" in events(desk.run(other))


def test_of_two_like_sentences_the_one_that_was_meant_is_found(tmp_path):
    first, second = (
        ["In [1990|1990] all was well.", "It *rained*."],
        ["Then came [1995|1995].", "It *rained*."],
    )
    desk = Desk(tmp_path / "r", [marked_up("a", *first, *second, "The end.")])
    desk.do("reject", "rained")
    for sentences, left, lost in (
        (["Start.", *first, *second, "The end."], ["1995"], 0),
        ([*second, "The end."], ["1995"], 1),
    ):
        chronology = desk.run(marked_up("a", *sentences))
        assert [each.label for each in chronology.entries] == left
        assert len(chronology.warnings) == lost


def test_two_dates_of_one_word_are_decided_apart(tmp_path):
    desk = Desk(tmp_path / "r", [marked_up("a", "She *won* in [1990|1990] and [1995|1995].")])
    desk.do("reject", "won")
    assert desk.labels() == {"won": "1995"}


def test_a_new_copy_does_not_bring_back_what_was_rejected(desk):
    desk.do("reject", "floated")
    desk.do("reword", "fell", text="Earnings dropped")
    chronology = desk.run(news("a-copy.txt"), news())
    assert "floated" not in events(chronology)
    assert (chronology.entries[0].statement.phrase, len(chronology.entries)) == (
        "Earnings dropped",
        4,
    )


def test_what_was_checked_outlasts_a_new_model(desk):
    desk.do("accept", "signed")
    desk.do("note", "built", text="See the deed")
    desk.do("reject", "handed")
    start = lease().text.index("hurt")
    desk.do("add", start=start, end=start + 4, when=dates("2012-07-14"), text="No one was hurt")

    new = marked_up("case/lease.txt", *LEASE[:-1], "Nobody was *hurt*.")
    signed, _, *kept, _, hurt = new.statements
    wrong = When("1999", "1999-01-01", "1999-12-31")
    new.statements = [replace(signed, when=wrong, status=Status.DENIED, phrase="Lee"), *kept, hurt]
    chronology = desk.run(new)
    assert chronology.warnings == []
    reviewed = [each for each in chronology.entries if each.review]
    assert [(each.label, each.statement.phrase, each.caveat) for each in reviewed] == [
        ("1898", "The house was built", None),
        ("3 March 2012", "Ann Lee signed", None),
        ("14 July 2012", "No one was hurt", None),
    ]
    assert len(chronology.entries) == 6


def wins(times):
    return marked_up("case/club.txt", f"The club *won* in {times}.")


def decide_on_year(desk, action, year):
    (entry,) = (each for each in desk.machines if each.label == year)
    desk.session.decide(Request(Action(action), entry.id))


def test_a_decision_keeps_to_its_time_when_a_new_model_gives_that_more_words(tmp_path):
    desk = Desk(tmp_path / "club.review.jsonl", [wins("late [1990|1990] and late [1995|1995]")])
    decide_on_year(desk, "reject", "1990")
    decide_on_year(desk, "accept", "1995")
    (entry,) = desk.run(wins("[late 1990|1990] and [late 1995|1995]")).entries
    assert (entry.label, entry.review.verdict) == ("1995", "accepted")


@pytest.mark.parametrize(("action", "left"), [("accept", ["1990", "1995"]), ("reject", ["1995"])])
def test_a_decision_leaves_alone_a_second_date_that_a_new_model_finds(tmp_path, action, left):
    desk = Desk(tmp_path / "club.review.jsonl", [wins("[1990|1990] and 1995")])
    decide_on_year(desk, action, "1990")
    entries = desk.run(wins("[1990|1990] and [1995|1995]")).entries
    assert ([each.label for each in entries], entries[-1].review) == (left, None)
