import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

from tests.fixtures.classifier import report, reports
from tlink.classifier import training
from tlink.classifier.classifier import Classifier
from tlink.classifier.labels import labelled_pairs
from tlink.classifier.model import Model
from tlink.classifier.sources import sources_of
from tlink.classifier.subsets import SubsetLearner
from tlink.classifier.training import train
from tlink.document import Document, Link, Relation
from tlink.protocols.classifier import TrainingOptions
from tlink.runtime.errors import InputError, LimitError, PreconditionError
from tlink.runtime.stopping import StoppedError, while_wanted
from training.corpora import tempeval2_test_names


def relations(documents):
    return [{(k.event, k.time): k.relation for k in document.links} for document in documents]


def relabelled(documents, relation, weight=1.0):
    return [replace(d, links=[Link("e3", "t1", relation, weight=weight)]) for d in documents]


@pytest.mark.parametrize("options", [TrainingOptions(), TrainingOptions("paper")])
def test_a_model_learns_the_rule_and_ignores_its_batch(parser, options):
    classifier, new = Classifier(train(reports(60), parser, options).model), reports(30, seed=1)
    new = parser.parse(new, vectors=True) * 10
    classified = classifier.classify(new)
    assert relations(classified) == relations(new)
    assert [link.level for link in classified[0].links] == [0, 1]
    assert classified[0].models["classifier"] == classifier.info.id
    assert (classifier.probabilities(new[-1:]) == classifier.probabilities(new)[-2:]).all()


def test_a_large_set_is_approximated(parser, monkeypatch):
    monkeypatch.setattr(training, "MAX_EXACT", 100)
    monkeypatch.setattr(training, "LANDMARKS", 40)
    model, new = train(reports(100), parser).model, parser.parse(reports(20, 1), vectors=True)
    assert model.links["links"].coefficients.any(1).sum() == 40
    assert relations(Classifier(model).classify(new)) == relations(new)


def test_documents_without_pairs_get_no_links(small_model):
    classifier = Classifier(small_model)
    assert classifier.classify([]) == []
    assert classifier.classify([Document("empty", "")])[0].links == []


def test_two_labels_in_one_document_are_enough(parser):
    assert train([report("one")], parser).model.info.labels == {"AFTER": 1, "OVERLAP": 1}


def test_skipped_links_are_counted(parser):
    text = "She left. It was Monday."
    (apart,) = parser.parse([Document("apart", text)])
    apart.links = [Link(apart.events[0].id, apart.times[0].id, Relation.OVERLAP)]
    documents = [*reports(5), apart, *relabelled(reports(2, 1), Relation.VAGUE, weight=0)]
    trained = train(documents, parser)
    assert trained.skipped == {"links across sentences": 1, "links of weight 0": 2}
    assert trained.model.info.examples == 10


@pytest.mark.parametrize(
    ("documents", "options", "message"),
    [
        ([], {}, "nothing to learn"),
        (relabelled(reports(3), Relation.BEFORE), {}, "every label is BEFORE"),
        ([report("a"), *relabelled(reports(1), Relation.BEFORE, 1e9)], {}, "at most 100"),
        (reports(3), {"preset": "best"}, "default or paper"),
        (reports(3), {"tree_kernel": "rbf"}, "pt, sst, st"),
        (reports(3), {"cost": float("nan")}, "above 0"),
    ],
)
def test_what_cannot_be_learnt_is_refused(parser, documents, options, message):
    with pytest.raises(InputError, match=message):
        train(documents, parser, TrainingOptions(**options))


def test_too_many_examples_are_refused(parser, monkeypatch):
    monkeypatch.setattr("tlink.classifier.gathering.MAX_EXAMPLES", 5)
    with pytest.raises(LimitError):
        train(reports(3), parser)


def test_training_stops_when_it_is_cancelled(parser):
    with while_wanted(lambda: False), pytest.raises(StoppedError):
        train(reports(3), parser)


