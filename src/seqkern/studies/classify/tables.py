"""The result tables of a classification study."""

import itertools
from collections.abc import Sequence

import numpy as np
import pandas as pd

from seqkern.atomic import PathLike
from seqkern.data.results import read_table
from seqkern.studies.metrics import error_interval, holm, paired_p_value

RUN = ["method", "features"]


def gather(paths: Sequence[PathLike]) -> pd.DataFrame:
    return pd.concat([read_table(path) for path in paths], ignore_index=True)


def predictions_table(tested: pd.DataFrame) -> pd.DataFrame:
    return tested[tested["chosen"]].filter([*RUN, "split", "id", "group", "original", "label", "predicted"])


def errors_table(predictions: pd.DataFrame) -> pd.DataFrame:
    rows = []
    for run, part in predictions.groupby(RUN, sort=False):
        wrong = _wrong(part)
        percent = 100 * np.array([wrong.mean(), *error_interval(wrong, _groups(part))])
        rows.append([*run, *percent.round(3), len(part)])
    return pd.DataFrame(rows, columns=[*RUN, "error_pct", "ci_low", "ci_high", "n_test"])


def significance_table(predictions: pd.DataFrame) -> pd.DataFrame:
    """Compare the methods in pairs on each feature set, and each method's feature sets in pairs."""
    rows = []
    for (a, part_a), (b, part_b) in itertools.combinations(predictions.groupby(RUN, sort=False), 2):
        if a[0] == b[0] or a[1] == b[1]:
            wrong_a, wrong_b = _wrong(part_a), _wrong(part_b)
            difference = round(100 * (wrong_a.mean() - wrong_b.mean()), 3)
            groups = _groups(part_a)
            p_values = [paired_p_value(wrong_a, wrong_b, units) for units in (np.arange(len(groups)), groups)]
            rows.append([*a, *b, difference, len(set(groups)), *p_values])
    columns = ["method_a", "features_a", "method_b", "features_b", "difference_pct", "n_groups", "p_items", "p_value"]
    table = pd.DataFrame(rows, columns=columns)
    return table.assign(p_holm=holm(table["p_value"].to_numpy(float)))


def settings_table(selected: pd.DataFrame) -> pd.DataFrame:
    """Return what was chosen in each split."""
    chosen = selected[selected["chosen"]].drop(columns=["chosen", "kernel_setting", "setting"])
    return chosen[[*chosen.columns.drop("inner_error_pct"), "inner_error_pct"]]


def widths_table(selected: pd.DataFrame, tested: pd.DataFrame) -> pd.DataFrame:
    """Return the inner and the test error at each width, with the other settings chosen on the inner folds."""
    keys = [*RUN, "width"]
    inner = selected.reindex(columns=[*keys, "inner_error_pct"]).groupby(keys, sort=False).mean()
    test = tested.assign(error_pct=100.0 * _wrong(tested)).groupby(keys, sort=False)[["error_pct"]].mean()
    return pd.concat([inner, test], axis=1).round(3).reset_index()


def _wrong(predictions: pd.DataFrame) -> np.ndarray:
    return (predictions["label"] != predictions["predicted"]).to_numpy()


def _groups(predictions: pd.DataFrame) -> np.ndarray:
    return predictions.filter(["group", "original", "id"]).iloc[:, 0].to_numpy()
