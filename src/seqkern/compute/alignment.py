"""Matrices of alignment scores between series.

X and Y are lists of finite, C-ordered float64 arrays of shape (frames, dims). Without Y, one triangle of X
against itself is computed and mirrored. A value depends on its pair and width alone, bit for bit.
docs/numerics.md explains the routes.
"""

import math
from collections.abc import Callable, Iterator, Sequence

import numpy as np

from seqkern.compute import recurrences
from seqkern.compute.cpu import Cpu
from seqkern.compute.limits import check_magnitude, check_sigmas
from seqkern.compute.recurrences import LN2, RANGE, Job, Recurrence
from seqkern.data.series import Series
from seqkern.progress import Progress

Sigmas = Sequence[float] | np.ndarray
Score = Callable[[np.ndarray, np.ndarray], np.ndarray]

_NO_SCALE = np.zeros(1)
_MOST_PATH_BITS = 400  # longer pairs too often leave the range of plain products for a try to pay
_BITS_A_FRAME = math.log2(1 + math.sqrt(2))  # lengths n and m have under 2**((n + m) * this) paths


def log_gak(
    X: Series,
    Y: Series | None,
    sigmas: Sigmas,
    *,
    band: int | None = None,
    plain: bool = False,
) -> np.ndarray:
    """Return log K of the global alignment kernel, with shape (sigmas, X, Y).

    With g = exp(-d**2 / (2 sigma**2)), the local kernel is g / (2 - g), or g if `plain`. A band multiplies g
    by 1 - |i - j| / band, and log K is -inf where two lengths differ by `band` or more.
    """
    tables, scales = _Tables(X, Y, band), _scales(sigmas) / 2
    return tables.matrix(len(scales), lambda first, second: _log_gak(tables, first, second, scales, plain))


def log_gak_diag(X: Series, sigmas: Sigmas, *, band: int | None = None, plain: bool = False) -> np.ndarray:
    """Return log K(x, x) for each series, with shape (sigmas, X)."""
    tables, ranks = _Tables(X, None, band), np.arange(len(X))
    return _log_gak(tables, ranks, ranks, _scales(sigmas) / 2, plain)[:, np.argsort(tables.x_order)]


def dtw(X: Series, Y: Series | None, *, band: int | None = None) -> np.ndarray:
    """Return the root of the least sum of d**2 along a path, with shape (X, Y).

    A band keeps |i - j| below `band`, and widens on one side by the difference of the two lengths.
    """
    tables = _Tables(X, Y, band)
    return tables.matrix(1, lambda first, second: np.sqrt(tables.run(recurrences.LEAST_SUM, first, second)))[0]


def least_mean_cost(X: Series, Y: Series | None, *, band: int | None = None) -> np.ndarray:
    """Return the least mean of d**2 along a path, with shape (X, Y). The band is that of `dtw`."""
    tables = _Tables(X, Y, band)
    return tables.matrix(1, lambda first, second: tables.run(recurrences.LEAST_MEAN, first, second))[0]


def log_best_mean_similarity(X: Series, Y: Series | None, sigmas: Sigmas, *, band: int | None = None) -> np.ndarray:
    """Return the log of the greatest mean of exp(-d**2 / sigma**2) along a path, with shape (sigmas, X, Y).

    The band is that of `dtw`.
    """
    tables, scales = _Tables(X, Y, band), _scales(sigmas)

    def score(first: np.ndarray, second: np.ndarray) -> np.ndarray:
        values = np.log(-tables.run(recurrences.BEST_MEAN, first, second, scales))
        for widths, pairs in _patterns(values < (recurrences.LEAST_SIMILARITY + 60) * LN2):
            # Relative to that of the nearest two frames, the best mean similarity is at least 1 / (n + m).
            nearest = tables.run(recurrences.LEAST_DISTANCE, first[pairs], second[pairs])[0]
            means = -tables.run(recurrences.BEST_MEAN, first[pairs], second[pairs], scales[widths], nearest)
            values[np.ix_(widths, pairs)] = np.log(means) + np.outer(scales[widths] * LN2, nearest)
        return np.minimum(values, 0.0)

    return tables.matrix(len(scales), score)


def _scales(sigmas: Sigmas) -> np.ndarray:
    """Return the factors that turn d**2 into the base-2 logarithm of exp(-d**2 / sigma**2)."""
    return -1 / (LN2 * np.square(check_sigmas(sigmas)))


