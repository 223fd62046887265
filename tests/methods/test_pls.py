import numpy as np
import pytest
from numpy.testing import assert_allclose
from reference.matrices import indefinite
from sklearn.cross_decomposition import PLSRegression
from sklearn.linear_model import LinearRegression

import seqkern as sk


def sample(targets=(), dims=8):
    rng = np.random.default_rng(0)
    X = rng.normal(3, np.linspace(1, 3, dims), size=(50, dims))
    return X, 7 + X @ rng.normal(size=(dims, *targets)) + rng.normal(size=(50, *targets))


@pytest.mark.parametrize("targets", [(), (1,), (3,)])
@pytest.mark.parametrize("count", [1, 4])
def test_linear_kernel_matches_scikit_learn(targets, count):
    X, y = sample(targets)
    ours = sk.KernelPLS(sk.Linear(), count).fit(X[:40], y[:40])
    theirs = PLSRegression(count, scale=False, tol=1e-24, max_iter=10_000).fit(X[:40], y[:40])
    assert_allclose(ours.predict(X[40:]), theirs.predict(X[40:]), atol=1e-7)
    scores, expected = ours.transform(X[40:]), theirs.transform(X[40:])
    assert_allclose(scores * np.sign(scores[0] * expected[0]), expected, atol=1e-7)


@pytest.mark.parametrize("targets", [(), (3,)])
@pytest.mark.parametrize("scale", [1e-9, 1, 1e9])
def test_more_components_than_the_rank_give_least_squares(targets, scale):
    X, y = sample(targets, dims=4)
    model = sk.KernelPLS(sk.Linear(), 100).fit(scale * X[:40], y[:40] / scale)
    assert_allclose(model.predict(scale * X[40:]) * scale, LinearRegression().fit(X[:40], y[:40]).predict(X[40:]))
    scores = model.transform(scale * X)
    assert (model.n_components_, scores.shape, scores[:, 4:].any()) == (4, (50, 100), False)


def test_at_full_rank_it_interpolates_with_uncorrelated_scores():
    X, y = sample()
    model = sk.KernelPLS(sk.Gaussian(), 100).fit(X, y)
    assert_allclose(model.predict(X), y, atol=1e-7)
    assert_allclose(np.corrcoef(model.transform(X)[:, : model.n_components_].T), np.eye(model.n_components_), atol=1e-7)


def test_constant_targets_are_predicted():
    X, _ = sample()
    assert_allclose(sk.KernelPLS(sk.Linear()).fit(X[:40], np.full(40, 0.1)).predict(X), 0.1)


def test_each_component_of_an_indefinite_kernel_lowers_the_training_error():
    gram, _ = indefinite()
    y = np.random.default_rng(1).normal(size=len(gram))
    scores = [sk.KernelPLS("precomputed", count).fit(gram, y).score(gram, y) for count in (1, 2, 3)]
    assert 0 < scores[0] < scores[1] < scores[2]
