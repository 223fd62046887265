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
from seqkern.compute.jit import jit
from seqkern.compute.limits import check_magnitude, check_sigmas
from seqkern.compute.recurrences import LN2, RANGE, Job, Recurrence
from seqkern.data.series import Series, joined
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
    tables = _Tables(X, None, band)
    order = tables.lengths.argsort(kind="stable")
    return _log_gak(tables, order, order, _scales(sigmas) / 2, plain)[:, order.argsort()]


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


def _log_gak(tables: _Tables, first: np.ndarray, second: np.ndarray, scales: np.ndarray, plain: bool) -> np.ndarray:
    """Try plain products, and take the wide route for every value that they can't vouch for."""
    quick, wide = (recurrences.global_alignment(wide=w, plain=plain, banded=tables.banded) for w in (False, True))
    powers, least = np.empty(len(first)), np.empty(len(first))
    if _plan_plain(tables.lengths, first, second, tables.band, powers, least):
        values = tables.run(quick, first, second, scales, powers)
    else:
        values, short = np.full((len(scales), len(first)), -np.inf), powers > 0
        values[:, short] = tables.run(quick, first[short], second[short], scales, powers[short])
    for widths, pairs in _patterns(values < least):
        values[np.ix_(widths, pairs)] = tables.run(wide, first[pairs], second[pairs], scales[widths])
    return values


@jit
def _plan_plain(
    lengths: np.ndarray, first: np.ndarray, second: np.ndarray, band: int, powers: np.ndarray, least: np.ndarray
) -> bool:
    """Write the power of 2 that each pair's plain products start from, and the least log K that is then exact.

    The power is 0 for a pair that isn't worth a try. Return whether all are.
    """
    every = True
    for pair in range(len(first)):
        n, m = lengths[first[pair]], lengths[second[pair]]
        path_bits, feasible = math.ceil((n + m) * _BITS_A_FRAME), abs(n - m) < band
        short = feasible and path_bits <= _MOST_PATH_BITS
        powers[pair] = RANGE - path_bits if short else 0
        # Each of under 2**20 cells gains at most the floor, which fewer than 2**path_bits paths carry to the end.
        least[pair] = (2 * (path_bits - RANGE) + 20 + 53) * LN2 if feasible else -math.inf
        every &= short
    return every


def _patterns(marked: np.ndarray) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Split the marks of a (widths, pairs) array into rectangles, so that a pair's widths stay together."""
    pairs = np.flatnonzero(marked.any(axis=0))
    while len(pairs):
        widths = marked[:, pairs[0]]
        alike = (marked[:, pairs] == widths[:, None]).all(axis=0)
        yield np.flatnonzero(widths), pairs[alike]
        pairs = pairs[~alike]


class _Tables:
    """The series of one call, numbered with those of X first."""

    def __init__(self, X: Series, Y: Series | None, band: int | None) -> None:
        series = X if Y is None else [*X, *Y]
        self.n, self.symmetric = len(X), Y is None
        self.banded, self.band = band is not None, min(int(band or 2**60), 2**60)
        self.lengths = np.fromiter(map(len, series), np.int64, len(series))
        self.cpu = Cpu(check_magnitude(joined(series)).reshape(-1, X[0].shape[1]), self.lengths)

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
        """Return `score` of every pair. Pairs are taken in order of length, so that neighbours are alike."""
        lengths, offset = self.lengths, 0 if self.symmetric else self.n
        tall, wide = lengths[: self.n], lengths[offset:]
        rows = tall.argsort(kind="stable")
        columns = rows if self.symmetric else wide.argsort(kind="stable") + offset
        out = np.empty((widths, len(rows), len(columns)))
        height, width = sum(tall.tolist()), sum(wide.tolist())
        with Progress((height * width + _cells(lengths, rows, rows)) / 2 if self.symmetric else height * width) as bar:
            for first, second in _batches(rows, columns, self.symmetric, self.cpu.abreast, self.cpu.batch):
                bar.begin(_cells(lengths, first, second))
                _scatter(score(first, second), first, second, offset, out)
        return out


def _batches(
    rows: np.ndarray, columns: np.ndarray, symmetric: bool, abreast: int, size: int
) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """Yield the two series of about `size` pairs at a time: of every pair, or of one triangle if `symmetric`."""
    height = min(len(rows), max(size // abreast, 1))
    width = max(size // (height * abreast), 1) * abreast
    for left in range(0, len(columns), width):
        across = columns[left : left + width]
        for top in range(0, left + len(across) if symmetric else len(rows), height):
            down = rows[top : top + height]
            pairs = np.empty((2, len(down) * len(across)), dtype=np.int64)
            count = _list_pairs(down, across, left - top if symmetric else len(down), abreast, pairs)
            yield pairs[0, :count], pairs[1, :count]


@jit
def _list_pairs(rows: np.ndarray, columns: np.ndarray, diagonal: int, abreast: int, pairs: np.ndarray) -> int:
    """Write each rows[i] and columns[j] with i - j <= diagonal, and return their number.

    `abreast` columns go down all their rows before the next begin. The pairs that can't fill such a run,
    beside the diagonal or in the first columns, come at the end.
    """
    count = 0
    for whole in (True, False):
        for right in range((len(columns) - 1) % abreast + 1, len(columns) + 1, abreast):
            for i in range(min(len(rows), right + diagonal)):
                start = max(0, right - abreast, i - diagonal)
                for j in range(start, right if (right - start == abreast) == whole else 0):
                    pairs[0, count], pairs[1, count] = rows[i], columns[j]
                    count += 1
    return count


@jit
def _cells(lengths: np.ndarray, first: np.ndarray, second: np.ndarray) -> int:
    total = 0
    for pair in range(len(first)):
        total += lengths[first[pair]] * lengths[second[pair]]
    return total


@jit
def _scatter(values: np.ndarray, first: np.ndarray, second: np.ndarray, offset: int, out: np.ndarray) -> None:
    """Put each pair's values in the matrices, whose columns begin at series `offset`. If that is 0, mirror them."""
    for w in range(len(out)):
        for pair in range(len(first)):
            out[w, first[pair], second[pair] - offset] = values[w, pair]
            if not offset:
                out[w, second[pair], first[pair]] = values[w, pair]
