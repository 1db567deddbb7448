from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import ttest_rel
from sklearn.metrics import precision_recall_fscore_support

from tests.fixtures.classifier import report, reports
from tlink.classifier.evaluation import folds
from tlink.classifier.evaluation.intervals import interval, paired_test
from tlink.classifier.evaluation.mentions import score_events, score_times
from tlink.classifier.evaluation.relations import MAIN, LinkOutcome, score_relations
from tlink.classifier.evaluation.runs import trained_on
from tlink.classifier.examples import examples_of
from tlink.classifier.presets import preset_for
from tlink.document import Document, Event, Link, Relation, Time
from tlink.formats.corpora.merge import document_name, fingerprint
from tlink.protocols.classifier import TrainingOptions

relations = st.sampled_from(Relation)


def outcome(answer, prediction, confidence=0.5, level=0):
    return LinkOutcome(None, Link("e", "t", answer), Link("e", "t", prediction, confidence, level))


@given(st.lists(st.tuples(relations, relations, st.sampled_from([None, 0, 1])), min_size=1))
def test_scores_agree_with_scikit_learn_and_with_each_other(cases):
    scores = score_relations([outcome(a, p, level=level) for a, p, level in cases])
    coarse = [[case[side].coarse.value for case in cases] for side in (0, 1)]
    *expected, _ = precision_recall_fscore_support(
        *coarse, labels=[r.value for r in MAIN], average="macro", zero_division=0
    )
    assert [scores.macro_precision, scores.macro_recall, scores.macro_f1] == pytest.approx(expected)
    right = sum(row.get(answer, 0) for answer, row in scores.confusion.items())
    assert scores.accuracy == pytest.approx(right / len(cases))
    by_level = sum(level.count * level.coarse_accuracy for level in scores.by_level.values())
    assert scores.coarse_accuracy == pytest.approx(by_level / len(cases))
    assert scores.accuracy_interval[0] <= scores.accuracy <= scores.accuracy_interval[1]


def test_the_disjunctions_count_as_overlap_and_unrelated_pairs_as_wrong():
    answers = [Relation.BEFORE_OR_OVERLAP, Relation.OVERLAP, Relation.NOT_RELATED, Relation.AFTER]
    scores = score_relations([outcome(answer, Relation.OVERLAP) for answer in answers])
    assert (scores.accuracy, scores.coarse_accuracy) == (0.25, 0.5)
    assert (scores.majority_label, scores.majority_accuracy) == ("OVERLAP", 0.5)


def test_calibration_error_weighs_each_bin():
    right, wrong = (Relation.AFTER, Relation.AFTER), (Relation.AFTER, Relation.BEFORE)
    outcomes = [
        outcome(*right, 0.5),
        outcome(*wrong, 0.5),
        outcome(*wrong, 1),
        outcome(*right, 0.9),
    ]
    assert score_relations(outcomes).calibration_error == pytest.approx(0.9 / 4)


def test_intervals_and_tests_match_the_textbook():
    first, second = np.random.default_rng(0).random((2, 400)) < [[0.75], [0.65]]
    margin = 1.96 * first.std() / 20
    assert interval(first) == pytest.approx(first.mean() + np.array([-margin, margin]), abs=0.005)
    assert paired_test(first, second).p == pytest.approx(ttest_rel(first * 1, second * 1).pvalue)
    assert paired_test(first, first) == (0, (0, 0), 1)


def test_times_are_scored_strictly_loosely_and_by_value():
    def times(*spans):
        return Document("d", "", times=[Time("t", a, b, "", value=value) for a, b, value in spans])

    gold = times((0, 4, "1994"), (10, 20, "P1Y"), (21, 25, "1999"), (30, 34, "2001"))
    found = times((0, 4, "1995"), (15, 25, "P1Y"), (40, 44, "2001"), (50, 54, None))
    scores = score_times([(gold, found)])
    assert (scores.strict_f1, scores.relaxed_f1, scores.value_f1) == (0.25, 0.5, 0.25)
    assert score_times([(times((0, 4, None)), found)]).value_f1 is None
    assert score_events([(gold, found)]) is None


def test_an_event_where_the_answer_is_none_is_an_error():
    marked = Document("a", "", events=[Event("e", 0, 4, "")])
    scores = score_events([(marked, marked), (Document("b", "", events_given=True), marked)])
    assert (scores.precision, scores.recall) == (0.5, 1)


def test_training_documents_are_known_by_content(small_model):
    known, unknown = reports(1)[0], report("report-0-1", who="Other")
    unknown.date = None
    documents = [replace(known, id="copies/REPORT-0-0.txt", date=None), unknown]
    assert trained_on(documents, small_model.info) == ["copies/REPORT-0-0.txt"]


@pytest.mark.parametrize("renamed", [False, True])
def test_no_fold_learns_from_its_own_documents(monkeypatch, renamed):
    documents, options, seen = reports(12), TrainingOptions(), []
    copies = [replace(d, id=f"copy-{d.id}" if renamed else f"{d.id}.tml") for d in documents]
    examples = examples_of(preset_for(options).kernel, documents + copies)
    examples = [example._replace(sentence="") for example in examples]  # as the bundled model's
    known = [fingerprint(document.text) for document in documents if renamed]

    def run_model(held_out, classifier, kinds, run=folds.run_model):
        seen.append((len(held_out), classifier.info.examples))
        learnt = {document_name(name).removeprefix("copy-") for name in classifier.info.documents}
        assert learnt.isdisjoint(document.id for document in held_out)
        return run(held_out, classifier, kinds)

    monkeypatch.setattr(folds, "run_model", run_model)
    run = folds.cross_validate(documents, examples, options, 3, known=known)
    assert seen == [(4, 32)] * 3
    assert [o.answer for o in run.outcomes] == [k for d in documents for k in d.links]
