"""One happening is one entry, from raw text. What differs stays apart, and disputes are shown."""

import csv
import io
import random

import msgspec
import pytest

from tests.stack import ROOT
from tlink.api import annotate, build_timeline
from tlink.chronology import limits
from tlink.chronology.collection import build_chronology
from tlink.chronology.happenings import finding
from tlink.chronology.merging import joined
from tlink.client.chronology import ChronologyClient
from tlink.client.jobs import JobClient
from tlink.document import Document
from tlink.formats.jsonl import from_record, to_record
from tlink.protocols.chronology import Section, TimelineOptions
from tlink.runtime import shelves
from tlink.runtime.errors import LimitError

STORY = "Harlow Mills and Quarry Lane Bank have long quarrelled over the Fenwick warehouse lease. "
SIGNED = STORY + "Ann Okafor signed the Fenwick warehouse lease on {}."


def documents_of(*texts, dates=()):
    dates = dates or ["2024-09-02"] * len(texts)
    return [
        annotate(Document(f"d{number}", text), date)
        for number, (text, date) in enumerate(zip(texts, dates, strict=True))
    ]


def telling(word, *texts, dates=(), **options):
    """The entries that have a mention of this word."""
    entries = build_chronology(
        documents_of(*texts, dates=dates), TimelineOptions(**options)
    ).entries
    return [entry for entry in entries if any(word in each.event for each in entry.mentions)]


def test_two_wordings_are_one_entry_with_the_narrower_date():
    later = STORY + "In May 2024, Okafor signed the lease of the Fenwick warehouse."
    (entry,) = telling("signed", later, SIGNED.format("3 May 2024"))
    assert (entry.label, entry.sources, entry.conflict) == ("3 May 2024", 2, None)
    assert [mention.label for mention in entry.mentions] == ["3 May 2024", "May 2024"]


def test_an_undated_mention_gets_the_date():
    undated = STORY + "Ann Okafor signed the Fenwick warehouse lease for Harlow Mills."
    (entry,) = telling("signed", SIGNED.format("3 May 2024"), undated, dates=["2024-09-02", None])
    dated, lent = entry.mentions
    assert (dated.document, lent.document, lent.when.start) == (0, 1, "2024-05-03")
    assert lent.when.evidence == []  # it lies in the other document


def test_an_entry_keeps_its_id_when_a_later_document_tells_it_better():
    early, late = SIGNED.format("a day in May 2024"), SIGNED.format("3 May 2024")
    (alone,) = telling("signed", early, dates=["2024-06-01"])
    (merged,) = telling("signed", early, late, dates=["2024-06-01", "2024-09-02"])
    assert (merged.id, merged.mentions[0].document) == (alone.id, 1)


@pytest.mark.parametrize(
    ("word", "sentence", "one", "other"),
    [
        ("gave", "The nurse gave {} mg of morphine", "2.5", "25"),
        ("paid", "Harlow Mills paid ${} million to the bank", "1.5", "15"),
        ("signed", "{} Okafor signed the Fenwick warehouse lease", "Ann", "Bola"),
        ("sued", "{} over the lease", "Ann Okafor sued Tom Vale", "Tom Vale sued Ann Okafor"),
        ("opened", "Harlow Mills opened a large new textile warehouse in {}", "Leeds", "York"),
        ("fractured", "Ann Okafor fractured her {} wrist at the warehouse", "left", "right"),
        ("deleted", "Section 5.03({}) of the lease was deleted", "a", "b"),
        ("filed", "Harlow Mills filed {}", "a motion", "a tax return"),
        ("sign", "Ann Okafor {} the Fenwick warehouse lease", "signed", "allegedly signed"),
    ],
)
def test_other_particulars_keep_entries_apart(word, sentence, one, other):
    first, second = (f"{sentence.format(each)} on 3 May 2024. " for each in (one, other))
    assert len(telling(word, STORY + first, STORY + second)) == 2
    assert len(telling(word, STORY + first + second)) == 2


FILES = "pump valve boiler tenant claim audit payroll vendor permit".split()


@pytest.mark.parametrize(
    "sentences",
    [
        [
            f"The clerk stamped the {name} file on {n + 3} June 2021."
            for n, name in enumerate(FILES)
        ],
        [f"The clerk stamped the {name} file on 3 June 2021." for name in FILES],
        [f"The clerk stamped the pump file on {day} June 2021." for day in range(3, 8)],
        [
            f"On 3 June 2021 the clerk stamped the deed of the mill, which is near the {place}."
            for place in ("harbour", "station")
        ],
    ],
)
def test_one_form_that_is_filled_in_otherwise_is_another_entry(sentences):
    assert len(telling("stamped", *sentences)) == len(sentences)
    assert len(telling("stamped", " ".join(sentences))) == len(sentences)


