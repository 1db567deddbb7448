"""From raw texts to the dated entries of their timelines, with the bundled models."""

import pytest

from tlink.api import annotate, build_timeline
from tlink.document import Document


def dated(text, date=None, **options):
    entries = build_timeline(Document("text", text), date=date, **options).entries
    return [entry for entry in entries if entry.section == "dated"]


def telling(entries, words):
    """The entries whose statements are named by one of these words."""
    return [e for e in entries if any(m.event in words.split("/") for m in e.mentions)]


def check(text, date, expected):
    """`expected` maps a word to its date, with any status in brackets; or to None for no date."""
    entries = dated(text, date)
    found = {}
    for word in expected:
        labels = [e.label + (f" [{e.caveat}]" if e.caveat else "") for e in telling(entries, word)]
        found[word] = " | ".join(labels) or None
    assert found == expected


FERRY = "The ferry left port on 3 June 2019. {} At 09:14, the ferry struck the pier."
CITATION = "Such charts prove little, as the court said in The Osprey [2004] 1 Lloyd's Rep 55."


@pytest.mark.parametrize(
    ("text", "date", "expected"),
    [
        (FERRY.format(CITATION), None, {"struck": "3 June 2019, 09:14"}),
        (FERRY.format("She was built in 1998."), None,
         {"struck": "3 June 2019, 09:14", "built": "1998"}),
        ("On July 12, 2021, Ms. Orlov hurt her wrist at the depot.\n\nFILED Oct 05, 2022\n\n"
         "She did not lift anything that day. She saw a nurse on July 14.", "2022-10-05",
         {"lift": "12 July 2021 [negated]", "saw": "14 July 2021"}),
        ("Ms. Reyes married Tom Hale in 1961; the couple had three children.", None,
         {"married": "1961", "had": None}),
        ("Rates fell sharply (Ng and Kan, 2012).", None, {"fell": None}),
    ],
)  # fmt: skip
def test_asides_do_not_move_the_story(text, date, expected):
    check(text, date, expected)


@pytest.mark.parametrize(
    ("text", "date", "expected"),
    [
        ("A fight broke out at the stadium on Monday night. The mayor visited the police station"
         " about 1 a.m. Tuesday.", "2024-05-06", {"visited": "7 May 2024, 01:00"}),
        ("On Tuesday, inspectors could be seen inside the warehouse.", "2024-05-08",
         {"seen": "7 May 2024"}),
        ("Riot at the stadium\n\nPublished time: May 7, 2024 02:03\n\nFans rioted on Monday.", None,
         {"rioted": "6 May 2024"}),
        ("The rent was due on Monday.", "2024-03-13", {"due": "11 March 2024 [planned]"}),
        ("The schools reopen on Monday.", "2024-03-13", {"reopen": "18 March 2024 [planned]"}),
        ("The bridge reopened on Tuesday, and buses crossed it this morning.", "2024-03-13",
         {"crossed": "13 March 2024, morning"}),
        ("The mill closed yesterday. The owner will speak tomorrow.", "2024-03-13",
         {"closed": "12 March 2024", "speak": "14 March 2024 [planned]"}),
        ("The mill closed yesterday. Workers marched on Monday.", None,
         {"closed": None, "marched": None}),
        ("The loan will be paid out on August 15,2020.", "2020-08-01",
         {"paid": "15 August 2020 [planned]"}),
        ("She went back to work in November 20 17.", "2019-10-01", {"went": "November 2017"}),
        ("The bank was notified in late October 1990.", None, {"notified": "late October 1990"}),
    ],
)  # fmt: skip
def test_a_time_is_completed_from_the_documents_date(text, date, expected):
    check(text, date, expected)


@pytest.mark.parametrize(
    ("text", "date", "expected"),
    [
        ("Ms. Tan was appointed Chief Operating Officer effective April 1, 2021. The deadline for"
         " delivery of the survey is May 20, 2024.", "2023-11-01",
         {"appointed": "1 April 2021", "deadline": "20 May 2024 [planned]"}),
        ("The deadlines are 5 May 2024 and 9 June 2024.", None,
         {"deadlines": "5 May 2024 [planned] | 9 June 2024 [planned]"}),
        ("The team won in 1990 and 1995.", None, {"won": "1990 | 1995"}),
        ("The board met on 18, 20 and 22 June 2021.", None,
         {"met": "18 June 2021 | 20 June 2021 | 22 June 2021"}),
        ("The repairs began in May 2023 and employed sixty workers for three months.", None,
         {"employed": "May 2023 to August 2023"}),
        ("The war raged from 1914 to 1918.", None, {"raged": "1914 to 1918"}),
        ("Sales rose in the year ended March 31, 2023.", None,
         {"rose": "12 months to 31 March 2023"}),
        ("The talks were set for May.", "2024-03-13", {"talks/set": "May 2024 [planned]"}),
    ],
)  # fmt: skip
def test_a_stated_date_is_an_entry(text, date, expected):
    check(text, date, expected)


