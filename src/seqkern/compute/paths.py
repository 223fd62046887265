"""Where the alignments of one pair run. These keep the whole table, for figures and inspection."""

import numpy as np
import scipy

from seqkern.compute.jit import jit
from seqkern.compute.limits import check_magnitude, check_sigmas
from seqkern.compute.recurrences import lag_limits
from seqkern.errors import InputError

MOST_CELLS = 25_000_000


def dtw_path(x: np.ndarray, y: np.ndarray, *, band: int | None = None) -> tuple[np.ndarray, float]:
    """Return the best path as (steps, 2) indices into x and y, and the distance of `alignment.dtw`."""
    costs = _squared_distances(x, y)
    if band is not None:
        low, high = lag_limits.py_func(len(x), len(y), band, True)
        lags = _lags(x, y)
        costs[(lags < low) | (lags > high)] = np.inf
    scores = _accumulate(-costs, False)
    path = [(len(x), len(y))]
    while path[-1] != (1, 1):
        i, j = path[-1]
        path.append(max((i - 1, j - 1), (i - 1, j), (i, j - 1), key=scores.__getitem__))
    return np.array(path[::-1]) - 1, float(np.sqrt(abs(scores[-1, -1])))


def soft_alignment(
    x: np.ndarray, y: np.ndarray, sigma: float, *, band: int | None = None, plain: bool = False
) -> np.ndarray:
    """Return the share of the global alignment kernel that the paths through each cell carry."""
    if band is not None and abs(len(x) - len(y)) >= band:
        raise InputError(
            f"No path joins lengths {len(x)} and {len(y)} within a band of {band}. "
            f"Use a band above {abs(len(x) - len(y))}."
        )
    local = _squared_distances(x, y) / (-2 * check_sigmas([sigma])[0] ** 2)
    if band is not None:
        with np.errstate(divide="ignore"):
            local += np.log(np.maximum(1 - np.abs(_lags(x, y)) / band, 0))
    if not plain:
        local -= np.log1p(-np.expm1(local))
    shares = _accumulate(local, True)
    _pass_back(shares)
    return shares[1:, 1:]


def _squared_distances(x: np.ndarray, y: np.ndarray) -> np.ndarray:
    if len(x) * len(y) > MOST_CELLS:
        raise InputError(
            f"The table of lengths {len(x)} and {len(y)} has more than {MOST_CELLS:,} cells. "
            "Shorten or downsample the series."
        )
    return scipy.spatial.distance.cdist(check_magnitude(x), check_magnitude(y), "sqeuclidean")


def _lags(x: np.ndarray, y: np.ndarray) -> np.ndarray:
    return np.arange(len(y)) - np.arange(len(x))[:, None]


@jit
def _accumulate(local: np.ndarray, soft: bool) -> np.ndarray:
    """Return the greatest sum along a path to each cell, or the log-sum-exp if `soft`, with a border."""
    n, m = local.shape
    table = np.full((n + 1, m + 1), -np.inf)
    table[0, 0] = 0.0
    for i in range(n):
        for j in range(m):
            corner, up, left = table[i, j], table[i, j + 1], table[i + 1, j]
            best = max(corner, up, left)
            if soft and best > -np.inf:
                best += np.log(np.exp(corner - best) + np.exp(up - best) + np.exp(left - best))
            table[i + 1, j + 1] = best + local[i, j]
    return table


@jit
def _pass_back(table: np.ndarray) -> None:
    """Replace log sums by shares: from the last cell back, each divides its share among its predecessors.

    Shares then stay between 0 and 1 even where log K is too large for forward + backward - log K to cancel.
    """
    shares = np.zeros((2, table.shape[1]))
    shares[(len(table) - 1) % 2, -1] = 1.0
    for i in range(len(table) - 1, 0, -1):
        row, above = shares[i % 2], shares[1 - i % 2]
        for j in range(table.shape[1] - 1, 0, -1):
            if row[j] > 0:
                corner, up, left = table[i - 1, j - 1], table[i - 1, j], table[i, j - 1]
                best = max(corner, up, left)
                corner, up, left = np.exp(corner - best), np.exp(up - best), np.exp(left - best)
                unit = row[j] / (corner + up + left)
                above[j - 1] += unit * corner
                above[j] += unit * up
                row[j - 1] += unit * left
            table[i, j], row[j] = row[j], 0.0
