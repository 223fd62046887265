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
from seqkern.parameters import check_number


class SupportVectorRegressor(RegressorMixin, SupportVectorMachine):
    """scikit-learn solves for the standardised targets, so parameters are in units of their deviation, `scale_`."""

    def fit(self, X: Any, y: Any) -> Self:
        self.check_params()
        items = self._check_items(X, reset=True)
        y = check_targets(y, len(items), several=False)
        spread = Spread.of(y[:, None])
        mean, self.scale_ = spread.mean.item(), spread.deviation.item() or 1.0
        solver, gram = self._fit_solver(self._fit_symmetric(items, y), (y - mean) / self.scale_)
        constant = not solver.support_.size  # the tube holds every target: one item is kept, with no weight
        self.dual_coef_ = np.zeros(1) if constant else self.scale_ * solver.dual_coef_[0]
        self.intercept_ = mean + self.scale_ * solver.intercept_[0]
        self._keep_solution(items, gram, np.arange(1) if constant else solver.support_)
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

    def _solve(self, gram: Definite, y: np.ndarray) -> SVR:
        return solve(SVR(kernel="precomputed", C=self.C, epsilon=self.epsilon), gram, y)


class KernelNuSVR(SupportVectorRegressor):
    """`KernelSVR` with the epsilon that leaves at most a share `nu` of the targets outside the tube."""

    def __init__(self, kernel: Kernel | str, C: float = 3.0, nu: float = 0.5) -> None:
        self.kernel = kernel
        self.C = C
        self.nu = nu

    def check_params(self) -> None:
        check_number("C", self.C)
        check_number("nu", self.nu, most=1)

    def _solve(self, gram: Definite, y: np.ndarray) -> NuSVR:
        return solve(NuSVR(kernel="precomputed", C=self.C, nu=self.nu), gram, y)
