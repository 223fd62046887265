"""ROC curves of two classes, and their area. The positive class is the later in sorted order.

Each split has a model of its own, whose scores have their own scale, so only items of one split are ever compared.
"""

import numpy as np
import pandas as pd
from scipy.optimize import brentq
from scipy.special import ndtri, stdtrit

from seqkern.errors import InputError
from seqkern.studies.classify.tables import RUN
from seqkern.studies.metrics import LEVEL, degrees_of_freedom
from seqkern.studies.units import tested_units

TAIL = (1 - LEVEL) / 2


def auc_table(predictions: pd.DataFrame, published: pd.DataFrame) -> pd.DataFrame:
    """Return each run's AUC, beside any that is published for its method."""
    rows = []
    for run, part in predictions.groupby(RUN, sort=False):
        items = _ranked(part)
        counts = items["positive"].sum(), (~items["positive"]).sum()
        rows.append([*run, *np.round(_auc(items), 4), part["label"].max(), *counts])
    table = pd.DataFrame(rows, columns=[*RUN, "auc", "ci_low", "ci_high", "label", "n_positive", "n_negative"])
    if "auc" not in published:
        return table
    theirs = published.dropna(subset="auc").set_index("method")[["auc", "corpus", "source"]]
    return table.join(theirs.add_prefix("published_"), on="method")


def roc_curve(predictions: pd.DataFrame) -> tuple[np.ndarray, np.ndarray]:
    """Return one run's false and true positive rates: the splits' curves, averaged so that the area is the AUC."""
    curves, pairs = [], []
    for _, part in _ranked(predictions).groupby("split"):
        passed = pd.crosstab(-part["score"], part["positive"]).cumsum().to_numpy()
        curves.append(np.vstack([(0, 0), passed / passed[-1]]).T)
        pairs.append(passed[-1].prod())
    grid = np.unique(np.concatenate([false for false, _ in curves]))
    # A curve may rise at one false positive rate, so each rate takes its values from the left and from the right.
    sides = [np.c_[np.interp(-grid, -false[::-1], true[::-1]), np.interp(grid, false, true)] for false, true in curves]
    return grid.repeat(2), np.average(sides, axis=0, weights=pairs).ravel()


def _ranked(predictions: pd.DataFrame) -> pd.DataFrame:
    """Return the items of the splits that test both classes. Their `group` is their unit."""
    both = predictions[predictions.groupby("split")["label"].transform("nunique") == 2]
    if both.empty or "score" not in both:
        raise InputError("An AUC needs a study of two classes, and a test part that holds both. See errors.tsv.")
    return both[["split", "score"]].assign(positive=both["label"] == both["label"].max(), group=tested_units(both))


def _auc(items: pd.DataFrame) -> tuple[float, float, float]:
    """Return the share of pairs in the right order, and Newcombe's score interval for the effective class sizes.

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
    return auc, brentq(outside, 0, inner) if auc > 0 else 0, brentq(outside, inner, 1) if auc < 1 else 1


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
    return pd.crosstab(items["split"], items["positive"]).to_numpy(float)


def _variance(auc: float, sizes: np.ndarray) -> float:
    """Hanley and McNeil's variance in Newcombe's symmetric form, for a row of two class sizes a split."""
    pairs, shared = sizes.prod(axis=1), (1 - auc) / (2 - auc) + auc / (1 + auc)
    return auc * (1 - auc) * (pairs @ (1 + (sizes.mean(axis=1) - 1) * shared)) / pairs.sum() ** 2
