"""Regularised canonical correlation analysis of two views or more."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from scipy.linalg import eigvalsh, lapack, solve_triangular
from scipy.sparse.linalg import LinearOperator
from sklearn.utils import check_random_state
from sklearn.utils.validation import check_is_fitted

from seqkern.errors import InputError
from seqkern.gram.geometry import Centred, positive_part
from seqkern.kernels.base import Items, Kernel
from seqkern.methods.base import KernelExpansion, KernelMethod
from seqkern.methods.solvers import leading_signs, solve_cca
from seqkern.parameters import check_integer, check_number

LEAST_REG = 1e-10
VIEW_STATE = (
    "kernel_",
    "profile_",
    "n_features_in_",
    "support_",
    "support_items_",
    "support_diagonal_",
    "dual_coef_",
    "intercept_",
)


class Correlating:
    """What CCA offers on either route. A subclass fits, and sets `intercept_` with an entry for each view."""

    n_components: int
    reg: float
    intercept_: list[np.ndarray]

    def check_params(self) -> None:
        check_integer("n_components", self.n_components)
        _check_reg(self.reg)

    def transform(self, views: Sequence[Any]) -> list[np.ndarray]:
        """Return each view's coordinates. The cosine between two views' rows says how well the items match."""
        check_is_fitted(self, "intercept_")
        if len(views) != len(self.intercept_):
            raise InputError(f"There are {len(views)} views, not {len(self.intercept_)}. For one, use transform_view.")
        return [self.transform_view(X, index) for index, X in enumerate(views)]

    def transform_view(self, X: Any, view: int) -> np.ndarray:
        """Return the coordinates of items in the view with this index."""
        check_is_fitted(self, "intercept_")
        check_integer("view", view, least=0, most=len(self.intercept_) - 1)
        return self._project(X, view)

    def _project(self, X: Any, view: int) -> np.ndarray:
        raise NotImplementedError

    def fit(self, views: Sequence[Any], y: Any = None) -> Self:
        raise NotImplementedError

    def fit_transform(self, views: Sequence[Any], y: Any = None) -> list[np.ndarray]:
        return self.fit(views).transform(views)

    def correlations(self, views: Sequence[Any]) -> np.ndarray:
        """Return each component's Pearson correlation on these items, averaged over the pairs of views."""
        points = self.transform(views)
        check_paired(points)
        return _mean_correlations(points)

    def score(self, views: Sequence[Any], y: Any = None) -> float:
        return float(self.correlations(views).mean())


class KernelCCA(Correlating, KernelMethod):
    """Directions w_a, one in each view's feature space, along which the views of an item agree.

    They maximise the sum over a != b of w_a' C_ab w_b, for a fixed sum of w_a' (C_aa + reg v_a I) w_a. C is the
    covariance, and v_a the trace of C_aa. `kernel` is one for all views, or a list with one for each. A view is a
    set of items, or its kernel values where the kernel is "precomputed". Fitted state is listed view by view.
    """

    dual_coef_: list[np.ndarray]

    def __init__(self, kernel: Any, n_components: int = 2, reg: float = 0.01) -> None:
        self.kernel = kernel
        self.n_components = n_components
        self.reg = reg

    def fit(self, views: Sequence[Any], y: Any = None) -> Self:
        self.check_params()
        parts, items = _check_views(self.kernel, views)
        grams = (part._fit_centred(own) for part, own in zip(parts, items, strict=True))
        factors = [_Factor.of(gram, index) for index, gram in enumerate(grams)]
        features, count = [factor.features for factor in factors], len(items[0])
        within = [F.T @ F / count for F in features]
        ridges = [self.reg * np.trace(C) for C in within]
        self.regularised_correlations_, weights = solve_cca(within, _between(features), ridges, self.n_components)
        points = [F @ w for F, w in zip(features, weights, strict=True)]
        signs = leading_signs(points[0])
        for part, own, factor, w in zip(parts, items, factors, weights, strict=True):
            part._keep_expansion(own, factor.gram, factor.dual(signs * w))
        for name in VIEW_STATE:
            setattr(self, name, [getattr(part, name, None) for part in parts])
        self.repair_ = np.array([factor.repair for factor in factors])
        self.correlations_ = _mean_correlations(points)
        return self

    def _project(self, X: Any, view: int) -> np.ndarray:
        part = _parts(self.kernel, len(self.dual_coef_))[view]
        part.__dict__.update({name: value for name in VIEW_STATE if (value := getattr(self, name)[view]) is not None})
        return part._evaluate(X)


