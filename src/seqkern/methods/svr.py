"""Support vector regression."""

from typing import Any, Self

import numpy as np
from sklearn.base import RegressorMixin
from sklearn.svm import SVR, NuSVR

from seqkern.features.scaling import Spread
from seqkern.gram.definite import Definite
from seqkern.kernels.base import Kernel
from seqkern.methods.libsvm import SupportVectorMachine, solve
from seqkern.methods.targets import check_targets
from seqkern.methods.weights import Weights
from seqkern.parameters import check_number


class SupportVectorRegressor(RegressorMixin, SupportVectorMachine):
    """scikit-learn solves for the standardised targets, so parameters are in units of their deviation, `scale_`."""

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        self.check_params()
        items = self._check_items(X, reset=True)
        items, y, weights, kept = self._weigh(items, check_targets(y, len(items), several=False), sample_weight)
        mean, self.scale_ = _mean_and_scale(y, weights)
        solver, gram = self._fit_solver(self._fit_symmetric(items, y), (y - mean) / self.scale_, weights)
        constant = not solver.support_.size  # the tube holds every target: one item is kept, with no weight
        self.dual_coef_ = np.zeros(1) if constant else self.scale_ * solver.dual_coef_[0]
        self.intercept_ = mean + self.scale_ * solver.intercept_[0]
        self._keep_solution(items, gram, np.arange(1) if constant else solver.support_)
        self.support_ = kept[self.support_]
        return self

    def predict(self, X: Any) -> np.ndarray:
        return self._map_rows(X, lambda values: self._linear(values) + self.intercept_)

    def _linear(self, values: np.ndarray) -> np.ndarray:
        return values @ self.dual_coef_


class KernelSVR(SupportVectorRegressor):
    """Minimise |w|^2 / 2 + C sum_i max(0, |z_i - <w, phi(x_i)> - b| - epsilon), for the standardised targets z."""

    def __init__(self, kernel: Kernel | str, C: float = 3.0, epsilon: float = 0.1) -> None:
        self.kernel = kernel
        self.C = C
        self.epsilon = epsilon

    def check_params(self) -> None:
        check_number("C", self.C)
        check_number("epsilon", self.epsilon, zero=True)

    def _solve(self, gram: Definite, y: np.ndarray, weights: Weights) -> SVR:
        return solve(SVR(kernel="precomputed", C=self.C, epsilon=self.epsilon), gram, y, weights)


class KernelNuSVR(SupportVectorRegressor):
    """`KernelSVR` with the epsilon that leaves at most a share `nu` of the targets outside the tube."""

    def __init__(self, kernel: Kernel | str, C: float = 3.0, nu: float = 0.5) -> None:
        self.kernel = kernel
        self.C = C
        self.nu = nu

    def check_params(self) -> None:
        check_number("C", self.C)
        check_number("nu", self.nu, most=1)

    def _solve(self, gram: Definite, y: np.ndarray, weights: Weights) -> NuSVR:
        return solve(NuSVR(kernel="precomputed", C=self.C, nu=self.nu), gram, y, weights)


def _mean_and_scale(y: np.ndarray, weights: Weights) -> tuple[float, float]:
    """Return the mean and the deviation of the targets that aren't wild, or 1 for a deviation of 0."""
    spread = Spread.of(y[:, None])
    if weights is None or not spread.deviation.item():
        return spread.mean.item(), spread.deviation.item() or 1.0
    tame = ~spread.is_wild(y)
    mean = np.average(y[tame], weights=weights[tame])
    return float(mean), float(np.sqrt(np.average(np.square(y[tame] - mean), weights=weights[tame])))
