import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.linalg import block_diag

from seqkern.methods.solvers import leading_eigen


@pytest.mark.parametrize("size", [10, 100, 400])
def test_leading_eigenpairs_match_the_whole_decomposition(size):
    half = np.random.default_rng(0).normal(size=(size, size))
    matrix = half + half.T
    values, vectors = leading_eigen(matrix, 3)
    assert_allclose(values, np.linalg.eigvalsh(matrix)[:-4:-1])
    assert_allclose(matrix @ vectors, vectors * values, atol=1e-8)
    assert (vectors.max(axis=0) > -vectors.min(axis=0)).all()


@pytest.mark.parametrize(
    "matrix",
    [
        np.zeros((400, 400)),
        np.eye(400) - 1 / 400,
        np.ones((400, 400)),
        np.diag(np.r_[[2.0] * 4, np.linspace(1, 1.01, 396)]),
        block_diag(*[np.ones((100, 100)) + np.diag(np.linspace(0, 60, 100))] * 4),
    ],
)
def test_repeated_eigenvalues_are_all_found(matrix):
    assert_allclose(leading_eigen(matrix, 5)[0], np.linalg.eigvalsh(matrix)[:-6:-1], atol=1e-9)
