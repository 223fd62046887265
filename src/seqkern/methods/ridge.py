"""Ridge regression."""

from typing import Any, Self

import numpy as np
from scipy.linalg import blas, cho_solve
from sklearn.base import MultiOutputMixin, RegressorMixin

from seqkern.gram.geometry import Centred, cholesky, negative_share
from seqkern.kernels.base import Kernel
from seqkern.methods.base import KernelExpansion
from seqkern.methods.targets import check_targets
from seqkern.parameters import check_number


class KernelRidge(MultiOutputMixin, RegressorMixin, KernelExpansion):
    """Minimise sum_i (y_i - <w, phi(x_i)> - b)^2 + alpha |w|^2, for one column of targets or several."""

    def __init__(self, kernel: Kernel | str, alpha: float = 0.1) -> None:
        self.kernel = kernel
        self.alpha = alpha

    def check_params(self) -> None:
        check_number("alpha", self.alpha)

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        self.check_params()
        items = self._check_items(X, reset=True)
        items, y, weights, kept = self._weigh(items, check_targets(y, len(items)), sample_weight)
        gram, mean = self._fit_centred(items, y, weights), np.average(y, axis=0, weights=weights)
        coefficients, self.repair_ = solve_ridge(gram, gram.scaled(y - mean), self.alpha)
        self._keep_expansion(items, gram, coefficients)
        self.intercept_ += mean
        self.support_ = kept[self.support_]
        return self

    def predict(self, X: Any) -> np.ndarray:
        return self._evaluate(X)


def solve_ridge(gram: Centred, targets: np.ndarray, ridge: float) -> tuple[np.ndarray, float]:
    """Return (K + ridge I)^-1 targets, and the share of K's spectrum that had to be removed.

    Negative eigenvalues that take half the ridge or more are removed. Their size also shows how noisy K is, and new
    rows carry that noise along its small positive eigenvalues too, so the ridge then rises to the largest of them.
    """
    factor = cholesky(gram.matrix, ridge) if ridge > gram.noise else None
    if factor is not None and _least_eigenvalue(factor) > ridge / 2:
        return cho_solve((factor, True), targets, check_finite=False), 0.0
    values, vectors = np.linalg.eigh(gram.matrix)
    inverses = (values > gram.noise) / (values.clip(gram.noise) + max(ridge, -values[0]))
    return vectors * inverses @ (vectors.T @ targets), negative_share(values, gram.noise)


def _least_eigenvalue(factor: np.ndarray) -> float:
    """Estimate that of L L' from above, by inverse iteration."""
    vector = np.random.default_rng(0).normal(size=len(factor))
    for _ in range(6):
        half = blas.dtrsv(factor, vector / np.linalg.norm(vector), lower=True)
        vector = blas.dtrsv(factor, half, lower=True, trans=True)
    return float(1 / np.linalg.norm(vector))
