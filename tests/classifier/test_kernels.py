"""What every kernel promises."""

from collections import Counter

import numpy as np
import pytest

from tests.fixtures.classifier import reports
from tlink.classifier.examples import examples_of
from tlink.classifier.gram import cross_matrix, gram_matrix
from tlink.classifier.kernels.features import FeatureKernel
from tlink.classifier.presets import preset_for
from tlink.protocols.classifier import TrainingOptions

OPTIONS = [TrainingOptions(), TrainingOptions("paper"), TrainingOptions(tree_kernel="sst")]


@pytest.fixture(params=OPTIONS, ids=["default", "paper", "both"])
def kernel(request):
    return preset_for(request.param).kernel


def views_of(kernel, count):
    return [example.views for example in examples_of(kernel, reports(count))]


def test_the_matrix_is_symmetric_and_positive_semi_definite(kernel):
    gram = gram_matrix(kernel, views_of(kernel, 40))
    assert (gram == gram.T).all()
    assert np.linalg.eigvalsh(gram.astype(float)).min() > -1e-3


def test_tiles_make_no_difference_to_any_bit(kernel):
    views = views_of(kernel, 300)
    rows = [599, 3, 500, 17]
    expected = cross_matrix(kernel, [views[row] for row in rows], views[::-1])[:, ::-1]
    assert (gram_matrix(kernel, views)[rows] == expected).all()


def test_the_scorer_is_the_matrix_times_the_coefficients(kernel):
    views = views_of(kernel, 30)
    coefficients = np.random.default_rng(0).normal(size=(40, 3))
    expected = cross_matrix(kernel, views[40:], views[:40]) @ coefficients
    found = kernel.scorer(views[:40], coefficients)(views[40:])
    np.testing.assert_allclose(found, expected, atol=1e-4)


def test_feature_kernels_count_shared_features():
    kernel = preset_for(TrainingOptions()).kernel
    columns = zip(*views_of(kernel, 30), strict=True)
    for term, views in zip(kernel.terms[:2], columns, strict=False):
        assert isinstance(term, FeatureKernel)
        first, second = (Counter((term.hashes([view])[0] >> 12).tolist()) for view in views[:2])
        shared = sum(count * second[feature] for feature, count in first.items())
        block = term.prepare(views)
        expected = shared / (first.total() * second.total()) ** 0.5
        assert term.matrix(block, block)[0, 1] == pytest.approx(expected)


def test_other_settings_give_another_id():
    assert len({preset_for(options).kernel.id for options in OPTIONS}) == len(OPTIONS)
