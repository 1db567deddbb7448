"""Entries from parses that are written by hand, so that no model is involved."""

import pytest

from tlink.archive.source import Source
from tlink.chronology.collection import build_chronology
from tlink.chronology.stage import place_events
from tlink.protocols.chronology import TimelineOptions
from tlink.views.merged import Timeline

MONDAY = ("Monday", "2024-03-11")
OPENED = "Schools/NNS/nsubj/opened opened/VBD/root/ {}/IN/case/Monday Monday/NNP/obl/opened"
SAID = """Police/NNS/nsubj/said said/VBD/root//say Monday/NNP/obl/said that/IN/mark/escaped
    thieves/NNS/nsubj/escaped escaped/VBD/ccomp/said"""


def entries_of(document, **options):
    return build_chronology([place_events(document)], TimelineOptions(**options)).entries


def told(document, **options):
    return [
        (e.label, e.statement.status.value, e.statement.phrase)
        for e in entries_of(document, **options)
    ]


@pytest.mark.parametrize(
    ("parse", "event", "status", "phrase"),
    [
        ("Schools/NNS/nsubj/opened opened/VBD/root/", "opened", "fact", "Schools opened"),
        (
            "Schools/NNS/nsubj/open did/VBD/aux/open not/RB/advmod/open open/VB/root/",
            "open", "negated", "Schools did not open",
        ),
        (
            "No/DT/det/school school/NN/nsubj/opened opened/VBD/root/",
            "opened", "negated", "No school opened",
        ),
        (
            "Schools/NNS/nsubj/opened not/RB/advmod/opened only/RB/advmod/opened opened/VBD/root/",
            "opened", "fact", "Schools not only opened",
        ),
        (
            "It/PRP/nsubj/sunk may/MD/aux/sunk have/VB/aux/sunk sunk/VBN/root/",
            "sunk", "possible", "It may have sunk",
        ),
        (
            "We/PRP/nsubj/pay pay/VBP/root/ if/IN/mark/rained it/PRP/expl/rained"
            " rained/VBD/advcl/pay",
            "rained", "conditional", "We pay if it rained on Monday",
        ),
        (
            "Banks/NNS/nsubj/denied denied/VBD/root//deny paying/VBG/xcomp/denied",
            "paying", "denied", "Banks denied paying on Monday",
        ),
        (
            "Banks/NNS/nsubj/deny deny/VBP/root/ reports/NNS/obj/deny/report that/IN/mark/paid"
            " staff/NNS/nsubj/paid paid/VBD/acl/reports",
            "paid", "denied", "Banks deny reports that staff paid on Monday",
        ),
        (
            "Police/NNS/nsubj/claim claim/VBP/root/ staff/NNS/nsubj/paid paid/VBD/ccomp/claim",
            "paid", "alleged", "Police claim staff paid on Monday",
        ),
        (
            "Police/NNS/nsubj/say say/VBP/root/ staff/NNS/nsubj/paid paid/VBD/ccomp/say",
            "paid", "fact", "Staff paid",
        ),
        (
            "Police/NNS/nsubj/say did/VBD/aux/say not/RB/advmod/say say/VB/root/"
            " staff/NNS/nsubj/paid paid/VBD/ccomp/say",
            "paid", "possible", "Police did not say staff paid on Monday",
        ),
        (
            "Crews/NNS/nsubj/hoped hoped/VBD/root//hope to/TO/mark/sail sail/VB/xcomp/hoped",
            "sail", "planned", "Crews hoped to sail on Monday",
        ),
        (
            "Crews/NNS/nsubj/failed failed/VBD/root//fail to/TO/mark/sail sail/VB/xcomp/failed",
            "sail", "negated", "Crews failed to sail on Monday",
        ),
        (
            "Crews/NNS/nsubj/managed managed/VBD/root//manage to/TO/mark/sail"
            " sail/VB/xcomp/managed",
            "sail", "fact", "Crews managed to sail on Monday",
        ),
        (
            "It/PRP/expl/true is/VBZ/cop/true not/RB/advmod/true true/JJ/root/"
            " staff/NNS/nsubj/paid paid/VBD/csubj/true",
            "paid", "denied", "It is not true staff paid on Monday",
        ),
        (
            "The/DT/det/pact pact/NN/root/ signed/VBD/acl/pact",
            "signed", "fact", "The pact signed on Monday",
        ),
        (  # a wrong tree, in which "due to" is a preposition
            "It/PRP/nsubj/sail was/VBD/cop/sail due/JJ/case/sail to/IN/fixed/due sail/NN/root/",
            "sail", "planned", "It was due to sail",
        ),
        (
            "Crews/NNS/nsubj/pack could/MD/aux/pack pack/VB/root/ and/CC/cc/sail sail/VB/conj/pack",
            "sail", "possible", "Crews could sail",
        ),
        (
            "Crews/NNS/nsubj/pack did/VBD/aux/pack not/RB/advmod/pack pack/VB/root/"
            " but/CC/cc/sailed sailed/VBD/conj/pack",
            "sailed", "fact", "Crews sailed",
        ),
        (
            "Staff/NNS/nsubj/cancelled cancelled/VBD/root//cancel the/DT/det/vote"
            " vote/NN/obj/cancelled",
            "vote", "negated", "Staff cancelled the vote on Monday",
        ),
        (
            "We/PRP/nsubj/saw saw/VBD/root/ the/DT/det/dam dam/NN/obj/saw ,/,/punct/burst"
            " which/WDT/nsubj/burst burst/VBD/acl:relcl/dam",
            "burst", "fact", "The dam burst",
        ),
        (
            "Dams/NNS/nsubj/held held/VBD/ccomp/said ,/,/punct/said said/VBD/root//say"
            " police/NNS/nsubj/said",
            "said", "fact", "Police said: Dams held",
        ),
    ],
)  # fmt: skip
def test_status_and_phrase(annotated, parse, event, status, phrase):
    document = annotated(f"{parse} on/IN/case/Monday Monday/NNP/obl/{event}", (event, *MONDAY))
    assert told(document) == [("11 March 2024", status, phrase)]


