import numpy as np
import pytest
from sklearn.metrics import pairwise

import seqkern as sk

X, Y = np.random.default_rng(0).normal(size=(2, 9, 4))


def test_agree_with_scikit_learn():
    np.testing.assert_allclose(sk.Linear()(X, Y), pairwise.linear_kernel(X, Y))
    np.testing.assert_allclose(sk.Polynomial(3, 2)(X, Y), pairwise.polynomial_kernel(X, Y, 3, gamma=1, coef0=2))
    np.testing.assert_allclose(sk.Gaussian(2)(X, Y), pairwise.rbf_kernel(X, Y, gamma=1 / 8))


def test_gaussian_keeps_its_digits_far_from_the_origin():
    np.testing.assert_allclose(sk.Gaussian(1)(X + 1e6, Y + 1e6), sk.Gaussian(1)(X, Y), rtol=1e-8)


def test_series_of_different_lengths_are_refused():
    with pytest.raises(sk.InputError, match="alignment kernel"):
        sk.Linear()([[1, 2], [1, 2, 3]])


@pytest.mark.parametrize("dims", [1, 4, 7])
def test_gaussian_matches_its_definition_far_from_the_origin(dims):
    X = np.random.default_rng(0).normal(1e8, size=(150, dims))
    kernel = sk.Gaussian(2.0)
    gram = kernel(X)
    np.testing.assert_allclose(gram, np.exp(-np.square(X[:, None] - X).sum(axis=2) / 8), rtol=1e-13)
    np.testing.assert_array_equal(gram, gram.T)
    np.testing.assert_array_equal(kernel(X[5:9], X[3:]), gram[5:9, 3:])
