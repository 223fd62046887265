import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from seqkern.compute.distances import PANEL, squared_distances


@pytest.mark.parametrize("dims", [1, 7])
@pytest.mark.parametrize("count", [1, 33, PANEL, 2 * PANEL + 5])
def test_a_pair_has_its_distance_and_the_same_bits_in_any_lane(count, dims):
    X = np.random.default_rng(0).normal(size=(count, dims)) + 1e6
    squares = squared_distances(X, X)
    assert_allclose(squares, np.square(X[:, None] - X).sum(axis=2), rtol=1e-14)
    assert_array_equal(squares, squares.T)
    assert_array_equal(squared_distances(X[:3], X[count // 2 :]), squares[:3, count // 2 :])
