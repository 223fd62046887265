"""The ROC curve of two classes, and the interval of its area.

Each split has a model of its own, whose scores have their own scale, so only items of one split are ever compared.
`items` have the columns `split`, `score`, `positive` and `group`.
"""

import numpy as np
import pandas as pd
from scipy.optimize import brentq
from scipy.special import ndtri, stdtrit

from seqkern.studies.intervals import LEVEL, degrees_of_freedom

TAIL = (1 - LEVEL) / 2


def comparable(items: pd.DataFrame) -> pd.DataFrame:
    """Keep the splits that test both classes."""
    return items[items.groupby("split")["positive"].transform("nunique") == 2]


def roc_curve(items: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
    """Return the false and true positive rates: the splits' curves, averaged so that the area is the AUC."""
    curves, pairs = [], []
    for _, part in items.groupby("split"):
        places, positive = np.unique(-part["score"], return_inverse=True)[1], part["positive"].to_numpy()
        passed = np.array([np.bincount(places + 1, side).cumsum() for side in (~positive, positive)])
        curves.append(passed / passed[:, -1:])
        pairs.append(passed[:, -1].prod())
    grid = np.unique(np.concatenate([false for false, _ in curves]))
    # A curve may rise at one false positive rate, so each rate takes its values from the left and from the right.
    sides = [np.c_[np.interp(-grid, -false[::-1], true[::-1]), np.interp(grid, false, true)] for false, true in curves]
    return grid.repeat(2), np.average(sides, axis=0, weights=pairs).ravel()


def auc_interval(items: pd.DataFrame) -> tuple[float, float]:
    """Return Newcombe's score interval for the share of pairs in the right order, at the effective class sizes.

    The interval holds each value from which the AUC lies within z standard errors, by `_variance` at that value. It
    widens by as much as the jackknife over groups exceeds that variance.
    """
    each = _pairs(items, ["split"])
    wins, pairs = each.sum() / 2
    auc, reach = wins / pairs, ndtri(TAIL) ** 2
    groups = _sizes(items.drop_duplicates(["split", "group", "positive"]))
    sizes = np.maximum(groups, _sizes(items) / [_design_effect(part) for _, part in items.groupby("positive")])
    touched = (each - _pairs(items, ["split", "group"]) / 2).groupby(items["group"]).sum()
    if 0 < auc < 1 and touched["pairs"].max() < pairs:
        without = (wins - touched["wins"]) / (pairs - touched["pairs"])
        jackknife = (len(without) - 1) * without.var(ddof=0)
        freedom = degrees_of_freedom(np.bincount(items["group"]))
        reach = max(reach, stdtrit(freedom, TAIL) ** 2 * jackknife / _variance(auc, sizes))

    def outside(value: float) -> float:
        return (value - auc) ** 2 - reach * _variance(value, sizes)

    inner = np.clip(auc, 1e-12, 1 - 1e-12)
    return brentq(outside, 0, inner) if auc > 0 else 0, brentq(outside, inner, 1) if auc < 1 else 1


def _design_effect(one_class: pd.DataFrame) -> float:
    """Return how many items count as one, from how alike a group's ranks are, with a margin where groups are few.

    The jackknife alone sees too little of that near an AUC of 1, where few groups have any pair in the wrong order.
    """
    ranks = one_class["score"].rank() - (len(one_class) + 1) / 2
    sums = ranks.groupby(one_class["group"]).sum()
    if len(sums) == 1 or not ranks.any():
        return np.inf
    margin = stdtrit(len(sums) - 1, TAIL) / stdtrit(len(ranks) - 1, TAIL)
    return max(1, sums.var() * len(sums) / (ranks.var() * len(ranks))) * margin**2


def _pairs(items: pd.DataFrame, within: list[str]) -> pd.DataFrame:
    """For each item, count its pairs with the other class, and those in the right order. A tie counts half."""
    everyone, own = items.groupby(within)["score"], items.groupby([*within, "positive"])["score"]
    pairs, below = everyone.transform("size") - own.transform("size"), everyone.rank() - own.rank()
    return pd.DataFrame({"wins": below.where(items["positive"], pairs - below), "pairs": pairs})


def _sizes(items: pd.DataFrame) -> np.ndarray:
    return items.groupby(["split", "positive"]).size().to_numpy(float).reshape(-1, 2)


def _variance(auc: float, sizes: np.ndarray) -> float:
    """Hanley and McNeil's variance in Newcombe's symmetric form, for a row of two class sizes a split."""
    pairs, shared = sizes.prod(axis=1), (1 - auc) / (2 - auc) + auc / (1 + auc)
    return auc * (1 - auc) * (pairs @ (1 + (sizes.mean(axis=1) - 1) * shared)) / pairs.sum() ** 2