@pytest.mark.parametrize(
    ("text", "label", "start", "end"),
    [
        ("He left before Monday.", "before 11 March 2024", None, "2024-03-10"),
        ("He left after 4 March 2024.", "after 4 March 2024", "2024-03-05", None),
        ("She has led the firm since 1994.", "from 1994", "1994-01-01", None),
        ("The bridge carried trams until 1962.", "up to 1962", None, "1962-12-31"),
        ("The work was finished by Monday.", "up to 11 March 2024", None, "2024-03-11"),
        ("The work stopped before the end of May 2023.", "up to late May 2023", None, "2023-05-31"),
        ("The fleet did not sail until February 13, 1776.", "13 February 1776",
         "1776-02-13", "1776-02-13"),
    ],
)  # fmt: skip
def test_a_preposition_makes_a_bound(text, label, start, end):
    (entry,) = dated(text, "2024-03-13")
    assert (entry.label, entry.when.start, entry.when.end, entry.caveat) == (
        label,
        start,
        end,
        None,
    )


@pytest.mark.parametrize(
    ("text", "date", "expected"),
    [
        ("### 2024-04-09 14:05 UTC\n\nThe on-call engineer restarted the queue workers.\n\n"
         "### 2024-04-09 14:40 UTC\n\nThe team rolled back the release.", "2024-04-20",
         {"restarted": "9 April 2024, 14:05 UTC", "rolled": "9 April 2024, 14:40 UTC"}),
        ("| Time | Event |\n|---|---|\n| 2024-04-09 14:05 | Alert fired |\n"
         "| 14:12 | Engineer restarted the workers |\n| 14:40 | Release rolled back |", None,
         {"fired": "9 April 2024, 14:05", "restarted": "9 April 2024, 14:12",
          "rolled": "9 April 2024, 14:40"}),
        ("- 14:05 Alert fired for the billing queue\n- 14:12 Engineer restarted the workers\n"
         "- 14:40 Release rolled back", "2024-04-09",
         {"fired": "9 April 2024, 14:05", "restarted": "9 April 2024, 14:12",
          "rolled": "9 April 2024, 14:40"}),
        ("On March 4, 2022, about 0915 mountain standard time, a glider landed short of the runway."
         " At 0940, the tower closed the field.", None,
         {"landed": "4 March 2022, 09:15 MST", "closed": "4 March 2022, 09:40 MST"}),
        ("The trains collided on 2 June 2023 at 19:00 IST (13:30 GMT).", None,
         {"collided": "2 June 2023, 19:00 IST"}),
        ("The pump failed at 23:30 UTC on 4 June 2023. Two hours later the crew restarted it.",
         None, {"restarted": "5 June 2023, 01:30 UTC"}),
    ],
)  # fmt: skip
def test_logs_and_clock_times(text, date, expected):
    check(text, date, expected)


@pytest.mark.parametrize(
    ("text", "date", "expected"),
    [
        ("She was admitted with fever. On day 3 she improved. The next morning she had a seizure.",
         "2022-03-01",
         {"improved": "day 3 from admission", "had/seizure": "day 4 from admission"}),
        ("She was admitted on 3 March 2022 with fever. On day 3 of admission she developed a rash."
         " Two weeks after admission she had a biopsy. She went home on day 20.", None,
         {"admitted": "3 March 2022", "developed": "5 March 2022", "had/biopsy": "17 March 2022",
          "went": "22 March 2022"}),
        ('This Agreement is dated as of June 1, 2021 (the "Effective Date"). Buyer shall pay the'
         " fee within thirty (30) days after the Effective Date. Seller shall clear the site no"
         " later than July 15, 2021.", None,
         {"dated": "1 June 2021", "pay": "up to 1 July 2021 [planned]",
          "clear": "up to 15 July 2021 [planned]"}),
    ],
)  # fmt: skip
def test_dates_by_counting(text, date, expected):
    check(text, date, expected)


@pytest.mark.parametrize(
    ("text", "date", "expected"),
    [
        ("On April 6, 2020, the supplier filed an action against the retailer, alleging it was"
         " harmed by defendants improperly engaging in certain side deals.", "2022-01-10",
         {"filed": "6 April 2020"}),
        ("I certify that a copy of this notice was mailed on March 4, 2021.", "2021-03-05",
         {"mailed": "4 March 2021"}),
        ("Ann Okafor may have signed the lease on 3 May 2024.", "2024-06-01",
         {"signed": "3 May 2024 [possible]"}),
        ("Nobody died on 4 May 2024.", None, {"died": "4 May 2024 [negated]"}),
        ("The council did not vote on 4 May 2024.", None, {"vote": "4 May 2024 [negated]"}),
    ],
)  # fmt: skip
def test_statuses(text, date, expected):
    check(text, date, expected)


