import numpy as np
import pytest
from scipy.special import softmax
from sklearn.svm import SVC

from tlink.classifier.svm import ExactLearner, NystromLearner, calibrate, fit_calibrated


def blobs(count, classes, seed=0):
    random = np.random.default_rng(seed)
    labels = random.choice(classes, count)
    points = random.normal(size=(count, 5)) + 1.5 * np.eye(5)[labels]
    return (points @ points.T).astype(np.float32), labels


@pytest.mark.parametrize("classes", [[0, 1], [0, 1, 2, 3]])
def test_a_machine_gives_the_scores_of_scikit_learn(classes):
    (gram, labels), rows = blobs(80, classes), np.arange(10, 80)
    learner = ExactLearner(gram, len(classes), 0.5)
    scores = learner.scores(learner.fit(rows, labels[rows], np.ones(70)), np.arange(10))
    svc = SVC(C=0.5, kernel="precomputed", decision_function_shape="ovo")
    expected = svc.fit(gram[10:, 10:], labels[rows]).decision_function(gram[:10, 10:])
    np.testing.assert_allclose(
        scores, -expected[:, None] if len(classes) == 2 else expected, atol=1e-4
    )


@pytest.mark.parametrize("classes", [[3], [1, 3], [0, 2, 4]])
def test_a_class_without_examples_is_never_predicted(classes):
    (gram, labels), rows = blobs(60, classes), np.arange(60)
    learner = ExactLearner(gram, 5, 1.0)
    machine = learner.fit(rows, labels, np.ones(60)).then(learner.rough_logits)
    assert set(learner.scores(machine, rows).argmax(1)) == set(classes)


@pytest.mark.parametrize("exact", [True, False])
def test_confidence_matches_accuracy_on_new_examples(exact):
    (gram, labels), rows, new = blobs(1600, [0, 1, 2]), np.arange(600), np.arange(600, 1600)
    learner = ExactLearner(gram, 3, 0.1) if exact else NystromLearner(gram[:, :50], rows[:50], 3, 1)
    machine = fit_calibrated(learner, rows, labels[rows], np.ones(600), rows % 4)
    probabilities = softmax(learner.scores(machine, new), axis=1)
    accuracy = (probabilities.argmax(1) == labels[new]).mean()
    assert accuracy > 0.72
    assert probabilities.max(1).mean() == pytest.approx(accuracy, abs=0.04)


def test_a_few_examples_leave_the_rough_logits_nearly_as_they_are():
    rough = np.array([[1.0, -1.0]])
    matrix, _ = calibrate(np.array([[1.0], [0.5]]), np.array([0, 1]), np.ones(2), rough)
    np.testing.assert_allclose(matrix, rough, atol=0.1)