def test_what_many_documents_tell_of_one_day_with_one_word_is_one_entry():
    story = "The town of Fenwick is in shock, and the police have closed Harlow Mills. "
    texts = [
        "A masked gunman shot three loom workers in the canteen on Monday.",
        "Three workers were shot on Monday as the morning shift began.",
        "Doctors are treating the workers who were shot on Monday, two of them badly.",
        "On Monday three workers were shot inside the old textile plant.",
    ]
    (entry,) = telling("shot", *(story + text for text in texts), dates=["2024-09-03"] * 4)
    assert (entry.label, entry.sources) == ("2 September 2024", 4)


def test_a_noun_joins_the_entry_in_which_it_takes_place():
    story = "Rescuers are searching the villages of Tarvin island, off the southern coast. "
    texts = (
        "A strong earthquake struck Tarvin island on 3 May 2024.",
        "Blame the strong earthquake.",
    )
    (entry,) = telling("struck", *(story + text for text in texts), dates=["2024-05-04", None])
    assert [(m.document, m.event) for m in entry.mentions] == [(0, "struck"), (1, "earthquake")]


@pytest.mark.parametrize(
    ("sentence", "phrase"),
    [
        (
            "Police say the driver fled the scene on Monday.",
            "The driver fled the scene, according to police",
        ),
        (
            "A report published last week found that the dam was unsafe.",
            "A report published last week found that the dam was unsafe",
        ),
    ],
)
def test_a_sentence_tells_one_thing_of_one_date_once(sentence, phrase):
    (entry,) = telling("", sentence)
    assert (entry.statement.phrase, len(entry.mentions)) == (phrase, 2)


def test_a_finding_that_is_reported_on_two_dates_is_a_conflict():
    texts = (f"The manager reported a leak in the cold store on {day} May 2024." for day in (6, 8))
    (entry,) = telling("reported", *texts, conflicts=True)
    assert sorted(side.label for side in entry.conflict.sides) == ["6 May 2024", "8 May 2024"]


def test_a_doubtful_mention_keeps_a_date_of_its_own_as_a_conflict():
    (sure,), (unsure,) = (telling("signed", SIGNED.format(f"{day} May 2024")) for day in (3, 9))
    unsure.section = Section.DOUBTFUL
    entry = joined([sure, unsure])
    assert [mention.label for mention in entry.mentions] == ["3 May 2024", "9 May 2024"]
    assert [side.label for side in entry.conflict.sides] == ["3 May 2024", "9 May 2024"]


def test_an_act_that_both_documents_tell_twice_is_two_entries():
    paid = "Harlow Mills paid the Fenwick warehouse rent {}on {} 2024. "
    texts = [
        STORY + paid.format(how, "3 May") + paid.format(how, "9 June") for how in ("", "late ")
    ]
    entries = telling("paid", *texts)
    assert [(e.label, len(e.mentions), e.conflict) for e in entries] == [
        ("3 May 2024", 2, None), ("9 June 2024", 2, None),
    ]  # fmt: skip


def test_what_was_reported_before_the_other_date_is_an_earlier_happening():
    texts = SIGNED.format("3 May 2024"), SIGNED.format("9 June 2024")
    assert len(telling("signed", *texts, dates=["2024-05-04", "2024-06-10"])) == 2


def test_the_date_that_most_sources_give_is_shown_and_the_other_is_a_conflict():
    second = STORY + "On 3 May 2024 Okafor signed the lease of the Fenwick warehouse."
    texts = SIGNED.format("9 May 2024"), SIGNED.format("3 May 2024"), second
    (entry,) = telling("signed", *texts, conflicts=True)
    assert (entry.label, entry.conflict.kind) == ("3 May 2024", "date")
    sides = [(s.label, [m.document for m in entry.mentions_on(s)]) for s in entry.conflict.sides]
    assert [(label, sorted(documents)) for label, documents in sides] == [
        ("3 May 2024", [1, 2]), ("9 May 2024", [0]),
    ]  # fmt: skip


