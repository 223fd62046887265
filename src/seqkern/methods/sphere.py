"""The smallest sphere around the items in feature space."""

import warnings
from collections.abc import Callable
from typing import Any, Self

import numpy as np
from sklearn.base import OutlierMixin
from sklearn.exceptions import ConvergenceWarning

from seqkern.compute.optimisers import shift_weights
from seqkern.errors import InputError
from seqkern.gram.geometry import Centred, check_diagonal, is_definite, positive_part
from seqkern.kernels.base import Items, Kernel
from seqkern.methods.base import KernelMethod
from seqkern.parameters import check_number

TOLERANCE = 1e-7
"""The error allowed in squared distances, as a share of the largest from the first item."""

MOST_ROUNDS = 200
SAMPLE = 16
CACHED_VALUES = 2**15  # conditioning so few at a time keeps its temporaries in the processor's cache

Rows = Callable[[np.ndarray], np.ndarray]


class EnclosingSphere(OutlierMixin, KernelMethod):
    """The smallest sphere that holds all items, or with `nu` above 0, all but at most that share.

    The centre is sum_i a_i phi(x_i), where a maximises sum_i a_i K_ii - a' K a, with sum_i a_i = 1 and
    0 <= a_i <= 1 / (nu n). If K is indefinite, the centre is confined to the directions with positive eigenvalues,
    and `repair_` is the share of the spectrum's mass that the others hold.

    With "precomputed", `diagonal` gives the new items' values with themselves. It can be left out if that value was
    the same for all training items.
    """

    def __init__(self, kernel: Kernel | str, nu: float = 0.0) -> None:
        self.kernel = kernel
        self.nu = nu

    def check_params(self) -> None:
        check_number("nu", self.nu, zero=True, most=1)

    def fit(self, X: Any, y: Any = None) -> Self:
        self._fit(X)
        return self

    def fit_predict(self, X: Any, y: Any = None) -> np.ndarray:
        return np.where(self._fit(X) <= -self.offset_, 1, -1)

    def score_samples(self, X: Any, diagonal: Any = None) -> np.ndarray:
        """Return minus the squared distance from the centre."""
        products = self._map_rows(X, lambda values: values @ self.dual_coef_)
        if diagonal is not None:
            diagonal = check_diagonal("diagonal", diagonal, len(products))
        elif not self._precomputed:
            diagonal = self.kernel_.diag(X)
        elif np.isnan(diagonal := self.common_diagonal_):
            raise InputError("This kernel's diagonal varies. Give the items' values with themselves as diagonal=.")
        return 2 * products - diagonal - self.centre_square_

    def decision_function(self, X: Any, diagonal: Any = None) -> np.ndarray:
        """Return radius^2 - distance^2, which is negative outside."""
        return self.score_samples(X, diagonal) - self.offset_

    def predict(self, X: Any, diagonal: Any = None) -> np.ndarray:
        """Return 1 inside or on the sphere, and -1 outside."""
        return np.where(self.decision_function(X, diagonal) >= 0, 1, -1)

    def _fit(self, X: Any) -> np.ndarray:
        """Fit, and return the training items' squared distances."""
        self.check_params()
        items = self._check_items(X, reset=True)
        cap = 1 / max(self.nu * len(items), 0.5)  # above 1, a cap binds no weight
        solve = self._solve_by_rows if self._surely_definite else self._solve_whole
        diagonal, weights, centre, products = solve(items, cap)
        support, scale = np.flatnonzero(centre), np.abs(diagonal).max()
        self.dual_coef_, self.centre_square_ = centre[support], float(centre @ products)
        self.common_diagonal_ = diagonal.mean() if np.ptp(diagonal) <= 1e-13 * scale else np.nan
        self._keep(items, support)
        squares = diagonal - 2 * products + self.centre_square_
        # Only items at the cap can lie outside. The margin keeps rounding from putting the others there too.
        square = squares[weights < cap].max(initial=max(squares.min(), 0))
        self.radius_ = float(np.sqrt(square * (1 + 1e-9) + 1e-13 * scale))
        self.offset_ = -(self.radius_**2)
        return squares

    def _solve_by_rows(self, items: Items, cap: float) -> tuple[np.ndarray, ...]:
        """Compute the kernel only for the items that come near the surface or lie beyond it."""
        kernel = self.kernel_.fit(items)
        raw = kernel.raw_diag(items)
        diagonal = kernel.condition(raw, raw, raw)
        if not np.array_equal(kernel.on_diagonal(diagonal.copy()), diagonal):  # rows would lack that adjustment
            return self._solve_whole(items, cap)

        def rows(indices: np.ndarray) -> np.ndarray:
            values = kernel.raw(self._select(items, indices), items)
            step = max(1, CACHED_VALUES // len(raw))
            for start in range(0, len(values), step):
                part = slice(start, start + step)
                values[part] = kernel.condition_cross(values[part], raw[indices[part]], raw)
            return values

        weights, products = _enclose(rows, diagonal, cap)
        self.repair_ = 0.0
        return diagonal, weights, weights, products

    def _solve_whole(self, items: Items, cap: float) -> tuple[np.ndarray, ...]:
        gram = self._fit_symmetric(items)
        centred, diagonal = Centred.of(gram), gram.diagonal()
        if is_definite(centred.matrix, centred.noise):
            centre = weights = _enclose(lambda indices: gram[indices], diagonal, cap)[0]
            self.repair_ = 0.0
        else:
            values, vectors, self.repair_ = positive_part(centred.matrix, centred.noise)
            weights = _enclose(lambda indices: vectors[indices] * values @ vectors.T, centred.matrix.diagonal(), cap)[0]
            offset = vectors @ (weights @ vectors)  # from the items' mean
            centre = offset - offset.mean() + 1 / len(gram)
        products = gram @ centre
        if not self._precomputed:  # as in prediction, which can't know that two items are the same one
            raw = self.kernel_.raw_diag(items)
            products -= centre * (diagonal - self.kernel_.condition(raw, raw, raw))
        return diagonal, weights, centre, products


def _enclose(rows: Rows, diagonal: np.ndarray, cap: float) -> tuple[np.ndarray, np.ndarray]:
    """Return the dual weights a, and K a.

    Solve for a working set, which starts with the items furthest from a sample's mean, then add the items that
    lie outside its sphere, until there are none.
    """
    n = len(diagonal)
    sample = rows(np.arange(0, n, -(-n // SAMPLE)))
    spread = np.abs(diagonal + diagonal[0] - 2 * sample[0]).max()
    tolerance = TOLERANCE * spread + 1e-14 * np.abs(diagonal).max() + np.finfo(float).tiny
    full = int(1 / cap + 1e-9)
    working = np.argsort(2 * sample.mean(axis=0) - diagonal, kind="stable")[: full + SAMPLE]
    weights, blocks = np.zeros(n), [rows(working)]
    weights[working[:full]] = cap
    weights[working[full : full + 1]] = max(1 - full * cap, 0)
    products, gram = weights[working] @ blocks[0], blocks[0].take(working, axis=1)
    for _ in range(MOST_ROUNDS):
        own = weights[working]
        shift_weights(gram, (diagonal - 2 * products)[working], own, cap, tolerance)
        weights[working] = own
        parts = np.split(own, np.cumsum([len(block) for block in blocks])[:-1])
        products = np.sum([part @ block for part, block in zip(parts, blocks, strict=True)], axis=0)
        reach = diagonal - 2 * products
        outside = np.flatnonzero((weights < cap) & (reach > reach[weights > 0].min() + 2 * tolerance))
        if not outside.size:
            break
        if (new := outside[~np.isin(outside, working, kind="table")]).size:
            new = new[np.argsort(-reach[new], kind="stable")[: max(SAMPLE, len(working) // 8)]]
            working = np.concatenate([working, new])
            blocks.append(rows(new))
            added = blocks[-1].take(working, axis=1)
            gram = np.vstack([np.hstack([gram, added[:, : len(gram)].T]), added])
    else:
        warnings.warn("The sphere holds the items, but may not be the smallest.", ConvergenceWarning, stacklevel=5)
    return weights, products
