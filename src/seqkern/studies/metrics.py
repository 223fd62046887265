"""Intervals and tests for error rates, where the items of one group (a speaker, say) are not independent.

Where `counts` is given, each row stands for that many items.
"""

from typing import Any

import numpy as np
from scipy.special import bdtr, betaincinv, ndtr, stdtrit

LEVEL = 0.95
MOST_STEPS = 1e8  # of the exact paired test


def error_interval(wrong: np.ndarray, groups: np.ndarray, counts: np.ndarray | None = None) -> tuple[float, float]:
    """Return Korn and Graubard's 95% interval: Clopper and Pearson's, for the effective number of items.

    That number is what independent items would need to give the variance seen between groups. It is at most the
    real number, and shrinks further where groups are few or unequal.
    """
    counts = np.ones(len(wrong)) if counts is None else counts
    count, rate = counts.sum(), float(np.average(wrong, weights=counts))
    residuals = _group_sums(counts * (wrong - rate), groups)
    effective, tail = float(count), (1 - LEVEL) / 2
    if len(residuals) > 1:  # a lone group says nothing about groups, so its items count as independent
        variance = len(residuals) / (len(residuals) - 1) * np.sum(residuals**2) / count**2
        if variance > 0:
            effective = min(effective, rate * (1 - rate) / variance)
        effective *= (stdtrit(count - 1, tail) / stdtrit(degrees_of_freedom(_group_sums(counts, groups)), tail)) ** 2
    errors = rate * effective
    low = betaincinv(errors, effective - errors + 1, tail) if rate > 0 else 0.0
    high = betaincinv(errors + 1, effective - errors, 1 - tail) if rate < 1 else 1.0
    return float(low), float(high)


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
