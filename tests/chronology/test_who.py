"""Who takes part in an entry, who says so, and one person's timeline."""

import csv
import io

import pytest

from tlink.api import annotate
from tlink.chronology.collection import build_chronology
from tlink.client.chronology import ChronologyClient
from tlink.client.jobs import JobClient
from tlink.document import Document
from tlink.document.model import Message
from tlink.protocols.chronology import TimelineOptions
from tlink.runtime.errors import InputError

TEXTS = {
    "a": "José Müller joined Northwind Corp. on 2 May 2001. He resigned on 3 May 2010.",
    "b": "NORTHWIND CORPORATION sued Jose A. Muller on 4 June 2011. Ann Lee testified in 2012.",
    "c": "Carl Muller opened a shop in 2013. Ann Leeson retired in 2014.",
}


@pytest.fixture(scope="module")
def documents():
    return [annotate(Document(name, text)) for name, text in TEXTS.items()]


def told(text, word):
    """The statement whose phrase has the word."""
    return next(s for s in annotate(text, "2024-03-13").statements if word in s.phrase)


def test_a_bracket_says_more_than_its_pronoun():
    text = "A 40-year-old female was admitted on 2 May 2020. She was discharged on 9 May 2020."
    assert told(text, "discharged").phrase == "She was discharged"


def test_a_source_that_is_a_pronoun_follows_according_to():
    assert told("He said that the kiln broke down on 2 May 2020.", "kiln").according_to == "him"


def test_of_two_statements_with_one_phrase_the_lower_is_marked():
    text = "On 3 April 2023 he promised to ship the oak within two weeks."
    statements = annotate(text, "2023-04-03").statements
    marks = {text[each.word.start : each.word.end]: each.is_subordinate for each in statements}
    assert marks == {"promised": False, "ship": True}


def years(documents, who):
    chronology = build_chronology(documents, TimelineOptions(min_confidence=0, who=who))
    return [int(entry.when.start[:4]) for entry in chronology.entries], chronology.warnings


@pytest.mark.parametrize(
    ("text", "start", "who"),
    [
        ("Tom Vale joined in 2001. He resigned in 2010.", "He [Tom Vale] resigned", "Tom Vale"),
        (
            "Tom Vale joined in 2001. His aide resigned in 2010.",
            "His [Tom Vale's] aide",
            "Tom Vale",
        ),
        ("Tom Vale joined in 2001. Vale resigned in 2010.", "Vale resigned", "Tom Vale"),
        ("Tom Vale resigned from his post in 2010.", "Tom Vale resigned from his post", "Tom Vale"),
        (
            "Acme Corp. (the “Agent”) was hired in 2001. The Agent resigned in 2010.",
            "The Agent [Acme Corp.] resigned",
            "Acme Corp.",
        ),
    ],
)
def test_a_phrase_names_whom_it_would_leave_unclear(text, start, who):
    statement = told(text, "resigned")
    assert statement.phrase.startswith(start)
    assert statement.who == [who]


@pytest.mark.parametrize(
    ("text", "roles"),
    [
        ("Ann Lee sued Acme Corp. in 2001.", {"agent": "Ann Lee", "patient": "Acme Corp."}),
        ("Ann Lee was sued by Acme Corp. in 2001.", {"patient": "Ann Lee", "agent": "Acme Corp."}),
        ("The mayor, Ann Lee, left and sued in 2001.", {"agent": "Ann Lee"}),
    ],
)
def test_participants_have_roles(text, roles):
    document = annotate(text)
    names = {entity.id: entity.name for entity in document.entities}
    (event,) = (event for event in document.events if event.text == "sued")
    assert {each.role: names[each.entity] for each in event.participants} == roles


