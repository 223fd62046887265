"""Intervals and tests, where the items of one group (a speaker, say) are not independent.

Where `counts` is given, each row stands for that many items.
"""

from collections.abc import Callable
from typing import Any

import numpy as np
from scipy.special import bdtr, betaincinv, ndtr, stdtrit

LEVEL = 0.95
MOST_STEPS = 1e8  # of the exact paired test
MOST_LEFT_OUT = 32  # The jackknife deals more groups than this into as many sets.
SKEW = 1.5
"""Groups' squared effects are skewed, so that few groups tend to look too alike. The simulation sets this margin."""


def error_interval(wrong: np.ndarray, groups: np.ndarray, counts: np.ndarray | None = None) -> tuple[float, float]:
    counts = np.ones(len(wrong)) if counts is None else counts
    count, rate = float(counts.sum()), float(np.average(wrong, weights=counts))
    residuals = _group_sums(counts * (wrong - rate), groups)
    if len(residuals) == 1:  # a lone group says nothing about groups, so its items count as independent
        return share_interval(rate, 0, count, count - 1)
    variance = len(residuals) / (len(residuals) - 1) * np.sum(residuals**2) / count**2
    return share_interval(rate, variance, count, degrees_of_freedom(_group_sums(counts, groups)))


def share_interval(share: float, variance: float, count: float, freedom: float) -> tuple[float, float]:
    """Return Korn and Graubard's 95% interval: Clopper and Pearson's, for the effective number of items.

    That number is what independent items would need to give the `variance` seen between groups. It is at most the
    real `count`, and shrinks further where groups are few or unequal, and so have few degrees of `freedom`.
    """
    effective, tail = min(count, share * (1 - share) / variance) if variance > 0 else count, (1 - LEVEL) / 2
    if freedom < count - 1:
        effective *= (stdtrit(count - 1, tail) / stdtrit(freedom, tail)) ** 2
    hits = share * effective
    low = betaincinv(hits, effective - hits + 1, tail) if hits > 0 else 0.0
    high = betaincinv(hits + 1, effective - hits, 1 - tail) if hits < effective else 1.0
    return float(low), float(high)


def jackknife(measure: Callable[[np.ndarray], float], groups: np.ndarray) -> tuple[float, float]:
    """Return a measure's variance and its degrees of freedom. `measure` takes a mask of the items that count."""
    sets = np.unique(groups, return_inverse=True)[1] % MOST_LEFT_OUT
    if not sets.any():
        return np.inf, 1
    values = np.array([measure(sets != left_out) for left_out in range(sets.max() + 1)])
    values = values[~np.isnan(values)]
    variance = sets.max() * values.var() if len(values) > 1 and np.isfinite(values).all() else np.inf
    return variance, degrees_of_freedom(np.bincount(sets))


def jackknife_reach(measure: Callable[[np.ndarray], float], groups: np.ndarray) -> float:
    """Return half the width of Student's interval: the jackknife's over groups, or over items if that is wider."""
    return _wider(lambda units: _half_width(*jackknife(measure, units)), groups)


def unexplained_interval(truth: np.ndarray, gaps: np.ndarray, groups: np.ndarray) -> tuple[float, float]:
    """Return the jackknife's interval for the squared error as a share of the variance, taken on its logarithm.

    It has no upper end if the targets vary through one group alone.
    """
    if not (np.ptp(truth) and gaps.any()):
        return (0.0, 0.0) if np.ptp(truth) else (np.nan, np.nan)
    reach = _wider(lambda units: _unexplained_reach(truth, gaps, units), groups)
    with np.errstate(over="ignore"):
        low, high = np.mean(gaps**2) / truth.var() * np.exp([-reach, reach])
    return low, high


def _wider(reach: Callable[[np.ndarray], float], groups: np.ndarray) -> float:
    by_item, count = reach(np.arange(len(groups))), groups.max() + 1
    return max(by_item, (1 + SKEW / np.sqrt(count)) * reach(groups)) if count < len(groups) else by_item


def _half_width(variance: float, freedom: float) -> float:
    return stdtrit(freedom, (1 + LEVEL) / 2) * np.sqrt(variance)


def _unexplained_reach(truth: np.ndarray, gaps: np.ndarray, units: np.ndarray) -> float:
    """Sums give the share that remains without each unit, so they needn't be dealt into sets."""
    centred = truth - truth.mean()
    sums = np.array([np.bincount(units, values) for values in (np.ones(len(units)), centred, centred**2, gaps**2)])
    count, total, squares, errors = sums.sum(axis=1, keepdims=True) - sums
    spread = squares - total**2 / count
    if spread.min() <= 1e-12 * centred @ centred or errors.min() <= 0:
        return np.inf
    return _half_width((len(count) - 1) * np.log(errors / spread).var(), degrees_of_freedom(sums[0]))


def degrees_of_freedom(sizes: np.ndarray) -> float:
    """Return those of a variance between groups. Groups of unequal `sizes` count as fewer equal ones, as by Kish."""
    return max(1.0, float(sizes.sum() ** 2 / (sizes @ sizes) - 1))


def mcnemar_p_value(only_a: int, only_b: int) -> float:
    """Return McNemar's exact two-sided p-value, from the numbers of items that only one method gets wrong."""
    return min(1.0, 2 * float(bdtr(min(only_a, only_b), only_a + only_b, 0.5)))


def paired_p_value(wrong_a: np.ndarray, wrong_b: np.ndarray, groups: np.ndarray, counts: Any = 1) -> float:
    """Return the exact two-sided p-value of swapping the two methods' results, a whole group at a time.

    With one item a group this is McNemar's exact test. Thousands of groups get its normal limit.
    """
    sums = _group_sums(counts * (wrong_a.astype(float) - wrong_b), groups)
    if len(sums) == 1:
        return mcnemar_p_value(int(np.sum(counts * (wrong_a > wrong_b))), int(np.sum(counts * (wrong_a < wrong_b))))
    differences = sums[sums != 0]
    if len(differences) * np.abs(differences).sum() > MOST_STEPS:
        return 2 * float(ndtr(-abs(differences.sum()) / np.linalg.norm(differences)))
    # Each group adds its difference or not, with even odds, so the sum's distribution is a convolution.
    chances = np.ones(1)
    for size in np.abs(differences).astype(int):
        chances = (np.pad(chances, (0, size)) + np.pad(chances, (size, 0))) / 2
    totals = 2 * np.arange(len(chances)) - (len(chances) - 1)
    return min(1.0, float(chances[np.abs(totals) >= abs(differences.sum())].sum()))


def holm(p_values: np.ndarray) -> np.ndarray:
    """Adjust p-values for the number of tests, by Holm's step-down rule."""
    order = np.argsort(p_values)
    adjusted = np.empty(len(order))
    adjusted[order] = np.maximum.accumulate(p_values[order] * np.arange(len(order), 0, -1))
    return np.minimum(adjusted, 1)


def _group_sums(values: np.ndarray, groups: np.ndarray) -> np.ndarray:
    return np.bincount(np.unique(groups, return_inverse=True)[1], values)
