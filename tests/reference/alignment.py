"""Slow twins of the alignment routines, written from the definitions."""

import numpy as np
from scipy.special import logsumexp


def every_path(n, m):
    """Return all alignments of n with m frames, each as a list of (i, j)."""
    if n < 1 or m < 1:
        return []
    if n == m == 1:
        return [[(0, 0)]]
    before = every_path(n - 1, m) + every_path(n, m - 1) + every_path(n - 1, m - 1)
    return [[*path, (n - 1, m - 1)] for path in before]


def squared_distances(x, y, i, j):
    return np.square(x[i] - y[j]).sum(axis=-1)


def log_local(x, y, i, j, sigma, band=None, plain=False):
    log_g = -squared_distances(x, y, i, j) / (2 * sigma**2)
    if band is not None:
        with np.errstate(divide="ignore"):
            log_g = log_g + np.log(np.maximum(1 - np.abs(i - j) / band, 0))
    return log_g if plain else log_g - np.log1p(-np.expm1(log_g))


def in_window(x, y, i, j, band):
    """dtaidistance's window, which widens by the difference of the lengths."""
    if band is None:
        return np.ones(np.shape(i), dtype=bool)
    return (i - j < band + max(len(x) - len(y), 0)) & (j - i < band + max(len(y) - len(x), 0))


def path_log_weights(x, y, sigma, band=None, plain=False):
    paths = every_path(len(x), len(y))
    return paths, np.array([log_local(x, y, *np.transpose(path), sigma, band, plain).sum() for path in paths])


def path_costs(x, y, band=None):
    """Return the squared distances along each path that stays in the window."""
    paths = [np.transpose(path) for path in every_path(len(x), len(y))]
    return [squared_distances(x, y, i, j) for i, j in paths if in_window(x, y, i, j, band).all()]


def listed_log_gak(x, y, sigma, band=None, plain=False):
    return np.logaddexp.reduce(path_log_weights(x, y, sigma, band, plain)[1])


def listed_dtw(x, y, band=None):
    return np.sqrt(min(costs.sum() for costs in path_costs(x, y, band)))


def listed_least_mean_cost(x, y, band=None):
    return min(costs.mean() for costs in path_costs(x, y, band))


def listed_log_best_mean_similarity(x, y, sigma, band=None):
    return max(np.logaddexp.reduce(-c / sigma**2) - np.log(len(c)) for c in path_costs(x, y, band))


def _last_cell(n, m, local, combine):
    """Fill a table of log weights one antidiagonal at a time."""
    older, old = np.full((2, n + 1), -np.inf)
    older[0] = 0.0
    for diagonal in range(n + m - 1):
        low, high = max(0, diagonal - m + 1), min(n, diagonal + 1)
        i = np.arange(low, high)
        new = np.full(n + 1, -np.inf)
        before = combine(combine(old[low:high], old[low + 1 : high + 1]), older[low:high])
        new[low + 1 : high + 1] = local(i, diagonal - i) + before
        older, old = old, new
    return old[n]


def log_gak(x, y, sigma, band=None, plain=False):
    return _last_cell(len(x), len(y), lambda i, j: log_local(x, y, i, j, sigma, band, plain), np.logaddexp)


def _gains(x, y, i, j, band):
    return np.where(in_window(x, y, i, j, band), -squared_distances(x, y, i, j), -np.inf)


def dtw(x, y, band=None):
    return np.sqrt(-_last_cell(len(x), len(y), lambda i, j: _gains(x, y, i, j, band), np.maximum))


def _best_by_steps(local, extend):
    """Return the best score of a path of 1, 2, ... steps. Unlike Dinkelbach's iteration, this is cubic."""
    n, m = local.shape
    table, best = np.full((n + 1, m + 1), -np.inf), []
    table[1, 1] = local[0, 0]
    for _ in range(n + m - 1):
        best.append(table[n, m])
        before = np.maximum(np.maximum(table[:-1, 1:], table[1:, :-1]), table[:-1, :-1])
        table[1:, 1:] = np.where(np.isfinite(before) & np.isfinite(local), extend(before, local), -np.inf)
    return np.array(best), np.arange(1, n + m)


def least_mean_cost(x, y, band=None):
    sums, steps = _best_by_steps(_gains(x, y, *np.indices((len(x), len(y))), band), np.add)
    return -(sums / steps).max()


def log_best_mean_similarity(x, y, sigma, band=None):
    local = _gains(x, y, *np.indices((len(x), len(y))), band) / sigma**2
    log_sums, steps = _best_by_steps(local, np.logaddexp)
    return (log_sums - np.log(steps)).max()


def soft_alignment(x, y, sigma, band=None, plain=False):
    paths, weights = path_log_weights(x, y, sigma, band, plain)
    shares = np.zeros((len(x), len(y)))
    for path, share in zip(paths, np.exp(weights - logsumexp(weights)), strict=True):
        shares[tuple(np.transpose(path))] += share
    return shares


def matrix(score, X, Y, *settings):
    return np.array([[score(x, y, *settings) for y in Y] for x in X])
