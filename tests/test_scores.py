"""Floors on the bundled models' scores, on development data that they were not trained on.

Each floor is one or two points under the score when it was set, so that a change which costs more
fails. Raise it when the score rises. The test sets are for `benchmarks/` alone.
"""

import pytest

from benchmarks import timeline_accuracy
from tlink.api import Annotator
from tlink.classifier.classifier import Classifier
from tlink.classifier.evaluation.runs import evaluate
from tlink.formats.corpus import read_corpus
from tlink.parser.parser import Parser
from tlink.protocols.chronology import DEFAULT_CONFIDENCE
from training.corpora import DATA, development_timeml

pytestmark = pytest.mark.skipif(not DATA.is_dir(), reason="needs the public corpora")


@pytest.fixture(scope="module")
def storyline():
    return timeline_accuracy.storyline(development=True)


def test_events_and_times():
    documents = read_corpus(development_timeml()).documents
    for document in documents:
        document.links = []  # the classifier has learnt some of these texts
    scores, _ = evaluate(documents, Parser(), Classifier.load())
    assert scores.events.f1 >= 0.885
    assert scores.times.relaxed_f1 >= 0.92
    assert scores.times.strict_f1 >= 0.865
    assert scores.times.value_f1 >= 0.80


def test_relations(storyline):
    scores, _ = evaluate(storyline, Parser(), Classifier.load())
    assert scores.relations.coarse_accuracy >= 0.875
    assert scores.relations.macro_f1 >= 0.64  # most are OVERLAP, so accuracy alone shows little


def test_timeline_entries(storyline):
    annotated = timeline_accuracy.from_raw_text(Annotator(), storyline)
    counts = timeline_accuracy.score(annotated, DEFAULT_CONFIDENCE)
    assert counts["right"] / (counts["right"] + counts["wrong"]) >= 0.82
    assert counts["found"] / counts["overlaps"] >= 0.35
