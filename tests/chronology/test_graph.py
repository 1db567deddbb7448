"""The graph of links: consistent with itself and with dates, and of use to the timeline."""

import datetime
import random
from graphlib import TopologicalSorter

import pytest

from tlink import api
from tlink.chronology.bounds import with_bounds
from tlink.chronology.graph import consistent_graph, order_of
from tlink.chronology.sequence import in_sequence
from tlink.document import Document, Event, Link, Relation, Sentence, Time
from tlink.document.model import Basis, DateLink, EventLink, Span, Statement, When

BEFORE, AFTER, OVERLAP = Relation.BEFORE, Relation.AFTER, Relation.OVERLAP
DATE = datetime.date(2024, 3, 13)


def on(day, clock=None):
    return When(f"{day} March", f"2024-03-{day:02}", f"2024-03-{day:02}", clock, clock)


def story(whens, per_sentence=9, **links):
    """Event e0 is the first word, and so on. Each has a statement."""
    spans = [(2 * place, 2 * place + 1) for place in range(len(whens))]
    groups = [spans[start : start + per_sentence] for start in range(0, len(spans), per_sentence)]
    sentences = [Sentence(["x"] * len(own), *map(list, zip(*own, strict=True))) for own in groups]
    events = [Event(f"e{n}", *spans[n], "x", when=when) for n, when in enumerate(whens)]
    told = [
        Statement(e.id, Span(e.start, e.end), Span(0, 1), when=e.when, events=[e.id])
        for e in events
    ]
    return Document("d", "x " * len(whens), DATE, sentences, events, statements=told, **links)


def relations(links):
    return [link.relation for link in links]


def test_the_weakest_link_of_a_cycle_yields():
    cycle = [("e0", "e1", BEFORE, 0.9), ("e1", "e2", BEFORE, 0.6), ("e0", "e2", AFTER, 0.8)]
    links = consistent_graph(story([None] * 3, event_links=[EventLink(*k) for k in cycle]))
    assert relations(links.event_links) == [BEFORE, AFTER, AFTER]
    assert [link.confidence for link in links.event_links] == [0.9, 0.4, 0.8]


def test_a_cycle_through_the_date_is_found_across_sentences():
    chain = [EventLink("e0", "e1", BEFORE, 0.9), EventLink("e1", "e2", BEFORE, 0.9)]
    dated = [DateLink("e0", AFTER, 0.8), DateLink("e2", BEFORE, 0.7)]
    document = consistent_graph(story([None] * 3, 1, event_links=chain, date_links=dated))
    assert (relations(document.date_links), document.event_links) == ([AFTER, AFTER], chain)


def test_dates_and_clock_times_overrule_links():
    whens = [on(5), on(2, "14:05"), on(2, "09:00")]
    links = [EventLink("e0", "e1", OVERLAP, 0.99), EventLink("e1", "e2", BEFORE, 0.99)]
    document = consistent_graph(
        story(whens, event_links=links, date_links=[DateLink("e0", AFTER, 0.99)])
    )
    assert relations(document.event_links) == [AFTER, AFTER]
    assert relations(document.date_links) == [BEFORE] * 3


@pytest.mark.parametrize("seed", range(100))
def test_any_links_become_consistent(seed):
    draw = random.Random(seed)

    def claim():
        return draw.choice([BEFORE, AFTER, OVERLAP]), draw.random()

    whens = [on(draw.randint(11, 15)) if draw.random() < 0.3 else None for _ in range(12)]
    pairs = [(a, b) for a in range(12) for b in range(a + 1, 12) if a // 4 == b // 4]
    document = story(
        whens,
        4,
        times=[Time("t1", 0, 1, "x", "DATE", draw.choice([None, "2024-03-12"]))],
        links=[Link(f"e{n}", "t1", *claim()) for n in range(4)],
        date_links=[DateLink(f"e{n}", *claim()) for n in range(12)],
        event_links=[EventLink(f"e{a}", f"e{b}", *claim()) for a, b in [*pairs, (1, 5), (5, 9)]],
    )
    document, graph = consistent_graph(document), TopologicalSorter()
    dates = {event.id: event.when for event in document.events if event.when} | {"t0": on(13)}
    for link in (*document.links, *document.date_links, *document.event_links):
        if link.relation is not OVERLAP:
            graph.add(*(link.ids if link.relation is AFTER else link.ids[::-1]))
        if dates.keys() >= set(link.ids):
            assert order_of(*map(dates.get, link.ids)) in (None, link.relation)
    for first, second in ((a, b) for a in dates for b in dates):
        if order_of(dates[first], dates[second]) is AFTER:
            graph.add(first, second)
    graph.prepare()  # raises on a cycle


def test_a_long_chain_needs_no_deep_recursion():
    chain = [EventLink(f"e{n}", f"e{n + 1}", AFTER, 0.9) for n in range(4999)]
    document = consistent_graph(story([on(2)] * 5000, 1, event_links=chain))
    assert in_sequence(document) == document.statements[::-1]


def test_only_sure_links_within_one_date_change_the_order():
    links = [("e0", "e1", AFTER, 0.9), ("e1", "e2", AFTER, 0.5), ("e2", "e3", AFTER, 0.9)]
    document = story([on(2), on(2), on(2), on(1)], event_links=[EventLink(*k) for k in links])
    assert [each.phrase for each in in_sequence(document)] == ["e1", "e0", "e2", "e3"]


def test_a_sure_link_bounds_an_undated_event():
    links = [("e0", "e1", BEFORE, 0.9), ("e1", "e2", BEFORE, 0.8), ("e1", "e3", BEFORE, 0.6)]
    document = with_bounds(
        story([None, on(5), None, None], event_links=[EventLink(*k) for k in links])
    )
    earlier, _, later, unsure = (statement.when for statement in document.statements)
    assert (earlier.label, earlier.start, earlier.end) == ("up to 5 March", None, "2024-03-05")
    assert (later.start, later.end, later.confidence) == ("2024-03-05", None, 0.8)
    assert (later.basis, unsure, document.events[0].when) == (Basis.CONTEXT, None, earlier)


def test_a_bound_names_one_end_of_a_range():
    stay = When("5 March 2024 to 9 March 2024", "2024-03-05", "2024-03-09")
    links = [EventLink("e0", "e1", BEFORE, 0.9), EventLink("e1", "e2", BEFORE, 0.9)]
    earlier, _, later = with_bounds(story([None, stay, None], event_links=links)).events
    assert (earlier.when.label, later.when.label) == ("up to 9 March 2024", "from 5 March 2024")


def test_the_timeline_tells_a_day_in_the_order_that_it_went():
    text = "On 4 March 2024 the minister resigned after parliament rejected her budget."
    entries = api.build_timeline(Document("d", text)).entries
    assert [entry.mentions[0].event for entry in entries] == ["rejected", "resigned"]
