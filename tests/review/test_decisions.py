"""What each decision does, and what follows from a correction."""

from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.fixtures.review import Desk, dates, lease, marked_up, news
from tlink.api import annotate
from tlink.chronology.review.dates import Dates
from tlink.chronology.review.decisions import Action, in_force
from tlink.chronology.review.labels import corrected_documents, labelled_documents
from tlink.chronology.review.session import Request
from tlink.document.model import Message, Status
from tlink.document.validation import validate
from tlink.runtime.errors import InputError, NotFoundError


def shown(chronology):
    return {entry.mentions[0].event: entry for entry in chronology.entries}


def span_of(document, words):
    start = document.text.index(words)
    return {"start": start, "end": start + len(words)}


def test_each_decision_shows_in_a_later_run(desk):
    desk.do("accept", "signed")
    desk.do("reject", "handed")
    desk.do("reword", "built", text="The house went up")
    desk.do("status", "closed", status=Status.ALLEGED)
    desk.do("star", "fell")
    desk.do("note", "fell", text="Ask the auditor")
    desk.do("date", "floated", when=Dates(end="1989-12-31"))
    desk.do("add", when=dates("2012-07"), **span_of(lease(), "body was hur"))

    chronology = desk.run()
    entries = shown(chronology)
    assert (chronology.rejected, chronology.warnings, "handed" in entries) == (1, [], False)
    assert (entries["signed"].review.verdict, entries["signed"].review.by) == ("accepted", ["ann"])
    assert entries["built"].statement.phrase == "The house went up"
    assert (entries["closed"].caveat, entries["closed"].review.verdict) == ("alleged", "corrected")
    assert entries["fell"].review.notes == ["Ask the auditor"]
    assert [each.mentions[0].event for each in desk.run(top=1).entries] == ["fell"]
    floated, added = entries["floated"], entries["Nobody was hurt"]
    assert (floated.label, floated.when.basis) == ("up to 31 December 1989", "reviewed")
    assert (added.label, added.review.verdict) == ("July 2012", "added")
    assert entries["marched"].review is None


def test_accepting_brings_a_doubtful_entry_onto_the_timeline(tmp_path):
    desk = Desk(tmp_path / "r", [marked_up("a", "It *shut* in [1990|1990].", confidence=0.2)])
    assert desk.entry("shut").section == "doubtful"
    desk.do("accept", "shut")
    assert [(each.section, each.doubt) for each in desk.run().entries] == [("dated", None)]


def test_merging_and_splitting(desk):
    desk.do("merge", "marched", other=desk.entry("closed").id)
    desk.do("merge", "marched", other=desk.entry("met").id)
    merged = shown(desk.run())["marched"]
    assert sorted(each.event for each in merged.mentions) == ["closed", "marched", "met"]
    met = next(each for each in merged.mentions if each.event == "met")
    desk.do("split", "marched", other=met.id)
    entries = shown(desk.run())
    assert (entries["met"].label, len(entries["marched"].mentions)) == ("4 March 2024", 2)


def test_a_year_moves_all_that_took_it_from_there(desk):
    decision = desk.do("date", "signed", when=dates("2021-03-03"))
    assert len(desk.session.moved_by(decision)) == 4
    assert desk.labels(lease()) == {
        "built": "1898",
        "signed": "3 March 2021",
        "handed": "3 March 2021",
        "collapsed": "14 July 2021",
        "called": "16 July 2021",
        "inspected": "23 July 2021",  # still a Friday
    }
    assert desk.entry("called").review.moved


@pytest.mark.parametrize(
    ("word", "value", "alone", "moved"),
    [
        ("collapsed", "2013-07-14", False, {"called", "inspected"}),
        ("called", "2012-07-30", False, {"inspected"}),
        ("handed", "2021-03-03", False, {"signed", "collapsed", "called", "inspected"}),
        ("signed", "2021-03-03", True, set()),
        # The words "14 July" cannot mean this, so they were read rightly and date something else.
        ("collapsed", "2012-09-01", False, set()),
        ("handed", "2012-04-01", False, set()),
    ],
)
def test_only_a_misread_time_moves_others(desk, word, value, alone, moved):
    decision = desk.do("date", word, when=dates(value), alone=alone)
    assert {each.mentions[0].event for each in desk.session.moved_by(decision)} == moved


def test_a_date_that_a_person_set_stays_but_an_accepted_one_is_asked_again(desk):
    desk.do("date", "called", when=dates("2012-07-17"))
    desk.do("accept", "collapsed")
    desk.do("date", "signed", when=dates("2021-03-03"))
    assert (desk.entry("called").label, desk.entry("inspected").label[-4:]) == (
        "17 July 2012",
        "2012",
    )
    collapsed = desk.entry("collapsed")
    assert (collapsed.label, collapsed.review.verdict) == ("14 July 2021", None)


