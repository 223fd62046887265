import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import seqkern as sk


@pytest.mark.parametrize("dims", [1, 4, 7])
def test_gaussian_matches_its_definition_far_from_the_origin(dims):
    X = np.random.default_rng(0).normal(1e8, size=(150, dims))
    kernel = sk.Gaussian(2.0)
    gram = kernel(X)
    assert_allclose(gram, np.exp(-np.square(X[:, None] - X).sum(axis=2) / 8), rtol=1e-13)
    assert_array_equal(gram, gram.T)
    assert_array_equal(kernel(X[5:9], X[3:]), gram[5:9, 3:])
