"""Date links and event links: their pairs, training, scores and interfaces."""

import json
import random
from dataclasses import replace
from pathlib import Path

import pytest

from tests.fixtures.classifier import reports
from tlink import api
from tlink.classifier.classifier import Classifier
from tlink.classifier.evaluation.awareness import tally
from tlink.classifier.evaluation.runs import evaluate
from tlink.classifier.model import Model
from tlink.classifier.training import train
from tlink.client.classifier import ClassifierClient
from tlink.document import Document, Event, Link, Relation, Time
from tlink.document.links import ALL_KINDS, GRAPH_KINDS, LinkKind, in_text_order
from tlink.document.model import DateLink, EventLink, Span, Statement, TimeMLLink
from tlink.formats.corpus import read_corpus
from tlink.formats.tables.table import open_table
from tlink.formats.tables.writing import write_table
from tlink.formats.timeml_writer import timeml_links, write_timeml
from tlink.runtime.errors import InputError

TEXT = "The mayor resigned after she lost the vote. The council will elect a successor."
BEFORE, AFTER = Relation.BEFORE, Relation.AFTER


def ordered(count, seed=0):
    """Labels by a rule that the bundled model does not know: the preposition decides."""
    documents = []
    for document in reports(count, seed):
        relation = AFTER if " after " in document.text else BEFORE
        links = {"date_links": [DateLink("e3", relation)]}
        documents.append(
            replace(document, links=[], event_links=[EventLink("e3", "e1", relation)], **links)
        )
    return documents


@pytest.fixture(scope="module")
def annotated():
    return api.Annotator().annotate(TEXT, "2024-03-13")


@pytest.fixture(scope="module")
def graph_model(parser):
    return train(ordered(60), parser, name="graph").model


def test_the_pipeline_links_events_to_the_date_and_to_each_other(annotated):
    words = {event.id: event.text for event in annotated.events}
    dated = {words[link.event]: link.relation for link in annotated.date_links}
    assert (dated["resigned"], dated["lost"], dated["elect"]) == (BEFORE, BEFORE, AFTER)
    linked = {(words[k.source], words[k.target]): k.relation for k in annotated.event_links}
    assert (linked["resigned", "lost"], linked["resigned", "elect"]) == (AFTER, BEFORE)
    assert all(0 < link.confidence <= 1 for link in annotated.date_links + annotated.event_links)


def test_without_a_date_there_are_no_date_links():
    document = api.Annotator().annotate(TEXT)
    assert document.event_links and not document.date_links


def test_timeml_holds_every_kind(annotated, tmp_path):
    sure = [replace(link, confidence=0.9) for link in annotated.event_links]
    (tmp_path / "a.tml").write_text(write_timeml(replace(annotated, event_links=sure)))
    (again,) = read_corpus([tmp_path / "a.tml"]).documents
    for kind in GRAPH_KINDS:
        written, read = (
            {(k.ids, k.relation) for k in getattr(d, kind)} for d in (annotated, again)
        )
        assert written == read


@pytest.mark.parametrize(
    ("link", "is_written"),
    [
        (Link("e1", "t1", Relation.BEFORE, 0.6, level=1), True),
        (Link("e1", "t1", Relation.BEFORE, 0.9, level=2), False),
        (Link("e1", "t1", Relation.BEFORE, level=2), True),  # a label
        (Link("e2", "t1", Relation.OVERLAP, 0.6, level=2), True),  # it dates the event
        (EventLink("e1", "e2", Relation.BEFORE, 0.5), True),
        (EventLink("e1", "e2", Relation.OVERLAP, 0.5), False),
        (EventLink("e1", "e2", Relation.OVERLAP, 0.8), True),
        (EventLink("e1", "e2", Relation.OVERLAP), True),
    ],
)
def test_timeml_leaves_out_weak_predictions(link, is_written):
    events = [Event("e1", 0, 4, "Shut"), Event("e2", 6, 10, "sold")]
    document = Document("d", "Shut, sold today", events=events, times=[Time("t1", 11, 16, "today")])
    word = Span(6, 10)
    document.statements = [Statement("sold", word, word, events=["e2"], time="t1")]
    (document.links if isinstance(link, Link) else document.event_links).append(link)
    assert bool(timeml_links(document)) is is_written


