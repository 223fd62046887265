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

STIFF = 1e3
"""The solver's steps grow with C times the items' variance in feature space. Above this, they get a limit."""

MOST_STEPS = 2_000_000


class SupportVectorMachine(KernelMethod, ABC):
    """Linear functions in feature space, whose coefficients lie on the support vectors.

    libsvm needs a definite matrix. Where a clearly indefinite one is repaired, new items are projected as the training
    items were. That projection is folded into `dual_coef_`, which then lies on the repair's landmarks, and `repair_` is
    the negative share of the spectrum.
    """

    intercept_: Any

    @abstractmethod
    def check_params(self) -> None: ...

    @abstractmethod
    def _linear(self, values: np.ndarray) -> np.ndarray:
        """Return the functions without their intercepts, from kernel values with the support."""

    def _fit_definite(self, items: Items, y: np.ndarray) -> Definite:
        return Definite.of(self._fit_symmetric(items, y), self._surely_definite)

    def _keep_solution(self, items: Items, gram: Definite, support: np.ndarray) -> None:
        """Restate `dual_coef_` and `intercept_`, as solved on `gram`, for the kernel's own values."""
        self.repair_ = 0.0
        if repair := gram.repair:
            self._spread_over_landmarks(repair.projection @ self._linear(repair.features[support].T))
            support, self.repair_ = repair.landmarks, repair.share
        if gram.means.any():
            self.intercept_ = self.intercept_ - self._linear(gram.means[None, support])[0]
        self._keep(items, support)

    def _spread_over_landmarks(self, coefficients: np.ndarray) -> None:
        self.dual_coef_ = coefficients.T


def solve(solver: Any, gram: Definite, y: np.ndarray, classes: int = 2) -> Any:
    """Return the fitted solver. It works in a thread of its own, since it doesn't listen for Ctrl-C."""
    if (solver.C or 0) * gram.variance > STIFF:
        solver.max_iter = MOST_STEPS // (classes - 1)  # for each pair of classes
    outcome: Future[Any] = Future()

    def work() -> None:
        try:
            with config_context(assume_finite=True):
                outcome.set_result(solver.fit(gram.matrix, y))
        except Exception as error:
            outcome.set_exception(error)

    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        threading.Thread(target=work, daemon=True).start()
        while not outcome.done():
            wait([outcome], timeout=0.25)  # an endless wait would miss Ctrl-C on Windows
    if outcome.result().fit_status_:
        raise InputError(
            f"The solver makes no headway: the kernel's values vary by about {gram.variance:.2g}, and C={solver.C:g} "
            f"is too large for that. Standardise the data, as with the kernel's standardize=True, or lower C to "
            f"{10 / gram.variance:.1g}."
        )
    return solver