def test_a_question_is_no_fact(annotated):
    parse = "Did/VBD/aux/rain it/PRP/expl/rain rain/VB/root/ Monday/NNP/obl/rain ?/./punct/rain"
    assert told(annotated(parse, ("rain", *MONDAY)))[0][1:] == ("possible", "Did it rain?")


def test_what_follows_the_documents_date_is_planned(annotated):
    parse = "Schools/NNS/nsubj/open open/VBP/root/ Monday/NNP/obl/open"
    assert told(annotated(parse, ("open", "Monday", "2024-03-18")))[0][1] == "planned"


@pytest.mark.parametrize(
    ("preposition", "predicted", "when", "earliest", "latest"),
    [
        ("on", "OVERLAP", "11 March 2024", "2024-03-11", "2024-03-11"),
        ("near", "BEFORE", "before 11 March 2024", None, "2024-03-10"),
        ("near", "AFTER", "after 11 March 2024", "2024-03-12", None),
        ("before", "OVERLAP", "before 11 March 2024", None, "2024-03-10"),
        ("since", "OVERLAP", "from 11 March 2024", "2024-03-11", None),
        ("by", "BEFORE", "up to 11 March 2024", None, "2024-03-11"),
    ],
)
def test_a_bound_is_never_on_its_date(annotated, preposition, predicted, when, earliest, latest):
    (entry,) = entries_of(annotated(OPENED.format(preposition), ("opened", *MONDAY, predicted)))
    assert [entry.label, entry.when.start, entry.when.end] == [when, earliest, latest]