def test_new_labels_join_those_of_the_base_and_overrule_them(parser, small_model):
    new = [*relabelled(reports(1), Relation.NOT_RELATED), *reports(5, seed=1)]
    model = train(new, parser, base=small_model).model
    assert model.info.examples == 90
    assert model.info.labels["NOT-RELATED"] == 1


def test_the_bundled_examples_are_inherited_without_their_text(
    parser, small_model, tmp_path, monkeypatch
):
    examples = [example._replace(sentence="") for example in small_model.examples]
    training.fit_model(examples, TrainingOptions(), name="bundled", parser="p").save(tmp_path)
    monkeypatch.setattr("tlink.classifier.model.BUNDLED_FOLDER", tmp_path)
    first = train(reports(2, seed=1), parser, base=Model.load()).model
    second = train(reports(3, seed=2), parser, base=first).model
    assert (first.info.examples, second.info.examples) == (84, 90)
    assert len(sources_of(second)) == 5
    with pytest.raises(PreconditionError, match="only the default preset"):
        train(reports(2), parser, TrainingOptions("paper"), base=first)


def test_a_model_of_another_parser_is_refitted(parser, small_model, tmp_path):
    class Later:
        model, parse = "later", parser.parse

    small_model.save(tmp_path)
    assert Classifier.load(tmp_path, parser).info == small_model.info
    refitted = Classifier.load(tmp_path, Later()).info
    assert (refitted.parser, refitted.labels) == ("later", small_model.info.labels)


def test_the_bundled_model_suits_the_bundled_parser_and_keeps_no_text(parser):
    model = Model.load()
    assert model.is_current and model.info.parser == parser.model, (
        "run python -m training.classifier"
    )
    assert sources_of(model) is None
    assert not any(example.sentence for example in model.examples)


def test_the_bundled_model_has_seen_no_test_document(corpora):
    platinum = {path.stem for path in (corpora / "tempeval3" / "platinum").glob("*.tml")}
    assert len(names := platinum | tempeval2_test_names()) == 40
    assert names.isdisjoint(Model.load().info.documents)


def test_a_parse_without_the_right_vectors_is_refused(parser, small_model):
    with pytest.raises(InputError, match="parsed by other"):
        Classifier(small_model).classify([replace(report("a"), models={"parser": "other"})])
    with pytest.raises(InputError, match="with vectors"):
        Classifier(small_model).classify(parser.parse(reports(1)))


def test_contributions_add_up_to_the_log_odds(parser, small_model):
    classifier = Classifier(small_model)
    (document,) = parser.parse([report("new", preposition="before")], vectors=True)
    ((explanation,),) = classifier.explain([replace(document, links=document.links[:1])], 80)
    assert explanation.link == classifier.classify([document])[0].links[0]
    assert " before " in explanation.influences[0].sentence
    best, second = map(
        small_model.links["links"].relations.index, (Relation.BEFORE, explanation.runner_up)
    )
    odds = np.log(classifier.probabilities([document])[0]) - small_model.links["links"].intercept
    total = sum(influence.contribution for influence in explanation.influences)
    assert total == pytest.approx(odds[best] - odds[second], abs=0.01)


def test_subsets_are_fitted_on_one_matrix(parser):
    labelled = labelled_pairs(parser.parse(reports(50), vectors=True))
    learner, answers = SubsetLearner(labelled), [label.relation for label in labelled]
    probabilities = learner.probabilities(range(80), answers[:80], range(80, 100))
    assert [list(Relation)[best] for best in probabilities.argmax(1)] == answers[80:]


def test_predicting_imports_nothing_heavy():
    script = """
import sys
from tests.fixtures.classifier import reports
from tlink.classifier.classifier import Classifier
assert Classifier.load().classify(reports(1))[0].links
print({"numba", "scipy", "sklearn", "redis"} & set(sys.modules))"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True) == "set()\n"
