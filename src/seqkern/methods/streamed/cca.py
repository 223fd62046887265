"""Canonical correlation analysis of two views or more, from the moments of their features side by side."""

from collections.abc import Sequence
from itertools import combinations, pairwise
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator

from seqkern.errors import InputError
from seqkern.methods.cca import Correlating, check_paired, check_varies
from seqkern.methods.moments import Moments
from seqkern.methods.solvers import leading_signs, solve_cca
from seqkern.methods.streamed.base import Source, accumulate, check_moments, variance_noise


class StreamCCA(Correlating, BaseEstimator):
    """`KernelCCA` on feature maps, with the same `reg`. `feature_maps` is one for all views, or one for each.

    Each view fits its own copy of a map. Fitted state is listed view by view.
    """

    def __init__(self, feature_maps: Any, n_components: int = 2, reg: float = 0.01) -> None:
        self.feature_maps = feature_maps
        self.n_components = n_components
        self.reg = reg

    def fit(self, views: Sequence[Any], y: Any = None) -> Self:
        self.check_params()
        if not isinstance(views, list | tuple):
            raise InputError("CCA takes a list of two views or more, each with the same items in the same order.")
        sources = [Source.fit(*pair) for pair in zip(_listed(self.feature_maps, len(views)), views, strict=True)]
        check_paired([source.items for source in sources])
        maps, widths = [source.map for source in sources], [source.columns for source in sources]
        return self.fit_moments(maps, accumulate(sources), widths)

    def fit_moments(self, fitted_maps: Any, moments: Moments, widths: Sequence[int] | None = None) -> Self:
        """`widths` gives each view's number of columns, where a map is "precomputed"."""
        self.check_params()
        if widths is None and not (isinstance(fitted_maps, list | tuple) and "precomputed" not in fitted_maps):
            raise InputError("Give a list with each view's fitted map, or each view's number of columns as widths.")
        maps = _listed(fitted_maps, len(fitted_maps if widths is None else widths))
        check_moments(maps, moments)
        widths = [own.columns_ for own in maps] if widths is None else widths
        if min(widths) < 1 or sum(widths) != moments.columns:
            raise InputError(f"widths must be above 0 and add up to {moments.columns} columns, not {widths}.")
        blocks = [slice(*ends) for ends in pairwise(np.cumsum([0, *widths]))]
        between, within, ridges = moments.covariance, [], []
        for view, block in enumerate(blocks):
            within.append(between[block, block].copy())
            between[block, block] = 0
            variance, noise = within[-1].trace(), variance_noise(moments, block)
            check_varies(variance > noise, view)
            ridges.append(max(self.reg * variance, noise))
        self.regularised_correlations_, weights = solve_cca(within, between, ridges, self.n_components)
        self.feature_maps_, self.coef_ = maps, [w * leading_signs(weights[0]) for w in weights]
        self.intercept_ = [-moments.mean[block] @ w for block, w in zip(blocks, self.coef_, strict=True)]
        variances = [(w * (C @ w)).sum(axis=0) for C, w in zip(within, weights, strict=True)]
        units = [w / np.sqrt(np.where(v > 0, v, np.inf)) for w, v in zip(weights, variances, strict=True)]
        pairs = combinations(zip(blocks, units, strict=True), 2)
        self.correlations_ = np.mean([(u * (between[a, b] @ v)).sum(axis=0) for (a, u), (b, v) in pairs], axis=0)
        return self

    @property
    def n_features_in_(self) -> list[int | None]:
        """Each view's number of columns, or None for strings and series."""
        views = zip(self.feature_maps_, self.coef_, strict=True)
        return [len(coef) if isinstance(own, str) else getattr(own, "n_features_in_", None) for own, coef in views]

    def _project(self, X: Any, view: int) -> np.ndarray:
        coef, intercept = self.coef_[view], self.intercept_[view]
        return Source.of(self.feature_maps_[view], X, len(coef)).apply(lambda F: F @ coef + intercept)


def _listed(maps: Any, count: int) -> list[Any]:
    listed = list(maps) if isinstance(maps, list | tuple) else [maps] * count
    if count < 2 or len(listed) != count:
        raise InputError(
            f"There are {len(listed)} maps for {count} views. Give two views or more, and one map or one for each."
        )
    return listed
