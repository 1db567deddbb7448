import csv
from collections import Counter
from dataclasses import replace

import orjson
import pytest

from tlink.active.candidates import candidates_of
from tlink.document import Relation
from tlink.formats.corpus import read_corpus
from tlink.formats.tables.sheet import read_pair_rows, read_sheet, write_sheet
from tlink.formats.tables.writing import write_table
from tlink.protocols.questions import Question, documents_of_answers
from tlink.runtime.errors import InputError


@pytest.fixture
def questions(classified):
    return [c.question for c in candidates_of(classified("a", "=Zoë🎉"))][::-1]


@pytest.fixture
def filled(tmp_path, questions):
    """Writes a sheet and saves it again with these labels, as a spreadsheet would."""

    def fill(*labels, encoding="utf-8", delimiter=",", change=lambda rows: rows):
        path = tmp_path / "sheet.csv"
        write_sheet(path, questions)
        with path.open(encoding="utf-8-sig", newline="") as file:
            rows = list(csv.DictReader(file))
        rows = [
            row | {"label": label, "date": "3/13/24"}
            for row, label in zip(rows, labels, strict=True)
        ]
        with path.open("w", encoding=encoding, newline="") as file:
            writer = csv.DictWriter(file, list(rows[0]), delimiter=delimiter)
            writer.writeheader()
            writer.writerows(change(rows))
        return path

    return fill


def answers(document):
    events = {event.id: document.text[event.start : event.end] for event in document.events}
    return {events[link.event]: link.relation for link in document.links}


@pytest.mark.parametrize("name", ["sheet.csv", "sheet.xlsx"])
def test_a_sheet_keeps_its_questions(tmp_path, questions, name):
    write_sheet(tmp_path / name, questions)
    assert [question for _, question, _ in read_pair_rows(tmp_path / name)] == questions


@pytest.mark.parametrize(("encoding", "delimiter"), [("utf-8", ";"), ("utf-16", "\t")])
def test_labels_are_read_as_people_write_them(filled, encoding, delimiter):
    path = filled(" After.", "before or overlap", "o", encoding=encoding, delimiter=delimiter)
    (document,) = read_sheet(path)
    assert answers(document) == {"said": "AFTER", "hoped": "BEFORE-OR-OVERLAP", "left": "OVERLAP"}
    assert (str(document.date), document.times[0].value) == ("2024-03-13", "2024-03-11")


def test_rows_without_an_answer_are_counted_and_their_events_kept(filled):
    skipped = Counter()
    (document,) = read_sheet(filled("A", "", "bad"), skipped)
    assert (answers(document), len(document.events)) == ({"said": "AFTER"}, 3)
    assert skipped == {"rows without a label": 1, "rows marked as bad": 1}


@pytest.mark.parametrize(
    ("labels", "change", "message"),
    [
        (["A", "soon", ""], list, "row 3: 'soon' is not a label"),
        (["", "", ""], list, "no row has a relation"),
        (["A", "", ""], lambda rows: [*rows, rows[0] | {"label": "B"}], "rows 2 and 5"),
        (["A", "", ""], lambda rows: [rows[0] | {"tlink_pair": "[1]"}], "row 2: the tlink_pair"),
    ],
)
def test_a_faulty_sheet_names_the_row(filled, labels, change, message):
    with pytest.raises(InputError, match=message):
        read_sheet(filled(*labels, change=change))


def test_two_sheets_keep_every_sentence_of_one_document(tmp_path, classified):
    shared, other = (
        candidates_of(classified("a", "-".join(name * 30))) for name in ("Smith", "Jones")
    )
    sheets = {"first.csv": shared[:1], "second.csv": [shared[1], other[0]]}
    for name, candidates in sheets.items():
        rows = [["O", orjson.dumps(c.question.to_json()).decode()] for c in candidates]
        write_table(tmp_path / name, ["label", "tlink_pair"], rows)
    documents = read_corpus([tmp_path / name for name in sheets]).documents
    assert sum(len(document.links) for document in documents) == 3


def test_a_question_is_marked_and_keyed_by_its_pair(questions):
    assert questions[0].marked == "=Zoë🎉 [said] he hoped she left {Monday}"
    assert len({question.key for question in questions}) == 3


def test_version_1_opens_with_the_same_key_and_a_later_one_is_refused():
    stored = {
        "version": 1,
        "document": "a",
        "date": None,
        "offset": 10,
        "level": 0,
        "sentence": "It rained today.",
        "event": "e1",
        "time": "t1",
        "events": [["e1", 13, 19]],
        "times": [["t1", 20, 25, "DATE", None]],
    }
    assert Question.from_json(stored).key == "4b03b13787de65b9"
    with pytest.raises(ValueError, match="later release"):
        Question.from_json(stored | {"version": 3})
    with pytest.raises(ValueError, match="outside the sentence"):
        Question.from_json(stored | {"offset": 0})


def test_sentences_of_one_document_are_joined(questions, classified):
    other = candidates_of(classified("a", "Jones"))[0].question
    elsewhere = replace(other, document="b")
    joined, _ = documents_of_answers(
        [(questions[0], Relation.AFTER), (other, Relation.OVERLAP), (elsewhere, Relation.VAGUE)]
    )
    assert answers(joined) == {"said": "AFTER", "left": "OVERLAP"}
    assert [joined.text[time.start : time.end] for time in joined.times] == ["Monday"] * 2