@pytest.mark.parametrize("words", ["after", "shortly after", "just after", "soon after"])
def test_after_midnight_is_early_in_the_day(words):
    text = f"## 14 May 2024\n\nThe compressor failed {words} midnight."
    assert [time.value for time in annotate(text).times] == ["2024-05-14", "2024-05-14T00:00"]


def test_what_a_party_alleges_is_no_fact():
    text = "The supplier sued, alleging it was harmed by defendants engaging in side deals."
    statuses = {event.text: event.status for event in annotate(text).events}
    assert (statuses["harmed"], statuses["engaging"]) == ("alleged", "alleged")


@pytest.mark.parametrize(
    ("text", "order"),
    [
        ("The London desk halted trading at 15:00 GMT on 9 January 2024. The New York desk noticed"
         " the fault at 11:30 EST on 9 January 2024.", ["halted", "noticed"]),
        ("At 09:10 on 4 June 2023, the crew left the dock. Between 11:25 and 11:30, the crew argued"
         " on the radio. At 10:15:40 the pump failed. At 10:15:05 the valve opened.",
         ["left", "opened", "failed", "argued"]),
        ("Mr. Vale joined the firm on 2 May 2019. He then moved the client funds. Afterwards he"
         " destroyed the ledger. He resigned on 8 August 2019.",
         ["joined", "moved", "destroyed", "resigned"]),
    ],
)  # fmt: skip
def test_entries_are_in_the_order_of_time(text, order):
    assert [entry.mentions[0].event for entry in dated(text)] == order


@pytest.mark.parametrize(
    ("text", "phrases"),
    [
        ("Ada Quill (May 4, 1901 – June 9, 1988) was a Welsh engineer.",
         ["Ada Quill was born", "Ada Quill died"]),
        ("Two guards shot and killed a trespasser on 4 May 2024.",
         ["Two guards shot and killed a trespasser"]),
        ("At 10:15 UTC on April 9, the team set the [status page](https://example.com/x) to red.",
         ["The team set the status page to red"]),
        ("| Time | Event |\n|---|---|\n| 2024-04-09 14:05 | Alert fired |", ["Alert fired"]),
        ("Kickoff: 1 February 2024\n\nLaunch - 2 May 2024",
         ["Kickoff: 1 February 2024", "Launch - 2 May 2024"]),
        ("Date: 22 August 2022\n\nThe firm traded in 2006.", ["The firm traded"]),
        ("He struck out 102 in 204 innings. They did 1,200 operations. It is measured under ANSI"
         " Z12.3-2009. She chaired the 1922 Committee.", []),
    ],
)  # fmt: skip
def test_phrases(text, phrases):
    assert [entry.statement.phrase for entry in dated(text, "2024-06-20")] == phrases


def test_the_order_of_day_and_month_holds_within_the_text():
    text = "Date: 03/04/2024\n\nThe pump failed on 01/04/2024."
    assert [entry.label for entry in dated(text, date_order="day-first")] == ["1 April 2024"]


def test_a_date_from_a_files_name_does_not_make_what_followed_a_plan():
    text = "The disk filled up on 18 September 2023. The team replaced it on 20 September 2023."
    check(text, "2023-09-18", {"replaced": "20 September 2023"})


def test_evidence_names_the_words_that_a_date_rests_on():
    (entry,) = telling(dated(FERRY.format("")), "struck")
    assert (entry.when.basis, entry.mentions[0].evidence) == ("completed", ["09:14", "3 June 2019"])


def test_a_time_with_no_place_in_the_calendar_is_undated():
    (entry,) = build_timeline(Document("text", "The strike lasted for three years.")).entries
    assert (entry.section, entry.label) == ("undated", "“three years”")


def test_an_entry_below_the_least_confidence_is_doubtful():
    document = Document("text", "The mill opened on 4 May 2024.")
    sections = [build_timeline(document, min_confidence=c).entries[0].section for c in (0.9, 1)]
    assert sections == ["dated", "doubtful"]


def test_an_event_that_only_the_chronology_finds_is_linked_to_its_time():
    document = annotate("Director since 1994: Ms. Tan.")
    (event,), (link,) = document.events, document.links
    assert (event.text, event.kind) == ("Director", None)
    assert (link.event, link.relation, link.level) == (event.id, "OVERLAP-OR-AFTER", 0)
