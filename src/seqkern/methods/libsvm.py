"""What the estimators that scikit-learn's libsvm solves share."""

import threading
import warnings
from abc import ABC, abstractmethod
from concurrent.futures import Future, wait
from typing import Any

import numpy as np
from sklearn import config_context
from sklearn.exceptions import ConvergenceWarning

from seqkern.errors import InputError
from seqkern.gram.definite import Definite
from seqkern.kernels.base import Items
from seqkern.methods.base import KernelMethod
from seqkern.methods.weights import Weights

STIFF = 1e3
"""The solver's steps grow with C times the items' variance in feature space. Above this, they get a limit."""

MOST_WORK, STEPS_AN_ITEM = 1e8, 100
"""A step reads a value for each item of a pair of classes. The limit is about a second, or more for many items."""

NEARLY_FREE = 3
"""C times the variance along a direction. From here on, the penalty on that direction's weight hardly matters."""


class SupportVectorMachine(KernelMethod, ABC):
    """Linear functions in feature space, whose coefficients lie on the support vectors.

    libsvm needs a definite matrix. Where a clearly indefinite one is repaired, new items are projected as the training
    items were. That projection is folded into `dual_coef_`, which then lies on the repair's landmarks, as `projected_`
    says. `repair_` is the negative share of the spectrum.
    """

    intercept_: Any

    @abstractmethod
    def check_params(self) -> None: ...

    @abstractmethod
    def _linear(self, values: np.ndarray) -> np.ndarray:
        """Return the functions without their intercepts, from kernel values with the support."""

    @abstractmethod
    def _solve(self, gram: Definite, y: np.ndarray, weights: Weights) -> Any:
        """Return scikit-learn's estimator, as `solve` fitted it."""

    def _fit_solver(self, matrix: np.ndarray, y: np.ndarray, weights: Weights) -> tuple[Any, Definite]:
        """On unscaled values the solver makes no headway. It then gets the large directions shrunk, but still free."""
        gram = Definite.of(matrix, self._surely_definite, weights=weights)
        if (solver := self._solve(gram, y, weights)).fit_status_:
            gram = Definite.of(matrix, self._surely_definite, NEARLY_FREE / _mean_cost(solver, weights), weights)
            solver = self._solve(gram, y, weights)
        if solver.fit_status_:
            raise InputError(
                f"The solver makes no headway, as the kernel's values are too large for C={solver.C:g}. Standardise "
                "the data, as with the kernel's standardize=True, or lower C."
            )
        return solver, gram

    def _keep_solution(self, items: Items, gram: Definite, support: np.ndarray) -> None:
        """Restate `dual_coef_` and `intercept_`, as solved on `gram`, for the kernel's own values."""
        self.repair_, self.projected_ = 0.0, gram.repair is not None
        if repair := gram.repair:
            self._spread_over_landmarks(repair.projection @ self._linear(repair.features[support].T))
            support, self.repair_ = repair.landmarks, repair.share
        if gram.means.any():
            self.intercept_ = self.intercept_ - self._linear(gram.means[None, support])[0]
        self._keep(items, support)

    def _spread_over_landmarks(self, coefficients: np.ndarray) -> None:
        self.dual_coef_ = coefficients.T


def solve(solver: Any, gram: Definite, y: np.ndarray, weights: Weights, classes: int = 2) -> Any:
    """Return the solver, fitted unless it reached its limit. It ignores Ctrl-C, so it gets a thread of its own."""
    if _mean_cost(solver, weights) * gram.variance > STIFF:
        steps = max(STEPS_AN_ITEM * len(y), MOST_WORK / len(y))
        solver.max_iter = int(steps / (classes - 1))  # for each pair of classes
    outcome: Future[Any] = Future()

    def work() -> None:
        try:
            with config_context(assume_finite=True):
                outcome.set_result(solver.fit(gram.matrix, y, weights))
        except Exception as error:
            outcome.set_exception(error)

    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        threading.Thread(target=work, daemon=True).start()
        while not outcome.done():
            wait([outcome], timeout=0.25)  # an endless wait would miss Ctrl-C on Windows
    return outcome.result()


def _mean_cost(solver: Any, weights: Weights) -> float:
    """An item's weight multiplies C."""
    return (solver.C or 0) * (1 if weights is None else weights.mean())
