"""The errors of a regression study."""

import numpy as np
import pandas as pd

from seqkern.studies.classify.tables import RUN
from seqkern.studies.metrics import LEVEL
from seqkern.studies.units import tested_units

RESAMPLES = 2000


def losses(predictions: pd.DataFrame) -> np.ndarray:
    """Return each squared error, as a share of the targets' variance."""
    truth, predicted = (predictions[column].to_numpy(float) for column in ("label", "predicted"))
    return np.square(predicted - truth) / (truth.var() or np.nan)


def errors_table(predictions: pd.DataFrame, seed: int) -> pd.DataFrame:
    rows = []
    for run, part in predictions.groupby(RUN, sort=False):
        truth, predicted = (part[column].to_numpy(float) for column in ("label", "predicted"))
        gaps, share = predicted - truth, losses(part).mean()
        percent = 100 * np.array([share, *_interval(truth, gaps, tested_units(part), seed)])
        rows.append([*run, *percent.round(3), len(part), np.sqrt(np.mean(gaps**2)), np.abs(gaps).mean(), 1 - share])
    return pd.DataFrame(rows, columns=[*RUN, "error_pct", "ci_low", "ci_high", "n_test", "rmse", "mae", "r2"])


def _interval(truth: np.ndarray, gaps: np.ndarray, groups: np.ndarray, seed: int) -> np.ndarray:
    """The percentile bootstrap of the unexplained share, a whole group at a time. A lone group's items count singly."""
    codes, centred = np.unique(groups, return_inverse=True)[1], truth - truth.mean()
    codes = codes if codes.any() else np.arange(len(codes))
    sums = np.column_stack([np.bincount(codes, w) for w in (np.ones(len(codes)), centred, centred**2, gaps**2)])
    rng = np.random.default_rng(seed)
    count, total, squares, errors = np.transpose(
        [sums[rng.integers(len(sums), size=len(sums))].sum(axis=0) for _ in range(RESAMPLES)]
    )
    spread = squares - total**2 / count
    varied = spread > 1e-12 * squares
    return (
        np.quantile(errors[varied] / spread[varied], [0.5 - LEVEL / 2, 0.5 + LEVEL / 2])
        if varied.any()
        else np.full(2, np.nan)
    )