def test_each_kind_is_learnt_and_the_bundled_model_serves_the_rest(graph_model, parser):
    assert graph_model.info.parts == {"date_links": 60, "event_links": 60}
    scores, _ = evaluate(ordered(20, seed=1), parser, Classifier(graph_model), Classifier.load())
    assert (scores.date_links.accuracy, scores.event_links.f1, scores.relations) == (1, 1, None)
    assert scores.against.event_links.accuracy < 0.9 and scores.against.difference > 0
    parsed = parser.parse(reports(3), vectors=True)
    ours, bundled = (each.classify(parsed) for each in (Classifier(graph_model), Classifier.load()))
    assert [each.links for each in ours] == [each.links for each in bundled]


def test_a_model_of_times_alone_gives_the_bundled_graph(small_model, parser):
    parsed = parser.parse(reports(1), vectors=True)
    (ours,), (bundled,) = (
        each.classify(parsed, ALL_KINDS) for each in (Classifier(small_model), Classifier.load())
    )
    assert ours.event_links and ours.date_links
    assert (ours.date_links, ours.event_links) == (bundled.date_links, bundled.event_links)


def test_a_base_gives_its_examples_of_the_labelled_kinds_only(parser):
    documents, bundled = [replace(d, event_links=[]) for d in ordered(3)], Model.load()
    model = train(documents, parser, base=bundled).model
    assert list(model.links) == [LinkKind.DATE]
    assert model.info.parts["date_links"] == bundled.info.parts["date_links"] + 3


def test_predictions_and_stray_links_are_counted_and_not_learnt(parser):
    documents = reports(6)
    documents[0].date_links = [DateLink("e1", BEFORE)]
    documents[1].event_links = [EventLink("e1", "e3", AFTER, confidence=0.9)]
    trained = train(documents, parser)
    assert list(trained.model.parts) == ["links"]
    assert sorted(trained.skipped.values()) == [1, 1]


def test_a_few_links_among_many_of_another_kind_do_not_replace_a_bundled_part(parser):
    trained = train([*ordered(110), *reports(1, seed=1)], parser)
    assert "links" not in trained.model.parts
    assert trained.skipped == {"links, too few or too alike to learn": 2}


def test_a_stored_model_of_format_2_gives_what_it_learnt(parser):
    classifier = Classifier.load(Path(__file__).with_name("format-2.zip"), parser)
    scores, _ = evaluate(ordered(10, seed=1), parser, classifier)
    assert (scores.date_links.accuracy, scores.event_links.accuracy) == (1, 1)


def test_every_kind_is_cross_validated(labelled_file):
    scores = api.evaluate(labelled_file(ordered(40)), folds=2).record()
    assert scores["date_links"]["count"] == scores["event_links"]["count"] == 40


def test_a_server_predicts_and_explains_the_same(serve, parser):
    remote, local = ClassifierClient(serve("classifier")).classifier(), Classifier.load()
    parsed = parser.parse([*ordered(2), Document("text", TEXT)], vectors=True)
    assert remote.classify(parsed, ALL_KINDS) == local.classify(parsed, ALL_KINDS)
    for kind in GRAPH_KINDS:
        explained = local.explain(parsed, 2, kind)
        assert len(explained[0]) == 1 and len(explained[0][0].influences) == 2
        assert remote.explain(parsed, 2, kind) == explained


def test_the_graph_needs_every_tree(parser):
    parsed = parser.parse([Document("text", TEXT)], all_trees=False, vectors=True)
    with pytest.raises(InputError, match="all its trees"):
        Classifier.load().classify(parsed, [LinkKind.EVENT])