def _log_gak(tables: "_Tables", first: np.ndarray, second: np.ndarray, scales: np.ndarray, plain: bool) -> np.ndarray:
    """Try plain products, and take the wide route for every value that they can't vouch for."""
    quick, wide = (recurrences.global_alignment(wide=w, plain=plain, banded=tables.banded) for w in (False, True))
    n, m = tables.lengths[first], tables.lengths[second]
    path_bits = np.ceil((n + m) * _BITS_A_FRAME)
    feasible = np.abs(n - m) < tables.band
    short = feasible & (path_bits <= _MOST_PATH_BITS)
    if short.all():
        values = tables.run(quick, first, second, scales, RANGE - path_bits)
    else:
        values = np.full((len(scales), len(first)), -np.inf)
        values[:, short] = tables.run(quick, first[short], second[short], scales, RANGE - path_bits[short])
    # Each of under 2**20 cells gains at most the floor, which fewer than 2**path_bits paths carry to the end.
    doubtful = feasible & (values < (2 * (path_bits - RANGE) + 20 + 53) * LN2)
    for widths, pairs in _patterns(doubtful):
        values[np.ix_(widths, pairs)] = tables.run(wide, first[pairs], second[pairs], scales[widths])
    return values


def _patterns(marked: np.ndarray) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Split the marks of a (widths, pairs) array into rectangles, so that a pair's widths stay together."""
    pairs = np.flatnonzero(marked.any(axis=0))
    while len(pairs):
        widths = marked[:, pairs[0]]
        alike = (marked[:, pairs] == widths[:, None]).all(axis=0)
        yield np.flatnonzero(widths), pairs[alike]
        pairs = pairs[~alike]


class _Tables:
    """The series of one call, each set ranked by length, with those of X first."""

    def __init__(self, X: Series, Y: Series | None, band: int | None) -> None:
        self.symmetric = Y is None
        self.x_order = self.y_order = np.argsort([len(x) for x in X], kind="stable")
        series = [X[index] for index in self.x_order]
        if Y is not None:
            self.y_order = np.argsort([len(y) for y in Y], kind="stable")
            series += [Y[index] for index in self.y_order]
        self.lengths = np.array([len(x) for x in series])
        self.banded, self.band = band is not None, min(int(band or 2**60), 2**60)
        frames, starts = check_magnitude(np.concatenate(series)), np.append(0, np.cumsum(self.lengths))
        self.cpu = Cpu(frames, starts)

    def run(
        self,
        rule: Recurrence,
        first: np.ndarray,
        second: np.ndarray,
        scales: np.ndarray = _NO_SCALE,
        given: np.ndarray | None = None,
    ) -> np.ndarray:
        given = np.zeros(len(first)) if given is None else given
        return self.cpu.run(Job(rule, first, second, scales, given, self.band))

    def matrix(self, widths: int, score: Score) -> np.ndarray:
        """Return `score` of every pair, in the order in which the series were given."""
        n, m = len(self.x_order), len(self.y_order)
        out = np.empty((widths, n * m))
        tall, wide = self.lengths[:n], self.lengths[-m:]
        cells = (int(tall.sum()) ** 2 + int(tall @ tall)) / 2 if self.symmetric else int(tall.sum()) * int(wide.sum())
        with Progress(cells) as progress:
            for rows, columns in _batches(n, m, self.symmetric, self.cpu.abreast, self.cpu.batch):
                progress.begin(int(tall[rows] @ wide[columns]))
                values = score(rows, columns if self.symmetric else columns + n)
                i, j = self.x_order[rows], self.y_order[columns]
                for places in (i * m + j, j * m + i) if self.symmetric else (i * m + j,):
                    for matrix, part in zip(out, values, strict=True):
                        matrix[places] = part
        return out.reshape(widths, n, m)


def _batches(n: int, m: int, symmetric: bool, abreast: int, size: int) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Yield the rows and columns of about `size` pairs at a time.

    `abreast` columns go down all their rows before the next begin. The pairs that can't fill such a run,
    beside the diagonal or in the last columns, come at the end of the batch.
    """
    height = min(n, max(size // abreast, 1))
    width = max(size // (height * abreast), 1) * abreast
    for left in range(0, m, width):
        right = min(left + width, m)
        blocks = np.arange(left, right, abreast)
        for top in range(0, right if symmetric else n, height):
            i = np.arange(top, min(top + height, right if symmetric else n))
            whole = (blocks[:, None] + abreast <= m) & (i <= (blocks[:, None] if symmetric else n))
            block, row = np.nonzero(whole)
            rows, columns = np.repeat(i[row], abreast), (blocks[block, None] + np.arange(abreast)).ravel()
            block, row = np.nonzero(~whole & (i < (blocks[:, None] + abreast if symmetric else n)))
            a, b = np.repeat(i[row], abreast), (blocks[block, None] + np.arange(abreast)).ravel()
            real = (b < m) & (a <= b if symmetric else True)
            yield np.append(rows, a[real]), np.append(columns, b[real])
