"""The smallest sphere around the items in feature space."""

import warnings
from collections.abc import Callable
from typing import Any, Self

import numpy as np
from sklearn.base import OutlierMixin
from sklearn.exceptions import ConvergenceWarning

from seqkern.compute.optimisers import admit, settle
from seqkern.errors import InputError
from seqkern.gram.geometry import Centred, check_diagonal, is_definite, positive_part
from seqkern.kernels.base import Items, Kernel
from seqkern.methods.base import KernelMethod
from seqkern.parameters import check_number

TOLERANCE = 1e-7
"""The error allowed in squared distances, as a share of the largest from the first item."""

MOST_ROUNDS = 200
SAMPLE = 16
ROUGH = 0.1  # the error allowed in a round, as a share of how far outside the furthest new member lies
CACHED_VALUES = 2**15  # conditioning so few at a time keeps its temporaries in the processor's cache

type Rows = Callable[[np.ndarray, np.ndarray], object]
"""Writes the rows of the kernel matrix that have these indices into the second array."""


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
        self._fit(X, y)
        return self

    def fit_predict(self, X: Any, y: Any = None) -> np.ndarray:
        return np.where(self._fit(X, y) <= -self.offset_, 1, -1)

    def score_samples(self, X: Any, diagonal: Any = None) -> np.ndarray:
        """Return minus the squared distance from the centre."""
        products = self._map_rows(X, lambda values: values @ self.dual_coef_)
        if diagonal is not None:
            diagonal = check_diagonal("diagonal", diagonal, len(products))
        elif not self._precomputed:
            diagonal = self.kernel_.diag(self.profile_.conform(X))
        elif np.isnan(diagonal := self.common_diagonal_):
            raise InputError("This kernel's diagonal varies. Give the items' values with themselves as diagonal=.")
        return 2 * products - diagonal - self.centre_square_

    def decision_function(self, X: Any, diagonal: Any = None) -> np.ndarray:
        """Return radius^2 - distance^2, which is negative outside."""
        return self.score_samples(X, diagonal) - self.offset_

    def predict(self, X: Any, diagonal: Any = None) -> np.ndarray:
        """Return 1 inside or on the sphere, and -1 outside."""
        return np.where(self.decision_function(X, diagonal) >= 0, 1, -1)

    def _fit(self, X: Any, y: Any) -> np.ndarray:
        """Fit, and return the training items' squared distances."""
        self.check_params()
        items = self._check_items(X, reset=True)
        cap = 1 / max(self.nu * len(items), 0.5)  # above 1, a cap binds no weight
        solve = self._solve_by_rows if self._surely_definite else self._solve_whole
        diagonal, weights, centre, products = solve(items, y, cap)
        support, scale = centre.nonzero()[0], np.abs(diagonal).max()
        self.dual_coef_, self.centre_square_ = centre[support], float(centre @ products)
        self.common_diagonal_ = diagonal.mean() if diagonal.max() - diagonal.min() <= 1e-13 * scale else np.nan
        self._keep(items, support)
        squares = diagonal - 2 * products + self.centre_square_
        # Only items at the cap can lie outside. The margin keeps rounding from putting the others there too.
        square = squares[weights < cap].max(initial=max(squares.min(), 0))
        self.radius_ = float(np.sqrt(square * (1 + 1e-9) + 1e-13 * scale))
        self.offset_ = -(self.radius_**2)
        return squares

    def _solve_by_rows(self, items: Items, y: Any, cap: float) -> tuple[np.ndarray, ...]:
        """Compute the kernel only for the items that come near the surface or lie beyond it."""
        kernel = self.kernel_.fit(items, y)
        raw = kernel.raw_diag(items)
        diagonal = kernel.condition(raw, raw, raw)
        if not np.array_equal(kernel.on_diagonal(diagonal.copy()), diagonal):  # rows would lack that adjustment
            return self._solve_whole(items, y, cap)

        def rows(indices: np.ndarray, out: np.ndarray) -> None:
            values = kernel.raw(self._select(items, indices), items)
            step = max(1, CACHED_VALUES // len(raw))
            for start in range(0, len(values), step):
                part = slice(start, start + step)
                out[part] = kernel.condition_cross(values[part], raw[indices[part]], raw)

        weights, products = _enclose(rows, diagonal, cap)
        self.repair_ = 0.0
        return diagonal, weights, weights, products

    def _solve_whole(self, items: Items, y: Any, cap: float) -> tuple[np.ndarray, ...]:
        gram = self._fit_symmetric(items, y)
        centred, diagonal = Centred.of(gram), gram.diagonal()
        if is_definite(centred.matrix, centred.noise):
            centre = weights = _enclose(lambda at, out: np.copyto(out, gram[at]), diagonal, cap)[0]
            self.repair_ = 0.0
        else:
            values, vectors, self.repair_ = positive_part(centred.matrix, centred.noise)
            weights = _enclose(
                lambda at, out: np.matmul(vectors[at] * values, vectors.T, out), centred.matrix.diagonal(), cap
            )[0]
            offset = vectors @ (weights @ vectors)  # from the items' mean
            centre = offset - offset.mean() + 1 / len(gram)
        products = gram @ centre
        if not self._precomputed:  # as in prediction, which can't know that two items are the same one
            raw = self.kernel_.raw_diag(items)
            products -= centre * (diagonal - self.kernel_.condition(raw, raw, raw))
        return diagonal, weights, centre, products


def _enclose(rows: Rows, diagonal: np.ndarray, cap: float) -> tuple[np.ndarray, np.ndarray]:
    """Return the dual weights a, and K a.

    Solve for a working set, whose members are at first the items furthest from a sample's mean, then add the items
    that lie outside its sphere, until there are none. While others lie far outside, a rough solution will do.
    """
    n, full = len(diagonal), int(1 / cap + 1e-9)
    chosen = np.arange(0, n, -(-n // SAMPLE))
    rows(chosen, sample := np.empty((len(chosen), n)))
    spread = np.abs(diagonal + diagonal[0] - 2 * sample[0]).max()
    tolerance = TOLERANCE * spread + 1e-14 * np.abs(diagonal).max() + np.finfo(float).tiny
    members = (sample.sum(axis=0) * (2 / len(sample)) - diagonal).argsort(kind="stable")[: full + SAMPLE]
    weights, reach, beyond = np.zeros(n), diagonal.copy(), np.empty(n)
    weights[members[:full]], weights[members[full : full + 1]] = cap, max(1 - full * cap, 0)
    held, gram, known, furthest = np.empty((0, n)), np.empty((0, 0)), 0, ROUGH * spread
    for _ in range(MOST_ROUNDS):
        if len(members) > len(gram):
            room = min(n, 2 * len(members) + 2 * SAMPLE)
            held, gram = _enlarged(held[:known], room, n), _enlarged(gram[:known, :known], room, room)
        if len(members) > known:
            rows(members[known:], held[known : len(members)])
            admit(held, gram, members, known, weights, reach)
        slack, known = max(ROUGH * furthest, tolerance), len(members)
        if settle(held, gram, members, weights, reach, cap, slack, beyond) <= 2 * tolerance:
            break
        new = (beyond > 2 * tolerance).nonzero()[0]
        new = new[(-beyond[new]).argsort(kind="stable")[: max(SAMPLE, known // 8)]]
        members, furthest = np.concatenate([members, new]), beyond[new[0]] if new.size else 0.0
    else:
        warnings.warn("The sphere holds the items, but may not be the smallest.", ConvergenceWarning, stacklevel=5)
    return weights, (diagonal - reach) / 2


def _enlarged(matrix: np.ndarray, height: int, width: int) -> np.ndarray:
    larger = np.empty((height, width))
    larger[: len(matrix), : matrix.shape[1]] = matrix
    return larger
