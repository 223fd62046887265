import numpy as np
import pytest
from numpy.testing import assert_allclose
from reference.matrices import assert_same_but_for_signs, indefinite
from sklearn.decomposition import PCA

import seqkern as sk


@pytest.mark.parametrize("count", [30, 400])
def test_linear_kernel_matches_scikit_learn(count):
    X, new = np.split(np.random.default_rng(0).normal(3, np.arange(1, 7), (count + 9, 6)), [count])
    ours, theirs = sk.KernelPCA(sk.Linear(), 3), PCA(3)
    assert_same_but_for_signs(ours.fit_transform(X), theirs.fit_transform(X))
    assert_same_but_for_signs(ours.transform(new), theirs.transform(new))
    assert_allclose(ours.explained_variance_, theirs.explained_variance_)
    assert_allclose(ours.explained_variance_ratio_, theirs.explained_variance_ratio_)


def test_signs_do_not_depend_on_the_order_of_items():
    X = np.random.default_rng(0).normal(size=(30, 4))
    model = sk.KernelPCA(sk.Gaussian(2.0), 4)
    assert_allclose(model.fit_transform(X[::-1])[::-1], model.fit_transform(X), atol=1e-10)


def test_components_beyond_the_rank_are_zero():
    X = np.random.default_rng(0).normal(100, size=(5, 2))
    model = sk.KernelPCA("precomputed", 8).fit(X @ X.T)
    assert model.transform((X + 1) @ X.T).any(axis=0).tolist() == [True] * 2 + [False] * 6
    assert model.explained_variance_ratio_.sum() == pytest.approx(1)
    assert model.repair_ == 0


def test_an_indefinite_matrix_is_repaired_and_the_amount_reported():
    gram, points = indefinite()
    model = sk.KernelPCA("precomputed", 6).fit(gram + 1)
    assert_same_but_for_signs(model.transform(gram + 1), np.pad(points, [(0, 0), (0, 2)]))
    assert_allclose(model.explained_variance_ratio_, np.array([8, 5, 4, 2, 0, 0]) / 19)
    assert model.repair_ == pytest.approx(0.05)