def regularisation_curve(
    grams: Sequence[Any], regs: Any, *, n_components: int, shuffles: int = 2, random_state: Any = 0
) -> tuple[np.ndarray, np.ndarray]:
    """Return `KernelCCA`'s regularised correlations, a row for each of `regs`, to about five decimals.

    The first array is for the items as they are paired, and the second the mean over random re-pairings.
    """
    check_integer("n_components", n_components)
    check_integer("shuffles", shuffles)
    for reg in regs:
        _check_reg(reg)
    spectra, bases = [], []
    for index, (part, matrix) in enumerate(zip(*_check_views("precomputed", grams), strict=True)):
        gram = part._fit_centred(matrix)
        values, vectors, _ = positive_part(gram.matrix, gram.noise)
        check_varies(len(values), index)
        spectra.append(values / values.sum())
        bases.append(vectors.astype(np.float32))  # single precision halves the time of each eigenproblem
    variances, owners = np.concatenate(spectra), np.repeat(range(len(bases)), [len(values) for values in spectra])
    rng, curves = check_random_state(random_state), np.zeros((1 + shuffles, len(regs), n_components))
    for trial, curve in enumerate(curves):
        basis = np.hstack([rng.permutation(U) for U in bases] if trial else bases)
        cosines = basis.T @ basis * (owners[:, None] != owners)
        for reg, row in zip(regs, curve, strict=True):
            shrink = np.sqrt(variances / (variances + reg), dtype=np.float32)  # whitening is diagonal in these bases
            whitened = cosines * shrink * shrink[:, None]
            values = eigvalsh(whitened.T, overwrite_a=True, check_finite=False, driver="ev")[::-1][:n_components]
            row[: len(values)] = (values / (len(bases) - 1)).clip(0, 1)
    return curves[0], curves[1:].mean(axis=0)


class _View(KernelExpansion):
    """One view's kernel and expansion, while it is fitted or evaluated."""

    def __init__(self, kernel: Kernel | str) -> None:
        self.kernel = kernel

    def fit(self) -> None:
        """scikit-learn asks whether an object is fitted only if it has this method."""


@dataclass(frozen=True)
class _Factor:
    """Coordinates of the centred training items, with features features' = the repaired matrix.

    The rows at `pivots` form a lower triangle. Without pivots, the columns are orthogonal.
    """

    gram: Centred
    features: np.ndarray
    pivots: np.ndarray | None
    repair: float

    @classmethod
    def of(cls, gram: Centred, view: int) -> Self:
        """Use the pivoted Cholesky factor, which is quick and stops at the rank, if it leaves nothing over."""
        triangle, order, rank, _ = lapack.dpstrf(gram.matrix.T, tol=gram.noise, lower=True)
        rank = rank if gram.matrix.diagonal().max() > gram.noise else 0
        features, order = np.empty((len(order), rank)), order - 1
        features[order] = np.tril(triangle[:, :rank])
        probe = np.random.default_rng(0).normal(size=len(order))
        if np.abs(gram.matrix @ probe - features @ (probe @ features)).max() <= np.sqrt(len(order)) * gram.noise:
            factor = cls(gram, features, order[:rank], 0.0)
        else:
            values, vectors, share = positive_part(gram.matrix, gram.noise)
            factor = cls(gram, vectors * np.sqrt(values), None, share)
        check_varies(factor.features.shape[1], view)
        return factor

    def dual(self, weights: np.ndarray) -> np.ndarray:
        """Return coefficients of the items that add up to these directions."""
        if self.pivots is None:
            return self.features @ (weights / np.square(self.features).sum(axis=0)[:, None])
        coefficients = np.zeros((len(self.features), weights.shape[1]))
        coefficients[self.pivots] = solve_triangular(self.features[self.pivots], weights, "T", lower=True)
        return coefficients


def _between(features: list[np.ndarray]) -> LinearOperator:
    """The covariance between different views, as a product that never forms it."""
    *edges, size = np.cumsum([F.shape[1] for F in features])

    def multiply(weights: np.ndarray) -> np.ndarray:
        points = [F @ w for F, w in zip(features, np.split(weights, edges), strict=True)]
        total = sum(points)
        return np.concatenate([F.T @ (total - own) / len(F) for F, own in zip(features, points, strict=True)])

    return LinearOperator((size, size), multiply, matmat=multiply, dtype=float)


def _mean_correlations(points: list[np.ndarray]) -> np.ndarray:
    units = []
    for own in points:
        centred = own - own.mean(axis=0)
        lengths = np.linalg.norm(centred, axis=0)
        units.append(centred / np.where(lengths > 1e-12 * np.abs(own).max(axis=0), lengths, np.inf))
    return np.mean([(a * b).sum(axis=0) for a, b in itertools.combinations(units, 2)], axis=0)


def _parts(kernel: Any, count: int) -> list[_View]:
    kernels = kernel if isinstance(kernel, list | tuple) else [kernel] * count
    if len(kernels) != count:
        raise InputError(f"There are {len(kernels)} kernels for {count} views. Give one kernel, or one for each view.")
    return [_View(own) for own in kernels]


def _check_views(kernel: Any, views: Sequence[Any]) -> tuple[list[_View], list[Items]]:
    if not isinstance(views, list | tuple) or len(views) < 2:
        raise InputError("CCA takes a list of two views or more, each with the same items in the same order.")
    parts = _parts(kernel, len(views))
    items = [part._check_items(X, reset=True) for part, X in zip(parts, views, strict=True)]
    check_paired(items)
    return parts, items


def check_paired(views: list[Items]) -> None:
    counts = [len(view) for view in views]
    if len(set(counts)) > 1 or counts[0] < 2:
        raise InputError(f"The views have {counts} items. Each needs the same items, two or more, in the same order.")


def check_varies(rank: int, view: int) -> None:
    if not rank:
        raise InputError(f"The kernel finds all items of view {view} alike. Leave it out, or use another kernel.")


def _check_reg(reg: Any) -> None:
    check_number("reg", reg, zero=True)
    if reg < LEAST_REG:
        raise InputError(
            f"reg must be at least {LEAST_REG:g}, not {reg!r}. Without regularisation, a rich kernel correlates any "
            "two views perfectly. Try 1e-4 to 10."
        )
