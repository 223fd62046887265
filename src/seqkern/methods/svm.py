"""The support vector machine."""

from typing import Any, Self

import numpy as np
from sklearn.base import ClassifierMixin
from sklearn.svm import SVC

from seqkern.kernels.base import Kernel
from seqkern.methods.base import KernelMethod
from seqkern.methods.labels import check_labels
from seqkern.parameters import check_choice, check_number


class KernelSVC(ClassifierMixin, KernelMethod):
    """The soft-margin SVM, one against one for more than two classes.

    scikit-learn's `SVC` solves it, on the matrix as it is, definite or not. Prediction computes the kernel
    against the support vectors only.
    """

    def __init__(self, kernel: Kernel | str, C: float = 10.0, *, class_weight: Any = None) -> None:
        self.kernel = kernel
        self.C = C
        self.class_weight = class_weight

    def check_params(self) -> None:
        check_number("C", self.C)
        if not isinstance(self.class_weight, dict):
            check_choice("class_weight, unless it is a dict,", self.class_weight, (None, "balanced"))

    def fit(self, X: Any, y: Any) -> Self:
        self.check_params()
        items = self._check_items(X, reset=True)
        y = check_labels(y, len(items))
        gram = self._fit_gram(items, y.astype(int) if y.dtype.kind == "f" else y)
        solver = SVC(kernel="precomputed", C=self.C, class_weight=self.class_weight).fit(gram, y)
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
