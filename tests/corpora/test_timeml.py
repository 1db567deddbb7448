import datetime
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tlink.document import Document, Event, Link, Relation, Time
from tlink.document.model import DateLink, EventLink
from tlink.formats.corpora.timeml import from_timeml, read_timeml
from tlink.formats.notes import Notes
from tlink.formats.relations import TIMEML_NAMES
from tlink.formats.timeml_writer import write_timeml
from tlink.formats.xml import parse_xml
from tlink.runtime.errors import InputError

BODY = "Prices {e1 rose} &amp; {e2 fell} on {t1 2024-03-11 Monday}."


def link(name, event="ei1", time="t1"):
    return f'<TLINK relType="{name}" eventInstanceID="{event}" relatedToTime="{time}"/>'


def backwards(name):
    return f'<TLINK relType="{name}" timeID="t1" relatedToEventInstance="ei1"/>'


def reread(document, tmp_path):
    return from_timeml(parse_xml(write_timeml(document).encode(), "written"), tmp_path, Notes())


def test_text_mentions_and_date(timeml):
    document = read_timeml(
        timeml("🎉\r\n" + BODY.replace(" on ", " <!-- x --><SIGNAL>on</SIGNAL> "))
    )
    assert document.text == "🎉\nPrices rose & fell on Monday."
    assert document.date == datetime.date(2024, 3, 13)
    assert document.events[0] == Event("e1", 9, 13, "rose", "OCCURRENCE")
    assert document.times == [Time("t1", 24, 30, "Monday", "DATE", "2024-03-11")]


@pytest.mark.parametrize(
    ("name", "forwards", "inverted"),
    [
        ("BEFORE", "BEFORE", "AFTER"),
        ("IAFTER", "AFTER", "BEFORE"),
        ("INCLUDES", "OVERLAP", "OVERLAP"),
        ("DURING_INV", "OVERLAP", "OVERLAP"),
        ("BEGINS", "OVERLAP", "OVERLAP-OR-AFTER"),
        ("ENDED_BY", "BEFORE-OR-OVERLAP", "OVERLAP"),
        ("BEFORE-OR-OVERLAP", "BEFORE-OR-OVERLAP", "OVERLAP-OR-AFTER"),
        ("NONE", "VAGUE", "VAGUE"),
    ],
)
def test_relations_in_both_directions(timeml, name, forwards, inverted):
    assert read_timeml(timeml(BODY, link(name))).links == [Link("e1", "t1", Relation(forwards))]
    assert read_timeml(timeml(BODY, backwards(name))).links == [
        Link("e1", "t1", Relation(inverted))
    ]


def test_what_makes_no_link_is_counted(timeml):
    notes = Notes()
    rest = [
        *(link("BEFORE"), backwards("AFTER"), link("AFTER"), link("BEFORE", time="t0")),
        *(link("BEFORE", event="ei9"), link("SOON", event="ei2")),
        '<TLINK relType="BEFORE" eventInstanceID="ei1" relatedToEventInstance="ei2"/>',
        '<TLINK relType="BEFORE" eventInstanceID="ei2" relatedToEventInstance="ei1"/>',
        '<SLINK relType="MODAL" eventInstanceID="ei2" subordinatedEventInstance="ei8"/>',
    ]
    document = read_timeml(timeml(BODY, "".join(rest)), notes)
    assert document.links == [Link("e1", "t1", Relation.BEFORE)]
    assert document.date_links == [DateLink("e1", Relation.BEFORE)]
    assert document.event_links == [EventLink("e1", "e2", Relation.BEFORE)]
    assert notes.skipped == {
        "repeated links": 3,
        "links to ids that do not exist": 2,
        "links labelled SOON": 1,
    }
    assert sorted((problem.kind, problem.mentions) for problem in notes.problems) == [
        ("contradictory-links", ("e1", "e2")),
        ("contradictory-links", ("e1", "t1")),
        ("dangling-link", ("e2", "ei8")),
        ("dangling-link", ("ei9", "t1")),
    ]


@pytest.mark.parametrize(
    ("links", "details"),
    [
        (link("INCLUDES") + backwards("INCLUDES"), ["e1 is both INCLUDES and IS_INCLUDED t1"]),
        (link("INCLUDES") + backwards("IS_INCLUDED") + link("NONE"), []),
        (
            link("BEFORE-OR-OVERLAP") + link("BEFORE") + link("DURING"),
            ["e1 is both BEFORE and DURING t1"],
        ),
    ],
)
def test_contradictions_are_judged_by_the_corpus_own_labels(timeml, links, details):
    notes = Notes()
    read_timeml(timeml(BODY, links), notes)
    assert [problem.detail for problem in notes.problems] == details


