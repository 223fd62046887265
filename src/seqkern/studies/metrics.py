"""Intervals and tests for error rates, where the items of one group (a speaker, say) are not independent."""

import numpy as np
from scipy.special import betaincinv, stdtrit

LEVEL = 0.95


def error_interval(wrong: np.ndarray, groups: np.ndarray) -> tuple[float, float]:
    """Return Korn and Graubard's 95% interval: Clopper and Pearson's, for the effective number of items.

    That number is what independent items would need to give the variance seen between groups. It is at most the
    real number, and shrinks further where groups are few.
    """
    count, rate = len(wrong), float(np.mean(wrong))
    residuals = _group_sums(wrong - rate, groups)
    effective, tail = float(count), (1 - LEVEL) / 2
    if len(residuals) > 1:
        variance = len(residuals) / (len(residuals) - 1) * np.sum(residuals**2) / count**2
        if variance > 0:
            effective = min(effective, rate * (1 - rate) / variance)
        effective *= (stdtrit(count - 1, tail) / stdtrit(len(residuals) - 1, tail)) ** 2
    errors = rate * effective
    low = betaincinv(errors, effective - errors + 1, tail) if rate > 0 else 0.0
    high = betaincinv(errors + 1, effective - errors, 1 - tail) if rate < 1 else 1.0
    return float(low), float(high)


def paired_p_value(wrong_a: np.ndarray, wrong_b: np.ndarray, groups: np.ndarray) -> float:
    """Return the exact two-sided p-value of swapping the two methods' results, a whole group at a time.

    With one item a group this is McNemar's exact test.
    """
    differences = _group_sums(wrong_a.astype(float) - wrong_b, groups)
    # Each group adds its difference or not, with even odds, so the sum's distribution is a convolution.
    chances = np.ones(1)
    for size in np.abs(differences[differences != 0]).astype(int):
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
    """Sum by group. A lone group says nothing about groups, so its items count as independent."""
    names, codes = np.unique(groups, return_inverse=True)
    return np.bincount(codes, values) if len(names) > 1 else values