@pytest.mark.parametrize(
    "words", ["denies signing", "denied that she signed", "says that she did not sign"]
)
def test_a_denial_is_a_conflict(words):
    denial = f"{STORY}Ann Okafor {words} the Fenwick warehouse lease."
    (entry,) = telling("sign", SIGNED.format("3 May 2024"), denial, conflicts=True)
    assert (entry.conflict.kind, entry.statement.status) == ("denial", "fact")
    assert [entry.mentions_on(side)[0].document for side in entry.conflict.sides] == [0, 1]


def test_not_yet_is_no_denial():
    texts = STORY + "Ann Okafor has not signed the Fenwick warehouse lease.", SIGNED.format("3 May")
    assert telling("sign", *texts, dates=["2024-04-02", "2024-05-06"], conflicts=True) == []


def test_copies_are_one_source_and_independent_sources_raise_importance():
    wire, own = (
        SIGNED.format("3 May 2024"),
        STORY + "On 3 May 2024 Okafor signed the Fenwick lease.",
    )
    edited = wire.removesuffix(".") + ", and the bank was told."
    (alone,), (copied,) = telling("signed", wire), telling("signed", wire, wire, edited)
    (confirmed,) = telling("signed", wire, own)
    assert (len(copied.mentions), copied.sources, confirmed.sources) == (3, 1, 2)
    assert confirmed.importance > copied.importance >= alone.importance


def test_every_statement_is_in_one_entry_in_any_order_of_documents():
    days = ["3 May 2024", "9 May 2024", "May 2024", "3 May 2024", "Tuesday"]
    documents = documents_of(*map(SIGNED.format, days))
    for seed in range(5):
        shuffled = random.Random(seed).sample(documents, len(documents))
        mentions = [
            m for e in build_chronology(shuffled, TimelineOptions()).entries for m in e.mentions
        ]
        told = [id(each.statement) for each in mentions if each.statement.confidence]
        assert sorted(told) == sorted(id(s) for each in documents for s in each.statements)
        assert len({mention.id for mention in mentions}) == len(mentions)


def test_a_conflict_is_the_same_from_json_a_server_and_a_job(server):
    documents = documents_of(SIGNED.format("3 May 2024"), SIGNED.format("9 May 2024"))
    expected = build_chronology(documents, TimelineOptions(conflicts=True))
    assert len(expected.entries) == 1
    records = list(map(to_record, documents))
    read = [from_record(record, "") for record in records]
    assert build_chronology(read, TimelineOptions(conflicts=True)) == expected
    client = ChronologyClient(server.connection)
    assert client.build_timeline(documents, TimelineOptions(conflicts=True)) == expected
    jobs = JobClient(server.connection)
    job = jobs.submit("timeline", {"conflicts": True}, records)
    jobs.wait(job.id)
    assert list(jobs.results(job.id)) == msgspec.to_builtins(expected.entries)


def test_the_text_and_the_sheet_show_both_sides(tlink, tmp_path):
    for name, day in (("a.txt", "3 May 2024"), ("b.txt", "9 May 2024")):
        (tmp_path / name).write_text(SIGNED.format(day))
    text = " ".join(tlink("annotate", tmp_path, "--conflicts").stdout.replace("!", "").split())
    (row,) = csv.DictReader(
        io.StringIO(tlink("annotate", tmp_path, "--conflicts", "--format", "csv").stdout)
    )
    assert "Sources disagree" in text
    for shown in (text, row["conflict"]):
        assert all(each in shown for each in ("3 May 2024 (", "9 May 2024 (", "a.txt", "b.txt"))


@pytest.fixture(scope="module")
def collection():
    signings = documents_of(*map(SIGNED.format, ["3 May 2024", "9 May 2024", "3 May 2024"]))
    return build_timeline(ROOT / "examples" / "case").documents + signings


@pytest.mark.parametrize("options", [{}, {"top": 5}, {"conflicts": True}, {"who": "Okafor"}])
def test_packed_and_in_small_lots_the_timeline_is_the_same(collection, options, monkeypatch):
    expected = build_chronology(collection, TimelineOptions(**options))
    monkeypatch.setattr(finding, "_IN_A_LOT", 2)
    monkeypatch.setattr(shelves, "_BLOCK_BYTES", 1000)
    entries, chronology = limits.build_within_limits(collection, TimelineOptions(**options))
    chronology.entries = list(entries)
    assert any(len(entry.mentions) > 1 for entry in entries)
    assert chronology == expected


def test_too_much_to_hold_packed_is_refused(collection, monkeypatch):
    monkeypatch.setattr(limits, "MAX_PACKED_BYTES", 1000)
    with pytest.raises(LimitError, match="1,000 bytes"):
        limits.build_within_limits(collection, TimelineOptions())
