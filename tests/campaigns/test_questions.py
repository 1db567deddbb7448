"""Each question about documents, from a pool through its rounds to a model."""

from dataclasses import replace
from pathlib import Path

import pytest

from tests.campaigns.people import DAY, GOLD, Annotator
from tlink.client.classifier import ClassifierClient
from tlink.document import Document, Event
from tlink.protocols.campaigns import Plan, Stage
from tlink.protocols.items import Kind
from tlink.protocols.tasks import Design, OwnerAction
from tlink.protocols.verdicts import verdicts_of_results

STORED = Path(__file__).with_name("stored") / "format-2.zip"


def notes(count):
    return [
        Document(
            f"note-{number}",
            f"Patient {number} was admitted on {number + 1} May 2019 with a rash. A nurse on ward "
            f"{number} noted the rash at POD {number + 2} and called a surgeon, who operated.",
            DAY,
        )
        for number in range(count)
    ]


def expert(kind, item):
    """Follows conventions of their own, which the bundled model does not know."""
    if item.text in GOLD:
        return GOLD[item.text]
    if kind.is_ticked:
        words = ("rash", "admitted") if kind is Kind.EVENTS else ("POD", "2019")
        starts = {word: item.text.find(word) for word in words if word in item.text}
        return tuple(f"{start}:{start + len(word)}" for word, start in starts.items())
    return ("AFTER",) if kind is Kind.ORDER else item.options[:1]


def answer_all(crowd, kind):
    worker = Annotator(crowd, "ann", "notes")
    while (turn := worker.turn()).item:
        worker.answer(turn, *expert(kind, turn.item))


@pytest.mark.parametrize("kind", [Kind.EVENTS, Kind.TIMES, Kind.ORDER, Kind.DATES])
def test_rounds_teach_a_model_the_part_that_was_asked_about(campaigns, crowd, connection, kind):
    plan = Plan(Design(kind, judgments=1), "24", rounds=1 + kind.is_ticked, test_share=0.3)
    status = campaigns.create("notes", plan, notes(16))
    test = [result.item for result in crowd.results("notes") if result.item.held_out]
    while status.stage is not Stage.FINISHED:
        answer_all(crowd, kind)
        status = campaigns.advance("notes")
    first, *_, last = status.rounds
    assert (len(test), last.labels) == (status.test_labels, 24 - len(test))
    assert last.accuracy > first.accuracy or (
        kind is not Kind.EVENTS and last.accuracy == first.accuracy
    )
    learned = ClassifierClient(connection).describe(last.model)
    assert list(learned.parts) == ["event_links" if kind is Kind.ORDER else kind]
    assert {item.id.rpartition(":")[2] for item in test}.isdisjoint(learned.documents)
    assert campaigns.restore(campaigns.export("notes"), "copy").rounds == status.rounds


@pytest.mark.parametrize(("rounds", "documents"), [(0, 3), (3, 1)])
def test_without_rounds_the_answers_are_collected_for_repair(campaigns, crowd, rounds, documents):
    campaigns.create(
        "notes", Plan(Design(Kind.EVENTS, judgments=1), rounds=rounds), notes(documents)
    )
    answer_all(crowd, Kind.EVENTS)
    status = campaigns.status("notes")
    assert (status.stage, status.rounds, bool(status.warnings)) == ("finished", (), documents == 1)
    verdicts, skipped = verdicts_of_results(crowd.results("notes"), notes(documents))
    assert (len(verdicts), skipped) == (2 * documents, {})


def test_a_stored_campaign_of_whole_documents_opens_and_finishes(campaigns, crowd):
    status = campaigns.restore(STORED.read_bytes())
    assert (status.task.paid, status.task.by_model, status.task.study.code) == (2, 1, "C0DE")
    crowd.review("notes", OwnerAction.REVOKE, "bo")  # who holds an item
    answer_all(crowd, Kind.EVENTS)
    assert campaigns.advance("notes").rounds[-1].labels


def test_a_pools_own_events_are_among_the_candidates(campaigns, crowd):
    pool = [
        replace(each, events=[Event("e1", 0, 7, "Patient")], events_given=True) for each in notes(4)
    ]
    campaigns.create("notes", Plan(Design(Kind.EVENTS), rounds=1), pool)
    firsts = [r.item for r in crowd.results("notes") if r.item.text.startswith("Patient")]
    assert [item.candidates[0].label for item in firsts] == ["0:7"] * len(firsts) != []


def test_a_date_question_shows_the_far_sentence_that_dates_it(campaigns, crowd):
    steps = "The crew then checked valve {}. " * 30
    text = "On 3 May 2019 the pump failed. " + steps.format(*range(30)) + "The manager resigned."
    campaigns.create("notes", Plan(Design(Kind.DATES), rounds=0), [Document("a", text)])
    *_, last = (result.item for result in crowd.results("notes"))
    assert last.marked.startswith("On 3 May 2019 the pump failed. … The crew")
    assert (last.marked.endswith("[resigned]."), "2019-05-03" in last.options) == (True, True)
