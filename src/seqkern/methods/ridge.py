"""Ridge regression."""

from typing import Any, Self

import numpy as np
from scipy.linalg import cho_solve
from sklearn.base import MultiOutputMixin, RegressorMixin
from sklearn.utils import check_array

from seqkern.errors import InputError
from seqkern.gram.geometry import Centred, cholesky, positive_part
from seqkern.kernels.base import Kernel
from seqkern.methods.base import KernelExpansion
from seqkern.parameters import check_number


class KernelRidge(MultiOutputMixin, RegressorMixin, KernelExpansion):
    """Minimise sum_i (y_i - <w, phi(x_i)> - b)^2 + alpha |w|^2, for one column of targets or several."""

    def __init__(self, kernel: Kernel | str, alpha: float = 0.1) -> None:
        self.kernel = kernel
        self.alpha = alpha

    def check_params(self) -> None:
        check_number("alpha", self.alpha)

    def fit(self, X: Any, y: Any) -> Self:
        self.check_params()
        items = self._check_items(X, reset=True)
        if y is None:
            raise InputError("KernelRidge requires y to be passed, but the target y is None.")
        y = check_array(y, dtype=np.float64, ensure_2d=False, input_name="y")
        if len(y) != len(items):
            raise InputError(f"There are {len(items)} items and {len(y)} targets. Give each item one target.")
        gram = self._fit_centred(items)
        coefficients, self.repair_ = solve_ridge(gram, y - y.mean(axis=0), self.alpha)
        self._keep_expansion(items, gram, coefficients)
        self.intercept_ += y.mean(axis=0)
        return self

    def predict(self, X: Any) -> np.ndarray:
        return self._evaluate(X)


def solve_ridge(gram: Centred, targets: np.ndarray, ridge: float) -> tuple[np.ndarray, float]:
    """Return (K + ridge I)^-1 targets, and the share of K's spectrum that had to be removed.

    A definite K gives coefficients no longer than |targets| / ridge. Where negative eigenvalues cancel the ridge,
    or double that length, the solution is taken in the span of the positive ones.
    """
    if ridge > gram.noise and (factor := cholesky(gram.matrix, ridge)) is not None:
        coefficients = cho_solve((factor, True), targets, check_finite=False)
        if np.all(ridge * np.linalg.norm(coefficients, axis=0) <= 2 * np.linalg.norm(targets, axis=0)):
            return coefficients, 0.0
    values, vectors, share = positive_part(gram.matrix, gram.noise)
    return vectors / (values + ridge) @ (vectors.T @ targets), share