@pytest.mark.parametrize(
    ("text", "source"),
    [
        ("Police say the driver fled on 3 May 2020.", "police"),
        ("The driver fled on 3 May 2020, a senior official said.", "a senior official"),
        ("The complaint alleges that the driver fled on 3 May 2020.", "the complaint"),
        ("According to Ann Lee, the driver fled on 3 May 2020.", "Ann Lee"),
        ("The district court found that the driver fled on 3 May 2020.", "the district court"),
        ("The driver fled on 3 May 2020.", None),
        ("The driver fled according to plan on 3 May 2020.", None),
        ("Police did not say that the driver fled on 3 May 2020.", None),
        ("We note that the driver fled on 3 May 2020.", None),
    ],
)
def test_the_source_of_a_claim_is_a_column_and_stays_in_the_phrase(text, source):
    statements = [each for each in annotate(text).statements if "fled" in each.phrase]
    assert {statement.according_to for statement in statements} == {source}
    assert not source or all(source.lower() in each.phrase.lower() for each in statements)


def test_names_are_joined_across_documents_but_not_by_surname(documents):
    entries = build_chronology(documents, TimelineOptions(min_confidence=0)).entries
    assert [entry.who for entry in entries] == [
        ["Jose A. Muller", "Northwind Corp."],
        ["Jose A. Muller"],
        ["Northwind Corp.", "Jose A. Muller"],
        ["Ann Lee"],
        ["Carl Muller"],
        ["Ann Leeson"],
    ]


@pytest.mark.parametrize(
    ("who", "expected"),
    [
        ("josé müller", [2001, 2010, 2011]),
        ("Muller, Jose", [2001, 2010, 2011]),
        ("Northwind Corporation", [2001, 2011]),
        ("Ms. Lee", [2012]),
    ],
)
def test_who_keeps_the_entries_of_one_name(documents, who, expected):
    assert years(documents, who) == (expected, [])


@pytest.mark.parametrize("who", ["ferc", "Federal Energy Regulatory Commission"])
def test_an_acronym_and_its_name_find_each_other(who):
    texts = ["FERC fined them in 2001.", "The Federal Energy Regulatory Commission ruled in 2002."]
    assert years(list(map(annotate, texts)), who)[0] == [2001, 2002]


def test_a_name_that_fits_several_people_says_so(documents):
    warning = "'muller' fits 2 names: 'Jose A. Muller', 'Carl Muller'"
    assert years(documents, "muller") == ([2001, 2010, 2011, 2013], [warning])


def test_an_unknown_name_gets_the_nearest(documents):
    found, (warning,) = years(documents, "Karl Mueller")
    assert not found
    assert "names 'Karl Mueller'; the nearest names are 'Carl Muller'" in warning


@pytest.mark.parametrize("who", ["", " ?", "x" * 201])
def test_what_is_no_name_is_refused(documents, who):
    with pytest.raises(InputError, match="must be a name"):
        years(documents, who)


def test_a_message_is_of_its_sender_and_recipients():
    message = Message("Ann Lee", ["Bo Chan"], "Budget")
    (entry,) = build_chronology(
        [annotate(Document("m", "Fine.", message=message))], TimelineOptions(who="chan")
    ).entries
    assert entry.who == ["Ann Lee", "Bo Chan"]


def test_who_works_on_every_interface(tlink, server, tmp_path, documents):
    options = TimelineOptions(who="Ann Lee")
    expected = build_chronology(documents, options)
    assert [entry.who for entry in expected.entries] == [["Ann Lee"]]
    assert ChronologyClient(server.connection).build_timeline(documents, options) == expected

    jobs = JobClient(server.connection)
    job = jobs.submit("timeline", {"who": "Ann Lee"}, list(TEXTS.values()))
    assert [entry["who"] for entry in jobs.results(jobs.wait(job.id).id)] == [["Ann Lee"]]

    for name, text in TEXTS.items():
        (tmp_path / f"{name}.txt").write_text(text, "utf-8")
    printed = tlink("annotate", tmp_path, "--who", "ann lee", "--format", "csv").stdout
    assert [row["who"] for row in csv.DictReader(io.StringIO(printed))] == ["Ann Lee"]
    assert "'Ann Lee'" in tlink("annotate", tmp_path, "--who", "Anne Lea").stderr