@pytest.mark.filterwarnings("ignore:the budget buys", "ignore:with so few")
@pytest.mark.parametrize("kind", GRAPH_KINDS)
def test_picked_pairs_come_back_from_a_sheet_as_labels(kind, annotated, tmp_path):
    pool, sheet = Document("text", TEXT, annotated.date), tmp_path / "round.csv"
    picked = api.select(pool, budget=2, kind=kind, out=sheet)
    assert api.select(pool, budget=9, kind=kind, exclude=sheet).pool.labelled == 2
    with open_table(sheet, ["label", "tlink_pair"]) as table:
        pairs = [cells[table.column("tlink_pair")] for _, cells in table.rows]
    assert {json.loads(pair)["kind"] for pair in pairs} == {kind}
    write_table(tmp_path / "done.csv", ["label", "tlink_pair"], zip("BA", pairs, strict=True))
    model = api.train(tmp_path / "done.csv").model
    asked = {(pick.question.event.text, pick.question.time.text) for pick in picked.items}
    assert {(example.event, example.time) for example in model.links[kind].examples} == asked


def test_matres_stands_in_for_the_links_of_its_texts(annotated, tmp_path):
    (tmp_path / "texts").mkdir()
    (tmp_path / "texts" / "text.tml").write_text(write_timeml(annotated))
    rows = "text\tlost\tresigned\t2\t1\tBEFORE\ntext\tlost\tvote\t2\t3\tEQUAL\n"
    (listed := tmp_path / "matres.txt").write_text(rows)
    (document,) = read_corpus([tmp_path / "texts", listed]).documents
    assert in_text_order(document) == [
        EventLink("e1", "e2", AFTER),
        EventLink("e2", "e3", Relation.OVERLAP),
    ]
    assert not (document.date_links or document.tlinks)
    (apart := tmp_path / "apart").mkdir()
    with pytest.raises(InputError, match=r"text\.tml was not found"):
        read_corpus([listed.rename(apart / "matres.txt")])


def links(*texts):
    return [TimeMLLink(*text.split()) for text in texts]


@pytest.mark.parametrize(
    ("answers", "found", "expected"),
    [
        (["a BEFORE b", "b BEFORE c"], ["c AFTER a"], (1, 1, 0, 2)),
        (["a BEFORE c"], ["a BEFORE b", "b BEFORE c", "a BEFORE c"], (0, 2, 1, 1)),
        (["a IS_INCLUDED t", "t IBEFORE b"], ["a BEFORE b", "t INCLUDES a"], (2, 2, 1, 2)),
        (["a IDENTITY b", "b VAGUE c"], ["b DURING a", "a INCLUDES b"], (1, 2, 1, 1)),
        (["a BEFORE b", "b BEFORE c", "c BEFORE a"], ["c BEFORE a", "c BEFORE b"], (1, 2, 1, 3)),
    ],
)
def test_awareness_counts_what_follows(answers, found, expected):
    assert tally(links(*answers), links(*found)) == expected


@pytest.mark.parametrize("seed", range(20))
def test_awareness_never_verifies_what_is_false_of_real_intervals(seed):
    draw = random.Random(seed)
    spans = {name: sorted(draw.sample(range(100), 2)) for name in "abcdefg"}

    def holding(x, y):
        (a, b), (c, d) = spans[x], spans[y]
        names = {"BEFORE": b < c, "AFTER": d < a, "INCLUDES": a < c < d < b}
        return names | {"IS_INCLUDED": c < a < b < d}

    every = [(x, n, y, holds) for x in spans for y in spans for n, holds in holding(x, y).items()]
    true = [TimeMLLink(x, name, y) for x, name, y, holds in every if holds]
    verified, counted, recalled, expected = tally(true, draw.sample(true, len(true)))
    assert (verified, recalled) == (counted, expected)
    false = [TimeMLLink(x, name, y) for x, name, y, holds in every if not holds]
    assert tally(true, false)[0] == 0