@pytest.mark.parametrize(
    ("link", "sections"),
    [
        ((*MONDAY, "OVERLAP", 0.8), ["dated"]),
        ((*MONDAY, "OVERLAP", 0.79), ["doubtful"]),
        ((*MONDAY, "VAGUE"), ["doubtful"]),
        ((*MONDAY, "NOT-RELATED"), []),
        (("Monday", "XXXX-WXX-1"), ["undated"]),
        (("Monday", None), ["undated"]),
        (("Monday", "2024-03-18"), ["doubtful"]),  # "opened" cannot be next week
    ],
)
def test_only_sure_dates_reach_the_timeline(annotated, link, sections):
    parse = "Schools/NNS/nsubj/opened opened/VBD/root/ Monday/NNP/obl/opened"
    entries = entries_of(annotated(parse, ("opened", *link)), min_confidence=0.8)
    assert [entry.section for entry in entries] == sections


@pytest.mark.parametrize(
    ("preposition", "predicted", "when", "section"),
    [
        ("until", "BEFORE", "up to 11 March 2024", "dated"),
        ("since", "BEFORE", "from 11 March 2024", "dated"),
        ("on", "OVERLAP", "11 March 2024", "dated"),
        ("on", "BEFORE", "11 March 2024", "dated"),
        ("at", "BEFORE", "before 11 March 2024", "doubtful"),
        ("from", "AFTER", "from 11 March 2024", "doubtful"),
    ],
)
def test_an_events_own_preposition_settles_it(annotated, preposition, predicted, when, section):
    document = annotated(OPENED.format(preposition), ("opened", *MONDAY, predicted, 0.5))
    assert [(entry.label, entry.section) for entry in entries_of(document)] == [(when, section)]
    assert entries_of(document, min_confidence=0.95)[0].section == "doubtful"


def test_what_is_set_for_a_date_is_planned_on_it(annotated):
    parse = """Talks/NNS/nsubj:pass/set were/VBD/aux:pass/set set/VBN/root/ for/IN/case/May
        May/NNP/obl/set"""
    entries = told(annotated(parse, ("set", "May", "2024-05", "BEFORE")))
    assert entries == [("May 2024", "planned", "Talks were set for May")]


def test_before_the_end_of_a_month_may_be_within_it(annotated):
    parse = """Work/NN/nsubj/stopped stopped/VBD/root/ before/IN/case/end the/DT/det/end
        end/NN/obl/stopped of/IN/case/May May/NNP/nmod/end"""
    (entry,) = entries_of(annotated(parse, ("stopped", "the end of May", "2023-05", "BEFORE")))
    assert entry.when.end == "2023-05-31"


def test_a_period_of_account_ends_on_its_date(annotated):
    parse = """Sales/NNS/nsubj/rose rose/VBD/root/ in/IN/case/year the/DT/det/year
        year/NN/obl/rose ended/VBN/acl/year March/NNP/obl/ended"""
    links = ("rose", "the year", "2023"), ("rose", "March", "2023-03")
    (entry,) = entries_of(annotated(parse, *links))
    assert (entry.when.start, entry.when.end) == ("2022-04-01", "2023-03-31")


def test_a_clause_after_a_semicolon_is_no_speaker(annotated):
    parse = """Ann/NNP/nsubj/left left/VBD/root/ ;/:/punct/died Bo/NNP/nsubj/died
        died/VBD/parataxis/left/die Monday/NNP/obl/died"""
    assert told(annotated(parse, ("died", *MONDAY)))[0][2] == "Bo died"


def test_events_of_one_phrase_and_date_are_one_entry(annotated):
    (entry,) = entries_of(annotated(SAID, ("said", *MONDAY), ("escaped", *MONDAY)))
    assert entry.statement.phrase == "Police said that thieves escaped"
    assert entry.statement.events == ["said", "escaped"]


def test_a_reported_event_keeps_its_own_bound(annotated):
    entries = told(annotated(SAID, ("said", *MONDAY), ("escaped", *MONDAY, "BEFORE")))
    assert entries[0] == ("before 11 March 2024", "fact", "Thieves escaped")


