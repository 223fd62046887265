"""The statistics of feature rows that the large route's methods need, in a form that can be merged."""

from typing import Any, Self

import numpy as np
from scipy.linalg import blas, lapack
from scipy.sparse import csc_array

from seqkern.errors import InputError
from seqkern.parameters import check_integer, check_matrix_fits

BLOCK_ROWS = 512
TILE = 128


class Moments:
    """The `count`, `mean` and `scatter` of rows, and the `counts` and `means` of their sorted `classes`.

    `scatter` is the sum of (x - mean) (x - mean)', of which only the lower triangle is kept. Each batch is centred
    on its own mean, and parts are joined by the update of Chan, Golub and LeVeque, so no large sums cancel. Rows
    without labels belong to no class. `a + b` has the rows of both, and `a - b` takes out rows that are in a.
    """

    def __init__(self, columns: int) -> None:
        check_integer("columns", columns)
        check_matrix_fits(columns, columns, copies=2)
        self.columns, self.count, self.mean = int(columns), 0, np.zeros(columns)
        self.scatter = np.zeros((columns, columns), order="F")  # BLAS's order, so that it works in place
        self.classes: np.ndarray = np.empty(0, str)
        self.counts, self.means = np.zeros(0, np.int64), np.zeros((0, columns))

    def add(self, F: Any, labels: Any = None) -> Self:
        """Count the rows of F in. Bad input changes nothing."""
        F = np.asarray(F, dtype=np.float64)
        if F.ndim != 2 or F.shape[1] != self.columns:
            raise InputError(f"The features must be rows of {self.columns} columns, not an array of shape {F.shape}.")
        if not len(F):
            return self
        mean = F.mean(axis=0)
        if not np.isfinite(mean).all():
            raise InputError(f"Row {np.isfinite(F).all(axis=1).argmin()} has NaN or infinity. Leave that item out.")
        if labels is not None:
            classes, codes = np.unique(_check_labels(labels, len(F)), return_inverse=True)
            counts = np.bincount(codes)
            self._join_classes(classes, counts, class_sums(F, codes, len(classes)) / counts[:, None])
        centred = np.empty((min(len(F), BLOCK_ROWS), self.columns))
        for start in range(0, len(F), BLOCK_ROWS):
            block = np.subtract(F[start : start + BLOCK_ROWS], mean, out=centred[: len(F) - start])
            self.scatter = blas.dsyrk(1.0, block.T, beta=1.0, c=self.scatter, lower=True, overwrite_c=True)
        self._join_mean(len(F), mean)
        return self

    @property
    def covariance(self) -> np.ndarray:
        """The scatter over the count, as a new symmetric matrix."""
        full = self.scatter.T / max(self.count, 1)
        for start in range(0, self.columns, TILE):  # a whole transpose would miss the cache at each element
            band, end = slice(start, start + TILE), start + TILE
            full[band, band] += np.triu(full[band, band], 1).T
            full[end:, band] = full[band, end:].T
        return full

    def __add__(self, other: Moments) -> Moments:
        return self._combine(other, 1) if isinstance(other, Moments) else NotImplemented

    def __sub__(self, other: Moments) -> Moments:
        return self._combine(other, -1) if isinstance(other, Moments) else NotImplemented

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"scatter": lapack.dtrttp(self.scatter, uplo="L")[0]}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, scatter=lapack.dtpttr(state["columns"], state["scatter"], uplo="L")[0])

    def _combine(self, other: Moments, sign: int) -> Moments:
        """The updates that join rows also take them out, when their count is negative."""
        if other.columns != self.columns:
            raise InputError(f"Moments of {self.columns} and {other.columns} columns can't be merged. Use one map.")
        result = Moments(self.columns)
        vars(result).update(vars(self))
        result._join_classes(other.classes, sign * other.counts, other.means)
        if self.count + sign * other.count < result.counts.sum():
            raise _not_a_part()
        if not self.count + sign * other.count:
            return Moments(self.columns)
        result.scatter = self.scatter + other.scatter if sign > 0 else self.scatter - other.scatter
        result._join_mean(sign * other.count, other.mean)
        return result

    def _join_mean(self, count: int, mean: np.ndarray) -> None:
        total, gap = self.count + count, mean - self.mean
        self.scatter = blas.dsyr(self.count * count / total, gap, a=self.scatter, lower=True, overwrite_a=True)
        self.count, self.mean = total, self.mean + gap * (count / total)

    def _join_classes(self, classes: np.ndarray, counts: np.ndarray, means: np.ndarray) -> None:
        if not len(classes):
            return
        if len(self.classes) and (self.classes.dtype.kind == "U") != (classes.dtype.kind == "U"):
            raise InputError("Some labels are text and others are numbers. Give them all in one form.")
        known = self.classes if len(self.classes) else classes[:0]
        union = np.union1d(known, classes)
        old, new = np.searchsorted(union, known), np.searchsorted(union, classes)
        totals, centres = np.zeros(len(union), np.int64), np.zeros((len(union), self.columns))
        totals[old], centres[old] = self.counts, self.means
        totals[new] += counts
        if totals.min() < 0:
            raise _not_a_part()
        centres[new] += (means - centres[new]) * (counts / totals[new].clip(1))[:, None]
        self.classes, self.counts, self.means = union[totals > 0], totals[totals > 0], centres[totals > 0]


def class_sums(F: np.ndarray, codes: np.ndarray, classes: int) -> np.ndarray:
    """Return the sum of the rows that have each code."""
    return csc_array((np.ones(len(F)), codes, np.arange(len(F) + 1)), (classes, len(F))) @ F


def _check_labels(labels: Any, count: int) -> np.ndarray:
    labels = np.asarray(labels)
    if labels.shape != (count,):
        raise InputError(f"There are {count} rows and labels of shape {labels.shape}. Give each row one label.")
    if labels.dtype.kind in "Of":
        if missing := [i for i, label in enumerate(labels) if label is None or label != label]:
            raise InputError(f"Row {missing[0]} has no label. Give it one, or leave it out.")
        labels = np.array(labels.tolist())
    return labels


def _not_a_part() -> InputError:
    return InputError("These moments hold rows that the others lack, so they can't be subtracted from them.")
