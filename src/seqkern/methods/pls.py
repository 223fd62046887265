"""Partial least squares."""

from typing import Any, Self

import numpy as np
from sklearn.base import ClassNamePrefixFeaturesOutMixin, MultiOutputMixin, RegressorMixin, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from seqkern.gram.geometry import Centred
from seqkern.kernels.base import Kernel
from seqkern.methods.base import KernelExpansion
from seqkern.methods.targets import check_targets
from seqkern.parameters import check_integer

EXPLAINED = 1e-10
"""The targets count as fitted once their residual is this share of their length."""


class KernelPLS(ClassNamePrefixFeaturesOutMixin, TransformerMixin, MultiOutputMixin, RegressorMixin, KernelExpansion):
    """Least squares on the directions in feature space that covary most with the targets, found one after another.

    Components past `n_components_`, where the kernel or the targets have nothing left to explain, are zero.
    """

    def __init__(self, kernel: Kernel | str, n_components: int = 5) -> None:
        self.kernel = kernel
        self.n_components = n_components

    def check_params(self) -> None:
        check_integer("n_components", self.n_components)

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        self.check_params()
        items = self._check_items(X, reset=True)
        items, y, weights, kept = self._weigh(items, check_targets(y, len(items)), sample_weight)
        gram, mean = self._fit_centred(items, y, weights), np.average(y, axis=0, weights=weights)
        targets = gram.scaled(y - mean)
        duals, scores, lengths = solve_pls(gram, targets.reshape(len(y), -1), self.n_components)
        self.n_components_ = len(lengths)
        self.rotations_, self.offsets_ = self._expansion(gram, duals.T * lengths)
        self._keep_expansion(items, gram, duals.T @ (scores @ targets))
        self.intercept_ += mean
        self.support_ = kept[self.support_]
        return self

    def predict(self, X: Any) -> np.ndarray:
        return self._evaluate(X)

    def transform(self, X: Any) -> np.ndarray:
        """Return the items' scores, which are uncorrelated on the training items."""
        scores = self._map_rows(X, lambda values: values @ self.rotations_ + self.offsets_)
        return np.pad(scores, [(0, 0), (0, self.n_components - self.n_components_)])

    @property
    def _n_features_out(self) -> int:
        check_is_fitted(self, "support_")
        return self.n_components


def solve_pls(gram: Centred, targets: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return, a row a component, coefficients a and orthonormal scores K a, and the scores' lengths for unit weights.

    This is Shawe-Taylor and Cristianini's dual algorithm, but K is never deflated. Their deflated matrix is P K P,
    where P projects away the earlier scores, and it only meets residuals, which P leaves alone.
    """
    count = min(count, len(targets))
    (duals, scores), lengths = np.zeros((2, count, len(targets))), np.zeros(count)
    residual = targets / (np.abs(targets).max() or 1)
    least, found = EXPLAINED * np.linalg.norm(residual), 0
    while found < count and np.linalg.norm(residual) > least:
        images = gram.matrix @ residual
        values, vectors = np.linalg.eigh(residual.T @ images)
        top = np.abs(values).argmax()  # an indefinite kernel's can be negative
        if abs(values[top]) <= gram.noise * np.square(residual).sum():
            break
        mix = vectors[:, top] / np.sqrt(abs(values[top]))
        mix *= np.sign(mix[np.abs(mix).argmax()])
        dual, score = residual @ mix, images @ mix
        for _ in range(2):  # the second pass removes the rounding errors of the first
            shares = scores[:found] @ score
            dual, score = dual - shares @ duals[:found], score - shares @ scores[:found]
        lengths[found] = np.linalg.norm(score)
        duals[found], scores[found] = dual / lengths[found], score / lengths[found]
        residual -= np.outer(scores[found], scores[found] @ residual)
        found += 1
    return duals[:found], scores[:found], lengths[:found]
