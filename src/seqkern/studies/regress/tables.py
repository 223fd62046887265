"""The errors of a regression study."""

import numpy as np
import pandas as pd
from scipy.special import stdtrit

from seqkern.studies.classify.tables import RUN
from seqkern.studies.metrics import LEVEL, degrees_of_freedom
from seqkern.studies.units import tested_units

SKEW = 1.5
"""Groups' squared effects are skewed, so that few groups tend to look too alike. The simulation sets this margin."""


def losses(predictions: pd.DataFrame) -> np.ndarray:
    """Return each squared error, as a share of the targets' variance."""
    truth, predicted = (predictions[column].to_numpy(float) for column in ("label", "predicted"))
    return np.square(predicted - truth) / (truth.var() or np.nan)


def errors_table(predictions: pd.DataFrame) -> pd.DataFrame:
    rows = []
    for run, part in predictions.groupby(RUN, sort=False):
        truth, predicted = (part[column].to_numpy(float) for column in ("label", "predicted"))
        gaps, share = predicted - truth, losses(part).mean()
        percent = 100 * np.array([share, *share_interval(truth, gaps, tested_units(part))])
        rows.append([*run, *percent.round(3), len(part), np.sqrt(np.mean(gaps**2)), np.abs(gaps).mean(), 1 - share])
    return pd.DataFrame(rows, columns=[*RUN, "error_pct", "ci_low", "ci_high", "n_test", "rmse", "mae", "r2"])


def share_interval(truth: np.ndarray, gaps: np.ndarray, units: np.ndarray) -> tuple[float, float]:
    """Return a 95% interval for the unexplained share: the jackknife's over units, or over items if that is wider.

    It is Student's interval for the share's logarithm. It has no upper end if the targets vary through one unit alone.
    """
    if not (np.ptp(truth) and gaps.any()):
        return (0.0, 0.0) if np.ptp(truth) else (np.nan, np.nan)
    count = units.max() + 1
    margin = 1 + SKEW / np.sqrt(count) if count < len(truth) else 1
    reach = max(margin * _reach(truth, gaps, units), _reach(truth, gaps, np.arange(len(truth))))
    with np.errstate(over="ignore"):
        low, high = np.mean(gaps**2) / truth.var() * np.exp([-reach, reach])
    return low, high


def _reach(truth: np.ndarray, gaps: np.ndarray, units: np.ndarray) -> float:
    """Return half the interval's width, from the shares that remain when each unit in turn is left out."""
    centred = truth - truth.mean()
    sums = np.array([np.bincount(units, values) for values in (np.ones(len(units)), centred, centred**2, gaps**2)])
    count, total, squares, errors = sums.sum(axis=1, keepdims=True) - sums
    spread = squares - total**2 / count
    if spread.min() <= 1e-12 * centred @ centred or errors.min() <= 0:
        return np.inf
    variance = (len(count) - 1) * np.log(errors / spread).var()
    return stdtrit(degrees_of_freedom(sums[0]), (1 + LEVEL) / 2) * np.sqrt(variance)
