"""The linear algebra of PCA, the Fisher discriminant and CCA, on covariance matrices of explicit features."""

from collections.abc import Sequence
from contextlib import suppress

import numpy as np
from scipy.linalg import blas, cholesky, eigh, solve_triangular
from scipy.sparse.linalg import ArpackError, LinearOperator, eigsh

type Symmetric = np.ndarray | LinearOperator

NEGLIGIBLE = 1e-12
"""A squared correlation, or a share of the largest eigenvalue, that can't be told from rounding."""


def leading_eigen(matrix: Symmetric, count: int, floor: float = 0.0) -> tuple[np.ndarray, np.ndarray]:
    """Return the `count` largest eigenvalues, falling, and their eigenvectors as columns.

    Pairs are zero from the first eigenvalue that isn't above `floor`. Each vector's largest entry is positive.
    """
    size = matrix.shape[0]
    values, vectors = np.zeros(count), np.zeros((size, count))
    if size:
        found, columns = _lanczos(matrix, count) or _dense(matrix, min(count, size))
        kept = np.flatnonzero(found > max(floor, NEGLIGIBLE * found[-1]))[::-1]
        values[: len(kept)], vectors[:, : len(kept)] = found[kept], columns[:, kept]
        vectors *= leading_signs(vectors)
    return values, vectors


def leading_signs(columns: np.ndarray) -> np.ndarray:
    """Return the sign of each column's largest entry; of the first, where several are equal but for rounding."""
    sizes = np.abs(columns)
    first = (sizes >= (1 - 1e-8) * sizes.max(axis=0)).argmax(axis=0)
    return np.where(columns[first, np.arange(columns.shape[1])] < 0, -1.0, 1.0)


def solve_pca(covariance: np.ndarray, count: int, noise: float = 0.0) -> tuple[np.ndarray, np.ndarray]:
    """Return the variances along the `count` principal directions, and the directions as columns."""
    return leading_eigen(covariance, count, noise)


def fisher_rotation(explained: np.ndarray) -> np.ndarray:
    """Combine the ridge regressions of the scaled class indicators into the discriminant directions.

    `explained` is the covariance of the indicators with their fitted values. Along its eigenvector with eigenvalue
    m, the fit has a regularised variance of m, of which m^2 lies between the classes.
    """
    shares, rotation = leading_eigen(explained, len(explained) - 1, NEGLIGIBLE)
    return rotation / np.sqrt((shares * (1 - shares)).clip(NEGLIGIBLE))


def fisher_scores(points: np.ndarray, centroids: np.ndarray, priors: np.ndarray) -> np.ndarray:
    """Return each class's log posterior, up to a constant a point, for points in discriminant coordinates."""
    return points @ centroids.T - np.square(centroids).sum(axis=1) / 2 + np.log(priors)


def solve_cca(
    within: Sequence[np.ndarray], between: Symmetric, ridges: Sequence[float], count: int
) -> tuple[np.ndarray, list[np.ndarray]]:
    """Return the regularised correlations, from 0 to 1, and each view's directions as columns.

    `within` holds each view's covariance, and `between` the covariance of all views' features side by side, with
    zeros in place of those blocks. With B the block diagonal of within + ridge I, the directions solve
    between w = (views - 1) correlation B w, and w' B w = views.
    """
    roots = [cholesky(C + r * np.eye(len(C)), lower=True) for C, r in zip(within, ridges, strict=True)]
    edges = np.cumsum([len(root) for root in roots])[:-1]

    def divide(vectors: np.ndarray, trans: str) -> list[np.ndarray]:
        parts = zip(roots, np.split(vectors, edges), strict=True)
        return [solve_triangular(root, part, trans, lower=True, check_finite=False) for root, part in parts]

    def whitened(vectors: np.ndarray) -> np.ndarray:
        return np.concatenate(divide(between @ np.concatenate(divide(vectors, "T")), "N"))

    operator = LinearOperator(between.shape, whitened, matmat=whitened, dtype=float)
    values, vectors = leading_eigen(operator, count, NEGLIGIBLE)
    return (values / (len(roots) - 1)).clip(0, 1), divide(np.sqrt(len(roots)) * vectors, "T")


def _dense(matrix: Symmetric, count: int) -> tuple[np.ndarray, np.ndarray]:
    size = matrix.shape[0]
    matrix = matrix if isinstance(matrix, np.ndarray) else matrix @ np.eye(size)
    if 8 * count < size:
        values, vectors = eigh(matrix, subset_by_index=(size - count, size - 1))
        if len(values) == count:  # LAPACK can return fewer where many eigenvalues are equal
            return values, vectors
    values, vectors = np.linalg.eigh(matrix)
    return values[-count:], vectors[:, -count:]


def _lanczos(matrix: Symmetric, count: int) -> tuple[np.ndarray, np.ndarray] | None:
    """Return the largest eigenpairs, rising, or None where the dense solver is quicker or safer."""
    size, basis = matrix.shape[0], max(2 * count + 1, 20)
    if size < 15 * basis:
        return None
    if isinstance(matrix, np.ndarray):
        columns = np.asfortranarray(matrix.T)
        matrix = LinearOperator(matrix.shape, lambda v: blas.dsymv(1.0, columns, v), dtype=float)  # reads one half
    starts = np.random.default_rng(0).normal(size=(2, size))
    with suppress(ArpackError):
        values, vectors = eigsh(matrix, count, which="LA", v0=starts[0], ncv=basis, maxiter=size // basis, tol=1e-11)
        # One start vector can miss a copy of a repeated eigenvalue, so look for a larger one in what is left.
        rest = LinearOperator(matrix.shape, lambda v: matrix @ v - vectors @ (values * (v @ vectors)), dtype=float)
        left = eigsh(rest, 1, which="LA", v0=starts[1], ncv=10, maxiter=size // basis, tol=0.05)[0][0]
        if left <= max(values[0], 0) + 1e-9 * abs(values[-1]):
            return values, vectors
    return None
