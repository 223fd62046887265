import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import cdist

import seqkern as sk

X, Y = np.split(np.random.default_rng(0).normal(2, size=(19, 4)), [12])
XX, YY = np.square(X).sum(axis=1), np.square(Y).sum(axis=1)


def test_centring_subtracts_the_training_mean():
    x, y = X - X.mean(axis=0), Y - X.mean(axis=0)
    assert_allclose(sk.centre_gram(X @ X.T), x @ x.T, atol=1e-12)
    assert_allclose(sk.centre_gram(Y @ X.T, X @ X.T), y @ x.T, atol=1e-12)


def test_normalising_gives_cosines_and_zero_for_an_item_of_no_length():
    assert_allclose(sk.normalise_gram(X @ X.T), 1 - cdist(X, X, "cosine"))
    assert_allclose(sk.normalise_gram(Y @ X.T, YY, XX), 1 - cdist(Y, X, "cosine"))
    assert_array_equal(sk.normalise_gram([[4, 0], [0, 0]]), [[1, 0], [0, 0]])


def test_distances_are_euclidean():
    assert_allclose(sk.feature_distances(X @ X.T), cdist(X, X))
    assert_allclose(sk.feature_distances(Y @ X.T, YY, XX), cdist(Y, X))


def test_repair_clips_the_spectrum_and_reports_its_share():
    basis = np.linalg.qr(X)[0]
    repaired, share = sk.repair_gram(basis * [5, 3, 1, -1] @ basis.T)
    assert_allclose(repaired, basis * [5, 3, 1, 0] @ basis.T, atol=1e-12)
    assert share == pytest.approx(0.1)


def test_repair_leaves_a_semidefinite_matrix_alone():
    repaired, share = sk.repair_gram(X @ X.T)
    assert_array_equal(repaired, X @ X.T)
    assert share == 0


@pytest.mark.parametrize(
    ("function", "arguments", "message"),
    [
        (sk.centre_gram, [Y @ X.T], "square"),
        (sk.centre_gram, [X @ Y.T, X @ X.T], "7 columns"),
        (sk.feature_distances, [Y @ X[:7].T], "not symmetric"),
        (sk.feature_distances, [Y @ X.T, YY], "diagonal_y must hold 12"),
        (sk.normalise_gram, [-np.eye(2)], "negative"),
        (sk.repair_gram, [[[1, 0], [0, np.nan]]], r"K\[1\] has NaN"),
        (sk.repair_gram, [[1, 2]], "matrix"),
    ],
)
def test_bad_input_is_named(function, arguments, message):
    with pytest.raises(sk.InputError, match=message):
        function(*arguments)
