"""Principal components."""

from typing import Any, Self

import numpy as np
from sklearn.base import ClassNamePrefixFeaturesOutMixin, TransformerMixin

from seqkern.gram.geometry import is_definite, negative_share
from seqkern.kernels.base import Kernel
from seqkern.methods.base import KernelExpansion
from seqkern.methods.solvers import solve_pca
from seqkern.parameters import check_integer


class KernelPCA(ClassNamePrefixFeaturesOutMixin, TransformerMixin, KernelExpansion):
    """The directions of largest variance in feature space.

    The training item furthest along a component lies on its positive side. Components beyond the rank are zero.
    Negative eigenvalues count as zero, and `repair_` is their share of the spectrum's mass.
    """

    def __init__(self, kernel: Kernel | str, n_components: int = 2) -> None:
        self.kernel = kernel
        self.n_components = n_components

    def check_params(self) -> None:
        check_integer("n_components", self.n_components)

    def fit(self, X: Any, y: Any = None) -> Self:
        self._fit(X, y)
        return self

    def fit_transform(self, X: Any, y: Any = None) -> np.ndarray:
        return self._fit(X, y)

    def transform(self, X: Any) -> np.ndarray:
        return self._evaluate(X)

    def _fit(self, X: Any, y: Any) -> np.ndarray:
        self.check_params()
        items = self._check_items(X, reset=True)
        gram = self._fit_centred(items, y)
        total, self.repair_ = len(items) * gram.variance, 0.0
        if not (self._surely_definite or is_definite(gram.matrix, gram.noise)):
            spectrum = np.linalg.eigvalsh(gram.matrix)
            total, self.repair_ = max(spectrum.clip(0).sum(), gram.noise), negative_share(spectrum, gram.noise)
        values, vectors = solve_pca(gram.matrix, self.n_components, gram.noise)  # it shares the scatter's eigenvalues
        self.explained_variance_ = values / max(len(items) - 1, 1)
        self.explained_variance_ratio_ = values / total
        self._keep_expansion(items, gram, vectors / np.sqrt(values.clip(gram.noise)))
        return vectors * np.sqrt(values)

    @property
    def _n_features_out(self) -> int:
        return len(self.explained_variance_)
