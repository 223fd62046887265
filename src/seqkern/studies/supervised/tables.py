"""The result tables of the errors and the settings."""

import itertools
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd

from seqkern.data.results import RUN
from seqkern.studies.intervals import error_interval, holm, mcnemar_p_value, paired_p_value
from seqkern.studies.supervised.judge import PROBABILITY, RANKS
from seqkern.studies.units import LINKS, tested_units

WEIGHT = "weight of "
"""The start of a column that holds a kernel's weight in a sum."""


MOST_PROBABILITIES = 100
"""With more classes, predictions.tsv has only the probability of the predicted one."""


def of_run(table: pd.DataFrame, run: Mapping[str, Any]) -> pd.DataFrame:
    """Put the run's method and features, and its split if it has one, before a table's columns."""
    names = {name: run[name] for name in (*RUN, "split") if name in run}
    return pd.concat([pd.DataFrame(names, table.index), table], axis=1)


def wrong(predictions: pd.DataFrame) -> np.ndarray:
    return (predictions["label"] != predictions["predicted"]).to_numpy()


def predictions_table(tested: pd.DataFrame) -> pd.DataFrame:
    each = [name for name in tested if name.startswith(PROBABILITY)]
    names = [*RUN, "split", "id", *LINKS, "label", "predicted", "score", "probability"]
    return tested.filter(names + each if len(each) <= MOST_PROBABILITIES else names)


@dataclass(frozen=True)
class Outcomes:
    """Whether each run, a method on a feature set, got test items wrong. A row stands for `counts` items of a group."""

    wrong: dict[tuple[str, str], np.ndarray]
    groups: np.ndarray
    counts: np.ndarray

    @classmethod
    def of(cls, predictions: pd.DataFrame) -> Self:
        runs = dict(iter(predictions.groupby(RUN, sort=False)))
        groups = tested_units(next(iter(runs.values())))
        return cls({run: wrong(part) for run, part in runs.items()}, groups, np.ones(len(groups), int))


def errors_table(outcomes: Outcomes) -> pd.DataFrame:
    rows, counts = [], outcomes.counts
    for run, missed in outcomes.wrong.items():
        percent = 100 * np.array([np.average(missed, weights=counts), *error_interval(missed, outcomes.groups, counts)])
        rows.append([*run, *percent.round(3), counts.sum()])
    return pd.DataFrame(rows, columns=[*RUN, "error_pct", "ci_low", "ci_high", "n_test"])


def significance_table(outcomes: Outcomes) -> pd.DataFrame:
    """Compare the methods in pairs on each feature set, and each method's feature sets in pairs.

    A method with one run, on features of its own, is compared with every other run.
    """
    runs = Counter(method for method, _ in outcomes.wrong)
    rows, groups, counts = [], outcomes.groups, outcomes.counts
    for (a, wrong_a), (b, wrong_b) in itertools.combinations(outcomes.wrong.items(), 2):
        if a[0] == b[0] or a[1] == b[1] or 1 in (runs[a[0]], runs[b[0]]):
            only_a, only_b = int(counts @ (wrong_a > wrong_b)), int(counts @ (wrong_a < wrong_b))
            p_values = mcnemar_p_value(only_a, only_b), paired_p_value(wrong_a, wrong_b, groups, counts)
            rows.append([*a, *b, round(100 * (only_a - only_b) / counts.sum(), 3), len(set(groups)), *p_values])
    columns = ["method_a", "features_a", "method_b", "features_b", "difference_pct", "n_groups", "p_items", "p_value"]
    table = pd.DataFrame(rows, columns=columns)
    return table.assign(p_holm=holm(table["p_value"].to_numpy(float)))


def confusion_table(predictions: pd.DataFrame) -> pd.DataFrame:
    """Count each run's items by true and predicted class. A column `n`, if there is one, holds counts already."""
    counted = predictions.assign(n=predictions.get("n", 1)).groupby(RUN, sort=False)
    return counted.apply(lambda run: run.groupby(["label", "predicted"])[["n"]].sum()).reset_index()


def settings_table(selected: pd.DataFrame) -> pd.DataFrame:
    """Return what was chosen in each split."""
    chosen = selected[selected["chosen"]].drop(columns=["chosen", "kernel_setting", "setting", "calibration", *RANKS])
    return chosen[sorted(chosen, key=lambda name: name.startswith("inner_"))]


def widths_table(
    selected: pd.DataFrame, tested: pd.DataFrame, losses: Callable[[pd.DataFrame], np.ndarray]
) -> pd.DataFrame:
    """Return the inner and the test error at each width, with the other settings chosen on the inner folds."""
    keys = [*RUN, "width"]
    inner = selected.reindex(columns=[*keys, "inner_error_pct"]).groupby(keys, sort=False).mean()
    test = tested.assign(error_pct=100.0 * losses(tested)).groupby(keys, sort=False)[["error_pct"]].mean()
    return pd.concat([inner, test], axis=1).round(3).reset_index()


def weights_table(predictions: pd.DataFrame) -> pd.DataFrame:
    """Return the weight of each kernel of each sum, as its split's training part set it."""
    keys = [*RUN, "split"]
    chosen = predictions.drop_duplicates(keys).set_index(keys).filter(like=WEIGHT)
    rows = [(*key, name.removeprefix(WEIGHT), w) for key, row in chosen.iterrows() for name, w in row.dropna().items()]
    return pd.DataFrame(rows, columns=[*keys, "kernel", "weight"]).round(4)