@pytest.mark.parametrize(
    ("start", "declared", "encoding"),
    [
        ("", "UTF-8", "cp1252"),
        ("", "UTF-16", "utf-8"),
        ("\n", "UTF-8", "utf-8-sig"),
        ("", "ISO-8859-2", "iso-8859-2"),
    ],
)
def test_a_file_is_read_as_an_editor_saved_it(start, declared, encoding):
    text = f'{start}<?xml version="1.0" encoding="{declared}"?><TimeML>The café shut.</TimeML>'
    assert parse_xml(text.encode(encoding), "saved").text == "The café shut."


def test_instances_on_events_and_a_date_within_the_text(tmp_path):
    path, notes = tmp_path / "a.tml", Notes()
    path.write_text(
        '<TimeML><TIMEX3 tid="t0" value="2024-03" functionInDocument="CREATION_TIME">March</TIMEX3>'
        ' It <EVENT eid="e1" eiid="ei1">shut</EVENT> <TIMEX3 tid="t1">today</TIMEX3>'
        f"{link('DURING')}{link('BEFORE', time='t0')}</TimeML>"
    )
    assert read_timeml(path, notes).links == [Link("e1", "t1", Relation.OVERLAP)]
    assert notes.skipped == {"document dates that name no single day": 1}


def test_tempeval_2007_keeps_its_sentences_and_task_a(tmp_path):
    path = tmp_path / "wsj_1.tml"
    path.write_text(
        '<TempEval>WSJ <TIMEX3 tid="t9" value="1989-11-02" functionInDocument="CREATION_TIME">x'
        '</TIMEX3><s>It <EVENT eid="e1">shut</EVENT></s> <s><TIMEX3 tid="t1">today</TIMEX3></s>'
        '<TLINK relType="NON-RELATED" eventID="e1" relatedToTime="t1" task="A"/>'
        '<TLINK relType="BEFORE" eventID="e1" relatedToTime="t9" task="B"/></TempEval>'
    )
    document = read_timeml(path)
    assert (document.id, document.text, document.date.year) == ("wsj_1", "It shut\n\ntoday", 1989)
    assert document.links == [Link("e1", "t1", Relation.NOT_RELATED)]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("<TimeML><TEXT>a & b</TEXT></TimeML>", "not well-formed XML.*line 1"),
        ("", "not well-formed"),
        ("<html/>", "root element"),
        (
            '<TimeML><EVENT eid="e1">a</EVENT>\n<EVENT eid="e1">b</EVENT></TimeML>',
            "line 2.*repeats",
        ),
        ("<TimeML>" + "<a>" * 500 + "</a>" * 500 + "</TimeML>", "depth"),
        (
            '<!DOCTYPE TimeML [<!ENTITY a "aa"><!ENTITY b "&a;&a;">]><TimeML>&b;</TimeML>',
            "entities",
        ),
        ('<!DOCTYPE TimeML [<!ENTITY a SYSTEM "other.txt">]><TimeML>&a;</TimeML>', "entities"),
    ],
)
def test_bad_files_are_named(tmp_path, content, message):
    (path := tmp_path / "bad.tml").write_text(content)
    with pytest.raises(InputError, match=f"bad.tml.*{message}"):
        read_timeml(path)


@given(st.data(), st.text("ab <&>\"'\r\n\t🎉é", min_size=1, max_size=40))
def test_what_is_written_is_read_back(tmp_path_factory, data, text):
    edges = sorted(data.draw(st.sets(st.integers(0, len(text)))))
    spans = [(a, b, text[a:b]) for a, b in pairwise(edges) if text[a:b].strip()]
    events = [Event(f"e{n}", *span, "STATE") for n, span in enumerate(spans[::2], 1)]
    times = [Time(f"t{n}", *span, "SET", "P1D") for n, span in enumerate(spans[1::2], 1)]
    relations = st.sampled_from(list(TIMEML_NAMES))
    links = [Link(e.id, t.id, data.draw(relations)) for e, t in zip(events, times, strict=False)]
    document = Document("d", text, datetime.date(2024, 3, 13), [], events, times, links)
    document.date_links = [DateLink(event.id, data.draw(relations)) for event in events]
    document.event_links = [
        EventLink(a.id, b.id, data.draw(relations)) for a, b in pairwise(events)
    ]
    again = reread(document, tmp_path_factory.getbasetemp())
    assert (again.date_links, again.event_links) == (document.date_links, document.event_links)
    assert (again.text, again.date) == (text, document.date)
    assert (again.events, again.times, again.links) == (events, times, links)


def test_the_writer_mends_what_timeml_forbids(tmp_path):
    document = Document(
        "a\0b",
        "ran\x0c today",
        events=[Event("my event", 0, 3, "ran")],
        times=[Time("t0", 5, 10, "today")],
        links=[
            Link("my event", "t0", Relation.OVERLAP, 0.5),
            Link("my event", "t0", Relation.VAGUE),
        ],
    )
    again = reread(document, tmp_path)
    assert again.text == "ran  today"
    assert again.times == [Time("t1", 5, 10, "today", "DATE", "XXXX-XX-XX")]
    assert again.links == [Link("e1", "t1", Relation.OVERLAP)]
