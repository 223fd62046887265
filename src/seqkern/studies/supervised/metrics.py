"""Every metric: its value, its 95% interval by group, and its direction."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import scipy

from seqkern.studies.intervals import error_interval, jackknife, jackknife_reach, share_interval, unexplained_interval
from seqkern.studies.supervised.auc import auc_interval
from seqkern.studies.supervised.tested import Tested

type Measure = Callable[[Tested], float]
type Interval = tuple[float, float]


def accuracy(tested: Tested) -> float:
    return tested.mean(tested.right)


def balanced_accuracy(tested: Tested) -> float:
    found, sizes = tested.by_class(tested.truth, tested.right), tested.by_class(tested.truth)
    return float(np.mean(found[sizes > 0] / sizes[sizes > 0]))


def macro_f1(tested: Tested) -> float:
    found = tested.by_class(tested.truth, tested.right)
    sizes = tested.by_class(tested.truth) + tested.by_class(tested.predicted)
    return float(np.mean(2 * found[sizes > 0] / sizes[sizes > 0]))


def auc(tested: Tested) -> float:
    """The share of pairs within a split that are in the right order, averaged over the classes that are sought."""
    splits, areas = [np.flatnonzero(tested.splits == split) for split in np.unique(tested.splits)], []
    for sought in tested.sought:
        wins = pairs = 0.0
        for own, others in (tested.tallies(sought, rows) for rows in splits):
            wins, pairs = wins + others @ (own.cumsum() - own / 2), pairs + own.sum() * others.sum()
        if pairs:
            areas.append(wins / pairs)
    return float(np.mean(areas)) if areas else np.nan


def auprc(tested: Tested) -> float:
    """The average precision, averaged over the classes that are sought."""
    areas = [
        precision @ np.diff(recall, prepend=0) for precision, recall in map(tested.precision_recall, tested.sought)
    ]
    return float(np.mean(areas)) if areas else np.nan


def log_loss(tested: Tested) -> float:
    return -tested.mean(np.log(tested.probabilities[np.arange(len(tested.truth)), tested.truth].clip(1e-15)))


def rmse(tested: Tested) -> float:
    return tested.mean(np.square(tested.predicted - tested.truth)) ** 0.5


def mae(tested: Tested) -> float:
    return tested.mean(np.abs(tested.predicted - tested.truth))


def r2(tested: Tested) -> float:
    return 1 - rmse(tested) ** 2 / (tested.mean(np.square(tested.truth - tested.mean(tested.truth))) or np.nan)


def pearson(tested: Tested, scale: Callable[[np.ndarray], np.ndarray] = np.asarray) -> float:
    """It is 0 where either side is constant."""
    if not (np.ptp(tested.truth) and np.ptp(tested.predicted)):
        return 0.0
    x, y = (values - tested.mean(values) for values in (scale(tested.truth), scale(tested.predicted)))
    return tested.mean(x * y) / (tested.mean(x * x) * tested.mean(y * y)) ** 0.5


def spearman(tested: Tested) -> float:
    return pearson(tested, scipy.stats.rankdata)


def of_share(measure: Measure, tested: Tested) -> Interval:
    """For a value from 0 to 1 to which each class adds alike, so that the smallest classes set its certainty."""
    sizes = np.unique(tested.truth, return_counts=True)[1]
    variance, freedom = jackknife(lambda kept: measure(tested.take(kept)), tested.groups)
    return share_interval(np.clip(measure(tested), 0, 1), variance, len(sizes) ** 2 / np.sum(1 / sizes), freedom)


def of_size(measure: Measure, tested: Tested) -> Interval:
    """For a value from 0 up."""
    return _symmetric(measure, tested, lambda value: np.log(max(value, 1e-300)), np.exp)


def of_correlation(measure: Measure, tested: Tested) -> Interval:
    return _symmetric(measure, tested, lambda value: np.arctanh(np.clip(value, -1 + 1e-15, 1 - 1e-15)), np.tanh)


def _symmetric(measure: Measure, tested: Tested, scale: Callable[[float], float], back: np.ufunc) -> Interval:
    reach = jackknife_reach(lambda kept: scale(measure(tested.take(kept))), tested.groups)
    with np.errstate(over="ignore"):
        low, high = back(scale(measure(tested)) + np.array([-reach, reach]))
    return low, high


def _of_accuracy(measure: Measure, tested: Tested) -> Interval:
    return error_interval(tested.right, tested.groups)


def _of_auc(measure: Measure, tested: Tested) -> Interval:
    return of_share(measure, tested) if tested.positive is None else auc_interval(tested.ranked())


def _of_r2(measure: Measure, tested: Tested) -> Interval:
    low, high = unexplained_interval(tested.truth, tested.predicted - tested.truth, tested.groups)
    return 1 - high, 1 - low


@dataclass(frozen=True)
class Metric:
    """Where a study selects by it, missing a class costs its share to the power of minus `evenness`."""

    task: str
    title: str
    measure: Measure
    interval: Callable[[Measure, Tested], Interval]
    higher_is_better: bool = True
    evenness: float = 1.0


METRICS = {
    "accuracy": Metric("classify", "Accuracy", accuracy, _of_accuracy, evenness=0),
    "balanced_accuracy": Metric("classify", "Balanced accuracy", balanced_accuracy, of_share),
    "macro_f1": Metric("classify", "Macro-F1", macro_f1, of_share, evenness=0.5),
    "auc": Metric("classify", "Area under the ROC curve", auc, _of_auc),
    "auprc": Metric("classify", "Area under the precision-recall curve", auprc, of_share),
    "log_loss": Metric("classify", "Log loss", log_loss, of_size, higher_is_better=False),
    "rmse": Metric("regress", "Root mean squared error", rmse, of_size, higher_is_better=False),
    "mae": Metric("regress", "Mean absolute error", mae, of_size, higher_is_better=False),
    "r2": Metric("regress", "R\N{SUPERSCRIPT TWO}", r2, _of_r2),
    "pearson": Metric("regress", "Pearson's correlation", pearson, of_correlation),
    "spearman": Metric("regress", "Spearman's correlation", spearman, of_correlation),
}
DEFAULT_METRICS = {"classify": "balanced_accuracy", "regress": "rmse"}