def test_two_times_make_a_period(annotated):
    parse = """War/NN/nsubj/raged raged/VBD/root/ from/IN/case/1914 1914/CD/obl/raged
        to/IN/case/1918 1918/CD/obl/raged"""
    (entry,) = entries_of(annotated(parse, ("raged", "1914", "1914"), ("raged", "1918", "1918")))
    assert (entry.when.start, entry.when.end) == ("1914-01-01", "1918-12-31")


def test_a_slash_joins_two_years(annotated):
    parse = """We/PRP/nsubj/won won/VBD/root/ in/IN/case/2022 2022/CD/obl/won -/SYM/case/2023
        2023/CD/nmod/2022"""
    document = annotated(parse, ("won", "2022", "2022"), ("won", "2023", "2023"))
    words = document.sentences[0].words
    words[words.index("-")] = "/"  # which the parse's own notation cannot hold
    assert [when for when, _, _ in told(document)] == ["2022 to 2023"]


def test_each_listed_time_is_an_entry(annotated):
    parse = """We/PRP/nsubj/won won/VBD/root/ in/IN/case/1990 1990/CD/obl/won and/CC/cc/1995
        1995/CD/conj/1990"""
    entries = told(annotated(parse, ("won", "1990", "1990"), ("won", "1995", "1995")))
    assert [when for when, _, _ in entries] == ["1990", "1995"]


def test_a_long_phrase_loses_its_last_parts(annotated):
    places = " ".join(f"near/IN/case/p{n} old/JJ/amod/p{n} p{n}/NN/obl/opened" for n in range(12))
    ((_, _, phrase),) = told(annotated(f"{OPENED.format('on')} {places}", ("opened", *MONDAY)))
    assert phrase.startswith("Schools opened near old p0")
    assert phrase.endswith("near old p7 …")


def test_documents_merge_in_order_with_copies_grouped(annotated):
    timeline = Timeline()
    links = {
        "after": ("2024-03-11", "AFTER"),
        "day": ("2024-03-11",),
        "unknown": ("XXXX-WXX-1",),
        "month": ("2024-03",),
        "copy": ("2024-03-11",),
        "before": ("2024-03-11", "BEFORE"),
        "another Monday": ("2024-03-04",),
    }
    for name, link in links.items():
        document = annotated(OPENED.format("near"), ("opened", "Monday", *link), name=name)
        timeline.add(Source(place_events(document), name))
    assert [list(map(timeline.place, entry.mentions)) for entry in timeline.entries] == [
        ["month"], ["another Monday"], ["before"], ["day", "copy"], ["after"], ["unknown"],
    ]  # fmt: skip


def test_a_citation_dates_nothing(annotated):
    parse = """Rates/NNS/nsubj/fell fell/VBD/root/ (/-LRB-/punct/Ng Ng/NNP/parataxis/fell
        ,/,/punct/2012 2012/CD/nmod/Ng )/-RRB-/punct/Ng"""
    assert told(annotated(parse, ("fell", "2012", "2012"))) == []


def test_a_status_names_an_event_that_is_not_the_main_one(annotated):
    parse = """Crews/NNS/nsubj/left left/VBD/root/ without/IN/mark/paying paying/VBG/advcl/left
        Monday/NNP/obl/paying"""
    (entry,) = entries_of(annotated(parse, ("paying", *MONDAY)))
    assert (entry.caveat, entry.statement.phrase) == (
        "negated: paying",
        "Crews left without paying Monday",
    )


def test_a_date_with_no_event_is_not_lost(annotated):
    document = annotated("Rent/NN/nsubj/Monday is/VBZ/cop/Monday Monday/NNP/root/", ("is", *MONDAY))
    document.events, document.links = [], []
    (entry,) = entries_of(document)
    assert (entry.statement.phrase, entry.doubt) == ("Rent is Monday", "no event found")


def test_a_noun_that_is_dated_through_its_verb_takes_its_status(annotated):
    parse = """We/PRP/nsubj/do could/MD/aux/do do/VB/root/ the/DT/det/work work/NN/obj/do
        Monday/NNP/obl/do"""
    assert told(annotated(parse, ("work", *MONDAY)))[0][1] == "possible"