def test_a_documents_date_moves_what_is_read_from_it(tmp_path):
    mail = replace(news(), message=Message("Bo", time="09:30"))
    desk = Desk(tmp_path / "r", [mail])
    desk.do("document-date", when=dates("2025-03-10"))
    assert desk.labels() == {
        "": "10 March 2025, 09:30",
        "closed": "9 March 2025",
        "marched": "10 March 2025",
        "fell": "2024",
        "met": "4 March 2025",
        "floated": "1990",
    }


def test_a_date_for_a_document_that_had_none(tmp_path):
    document = annotate("The mill closed yesterday. The union met on 4 March.")
    desk = Desk(tmp_path / "r", [document])
    desk.do("document-date", when=dates("2024-03-13"))
    assert desk.labels() == {"closed": "12 March 2024", "met": "4 March 2024"}


def test_an_origin_is_dated_for_one_story(tmp_path):
    stories = [marked_up(name, f"{name} *{name}ed* on [day 3|XXXX-XX-XX|+P3D].") for name in "ab"]
    desk = Desk(tmp_path / "r", stories)
    decision = desk.do("origin", text="admission", when=dates("2022-03-03"))
    assert desk.labels() == {"aed": "6 March 2022", "bed": "day 3 from admission"}
    assert len(desk.session.moved_by(decision)) == 1


@pytest.mark.parametrize(
    ("action", "word", "values", "error"),
    [
        ("reword", "signed", {"text": " "}, InputError),
        ("split", "signed", {"other": "m0"}, InputError),
        ("merge", "signed", {"other": "m0"}, NotFoundError),
        ("undo", None, {"other": "0"}, NotFoundError),
        ("add", None, {"start": 3, "end": 4}, InputError),
        ("add", None, {"document": -1}, NotFoundError),
        ("document-date", None, {"when": dates("2024-03")}, InputError),
    ],
)
def test_a_bad_request_writes_nothing(desk, action, word, values, error):
    with pytest.raises(error):
        desk.do(action, word, **values)
    assert not desk.path.exists()


@settings(max_examples=25)
@given(st.randoms(use_true_random=False))
def test_a_session_shows_what_a_later_run_does_and_anything_can_be_undone(tmp_path_factory, random):
    desk = Desk(tmp_path_factory.mktemp("desk") / "r", [lease(), news(), news("copy.txt")])
    session = desk.session
    session.decide(Request(Action.STAR, desk.machines[0].id))
    for _ in range(12):
        entry, other = random.sample(session.outcome.applied_to(desk.machines), 2)
        action = random.choice(
            [
                each
                for each in Action
                if each is not Action.REJECT or len(session.outcome.rejected) < 3
            ]
        )
        others = {
            Action.SPLIT: entry.mentions[-1].id,
            Action.UNDO: random.choice(session.log.decisions).id,
        }
        if action is not Action.SPLIT or entry.mentions[1:]:
            when = dates(random.choice(["2021-03-03", "2013-07-14", "2025-03-10"]))
            values = random.randrange(3), 4, 12, when, "Words", Status.DENIED
            session.decide(Request(action, entry.id, others.get(action, other.id), *values))

    live = session.outcome.applied_to(desk.machines)
    assert len({entry.id for entry in live}) == len(live)
    assert {each.id: each for each in desk.run().entries} == {each.id: each for each in live}
    for document in corrected_documents(desk.documents, desk.path.read_text("utf-8"))[0]:
        validate(document)
    for decision in in_force(session.log.decisions):
        session.decide(Request(Action.UNDO, other=decision.id))
    assert desk.run().entries == desk.machines


def test_decisions_are_labels(desk):
    desk.do("accept", "signed")
    desk.do("reject", "handed")
    desk.do("date", "collapsed", when=dates("2013-07-14"))
    desk.do("status", "built", status=Status.POSSIBLE)
    desk.do("add", when=dates("2013-07-14"), **span_of(lease(), "hurt"))
    desk.do("star", "closed")

    (document,), warnings = labelled_documents(desk.documents, desk.path.read_text("utf-8"))
    validate(document)
    assert warnings == []
    assert [
        (each.text, each.status, each.when and each.when.start) for each in document.events
    ] == [
        ("signed", "fact", "2012-03-03"),
        ("collapsed", "fact", "2013-07-14"),
        ("called", None, None),
        ("inspected", None, None),
        ("built", "possible", "1898-01-01"),
        ("hurt", "fact", "2013-07-14"),
    ]
    judged = [document.text[span.start : span.end].split()[1] for span in document.judged]
    assert judged == ["Lee", "landlord", "roof", "house", "was"]
    assert desk.documents == [lease(), news()]
