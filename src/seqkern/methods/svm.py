"""The support vector machines for classes."""

import warnings
from typing import Any, Self

import numpy as np
from sklearn.base import ClassifierMixin
from sklearn.svm import SVC, NuSVC

from seqkern.errors import InputError
from seqkern.kernels.base import Kernel
from seqkern.methods.base import KernelMethod
from seqkern.methods.labels import check_labels
from seqkern.parameters import check_choice, check_number

NU_LEVELS = {"low": 0.1, "medium": 0.3, "high": 0.6}
"""Values of nu that any classes allow, as shares of the largest that they do."""


class SupportVectorClassifier(ClassifierMixin, KernelMethod):
    """An SVM, one against one for more than two classes.

    scikit-learn solves it, on the matrix as it is, definite or not. Prediction computes the kernel against the support
    vectors only.
    """

    def check_params(self) -> None:
        raise NotImplementedError

    def _solve(self, gram: np.ndarray, y: np.ndarray) -> SVC | NuSVC:
        raise NotImplementedError

    def fit(self, X: Any, y: Any) -> Self:
        self.check_params()
        items = self._check_items(X, reset=True)
        y = check_labels(y, len(items))
        gram = self._fit_gram(items, y.astype(int) if y.dtype.kind == "f" else y)
        solver = self._solve(gram, y)
        self.classes_ = solver.classes_
        self.n_support_ = solver.n_support_
        self.dual_coef_ = solver.dual_coef_
        self.intercept_ = solver.intercept_
        self._keep(items, solver.support_)
        return self

    def decision_function(self, X: Any) -> np.ndarray:
        """Return the signed margin for two classes. For more, each class's votes plus a tie-break in (-1/3, 1/3)."""
        return self._map_rows(X, self._scores)

    def predict(self, X: Any) -> np.ndarray:
        scores = self.decision_function(X)
        return self.classes_[(scores > 0).astype(int) if scores.ndim == 1 else scores.argmax(axis=1)]

    def _scores(self, values: np.ndarray) -> np.ndarray:
        count = len(self.classes_)
        if count == 2:
            return values @ self.dual_coef_[0] + self.intercept_[0]
        # The support vectors lie class by class. Each has a coefficient for every other class, in order.
        edges = np.concatenate([[0], np.cumsum(self.n_support_)])
        intercepts = np.zeros((count, count))
        intercepts[np.triu_indices(count, 1)] = self.intercept_
        votes, margins = np.zeros((2, len(values), count))
        for i in range(count - 1):
            own, later = slice(edges[i], edges[i + 1]), slice(edges[i + 1], None)
            rivals = np.add.reduceat(values[:, later] * self.dual_coef_[i, later], edges[i + 1 : -1] - edges[i + 1], 1)
            duels = values[:, own] @ self.dual_coef_[i:, own].T + rivals + intercepts[i, i + 1 :]
            votes[:, i] += (duels > 0).sum(axis=1)
            votes[:, i + 1 :] += duels <= 0
            margins[:, i] += duels.sum(axis=1)
            margins[:, i + 1 :] -= duels
        return votes + margins / (3 * (np.abs(margins) + 1))


class KernelSVC(SupportVectorClassifier):
    """The soft-margin SVM, in which `C` weighs the sum of the margin errors."""

    def __init__(self, kernel: Kernel | str, C: float = 10.0, *, class_weight: Any = None) -> None:
        self.kernel = kernel
        self.C = C
        self.class_weight = class_weight

    def check_params(self) -> None:
        check_number("C", self.C)
        if not isinstance(self.class_weight, dict):
            check_choice("class_weight, unless it is a dict,", self.class_weight, (None, "balanced"))

    def _solve(self, gram: np.ndarray, y: np.ndarray) -> SVC:
        return SVC(kernel="precomputed", C=self.C, class_weight=self.class_weight).fit(gram, y)


class KernelNuSVC(SupportVectorClassifier):
    """The SVM in which at most a share `nu` of the items are margin errors, and at least that share support vectors.

    The classes' sizes bound nu from above, and a level names a share of that bound. Their overlap bounds it from below:
    a nu that leaves no margin is raised, and if that doesn't help, the soft-margin SVM stands in. `nu_` is the value
    that was used, or None.
    """

    def __init__(self, kernel: Kernel | str, nu: float | str = "medium") -> None:
        self.kernel = kernel
        self.nu = nu

    def check_params(self) -> None:
        if isinstance(self.nu, str):
            check_choice("nu, unless it is a number,", self.nu, NU_LEVELS)
        else:
            check_number("nu", self.nu, most=1)

    def _solve(self, gram: np.ndarray, y: np.ndarray) -> SVC | NuSVC:
        classes, sizes = np.unique(y, return_counts=True)
        bound = 2 * sizes.min() / (sizes.min() + sizes.max())
        nu = NU_LEVELS[self.nu] * bound if isinstance(self.nu, str) else self.nu
        if nu >= bound:
            raise InputError(
                f"nu={nu:g} is infeasible: the class {classes[sizes.argmin()]} has {sizes.min()} training items and "
                f"the largest {sizes.max()}, so nu must be below {bound:.3g}. Lower it, or give 'medium'."
            )
        spread = _spread(gram)
        for step in range(4):
            self.nu_: float | None = nu + (bound - nu) * (1 - 0.5**step)
            if solver := _with_margin(gram, y, self.nu_, 1e-3 * spread):
                break
        else:
            self.nu_, solver = None, SVC(kernel="precomputed", C=1 / spread).fit(gram, y)
        if self.nu_ != nu and not isinstance(self.nu, str):
            used = f"nu={self.nu_:.3g}" if self.nu_ else "the soft-margin SVM"
            warnings.warn(f"The classes overlap too much for a margin at nu={nu:g}, so {used} was used.", stacklevel=3)
        return solver


def _spread(gram: np.ndarray) -> float:
    """Estimate the items' mean squared distance from their mean, but no finer than libsvm's single precision shows."""
    step = -(-len(gram) // 64)
    sample = gram[::step, ::step]
    return float(max(sample.diagonal().mean() - sample.mean(), 1e-3 * np.abs(sample).max())) or 1.0


def _with_margin(gram: np.ndarray, y: np.ndarray, nu: float, tolerance: float) -> NuSVC | None:
    """Return the fitted nu-SVM, unless two classes have a margin that is lost in the tolerance, or negative.

    libsvm divides coefficients of at most 1 by the margin, so those are then huge, infinite or of the wrong sign.
    """
    try:
        solver = NuSVC(kernel="precomputed", nu=nu, tol=tolerance).fit(gram, y)
    except ValueError:  # they are infinite
        return None
    count = len(solver.classes_)
    against_later = np.arange(count - 1)[:, None] >= np.repeat(np.arange(count), solver.n_support_)
    sizes = solver.dual_coef_[against_later] * (-1 if count == 2 else 1)
    return solver if sizes.min() >= 0 and 3 * tolerance * sizes.max() < 1 else None
