"""How good each run is beside the trivial baseline, and where it fails. The exact and the streamed route share this."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from seqkern.data.dataset import Item
from seqkern.data.results import write_table
from seqkern.data.store import write_items
from seqkern.studies.folder import CURVES, MISTAKEN, Folder, table_paths
from seqkern.studies.intervals import error_interval
from seqkern.studies.notes import published_table
from seqkern.studies.supervised.auc import roc_curve
from seqkern.studies.supervised.judge import Judge
from seqkern.studies.supervised.metrics import METRICS
from seqkern.studies.supervised.tables import RUN
from seqkern.studies.supervised.tested import Tested

type Run = tuple[str, str]
MOST_MISTAKES, MOST_POINTS, BINS = 8, 400, 10
CLASS_FILES = [*table_paths("classes", "auc"), CURVES]
MISTAKE_FILES = [*table_paths("mistakes"), MISTAKEN]


def metrics_table(runs: Mapping[Run, Tested], task: str, usual: np.ndarray) -> pd.DataFrame:
    """The baseline knows only what is `usual` in training: the share of each class, or the mean target."""
    rows = []
    for run, tested in runs.items():
        guess = np.full(len(tested.truth), usual.argmax() if task == "classify" else usual.item())
        trivial = replace(tested, predicted=guess, probabilities=np.broadcast_to(usual, tested.probabilities.shape))
        for name, metric in METRICS.items():
            if metric.task == task:
                value = metric.measure(tested)
                interval = (value, value) if np.isnan(value) else metric.interval(metric.measure, tested)
                rows.append([*run, name, value, *interval, metric.measure(trivial)])
    return pd.DataFrame(rows, columns=[*RUN, "metric", "value", "ci_low", "ci_high", "baseline"])


def write_classes(folder: Folder, runs: Mapping[Run, Tested], judge: Judge, counts: Sequence[int], saved: Run) -> None:
    """Write the metrics of a classification, and `CLASS_FILES`. `counts` has the training items of each class."""
    metrics = metrics_table(runs, "classify", np.array(counts) / sum(counts))
    classes = [[*run, *row] for run, tested in runs.items() for row in _classes(tested, judge)]
    columns = [*RUN, "label", "positive", "n_test", "precision", "recall", "recall_low", "recall_high", "f1"]
    folder.write(metrics=metrics, classes=pd.DataFrame(classes, columns=columns).round(4))
    if judge.positive is not None and len(ranked := runs[saved].ranked()):
        aucs = metrics.query("metric == 'auc'").rename(columns={"value": "auc"})[[*RUN, "auc", "ci_low", "ci_high"]]
        sizes = {"n_positive": ranked["positive"].sum(), "n_negative": (~ranked["positive"]).sum()}
        folder.write(
            auc=beside_published(aucs.round(4).assign(label=judge.positive, **sizes), published_table(folder.plan))
        )
    curves = [
        pd.DataFrame({"method": run[0], "features": run[1]} | curve)
        for run, tested in runs.items()
        for curve in _curves(tested, judge, run == saved)
    ]
    write_table(folder / CURVES, pd.concat(curves))


def beside_published(aucs: pd.DataFrame, published: pd.DataFrame) -> pd.DataFrame:
    if "auc" not in published:
        return aucs
    theirs = published.dropna(subset="auc").set_index("method")[["auc", "corpus", "source"]]
    return aucs.join(theirs.add_prefix("published_"), on="method")


def _classes(tested: Tested, judge: Judge) -> Iterator[list[object]]:
    found, sizes = tested.by_class(tested.truth, tested.right), tested.by_class(tested.truth)
    called = tested.by_class(tested.predicted)
    with np.errstate(invalid="ignore"):
        precision, recall, f1 = found / called, found / sizes, 2 * found / (sizes + called)
    for k, label in enumerate(judge.classes):
        own = tested.truth == k
        interval = error_interval(tested.right[own], tested.groups[own]) if own.any() else (np.nan, np.nan)
        yield [label, label == judge.positive, int(sizes[k]), precision[k], recall[k], *interval, f1[k]]


def _curves(tested: Tested, judge: Judge, saved: bool) -> Iterator[dict[str, object]]:
    """With two classes, every run has curves. Otherwise only the one that is saved does."""
    if judge.positive is not None and len(ranked := tested.ranked()):
        yield {"curve": "roc", "label": judge.positive} | _thinned(*roc_curve(ranked))
    for sought in tested.sought if saved or judge.positive is not None else ():
        precision, recall = tested.precision_recall(sought)
        yield {"curve": "precision-recall", "label": judge.classes[sought]} | _thinned(recall, precision)
    if saved:
        yield {"curve": "calibration", "label": judge.positive or ""} | reliability(tested)


def reliability(tested: Tested) -> dict[str, Any]:
    """Bin the probabilities of the positive class, or else of the likeliest, and say how often each bin comes true."""
    named = tested.probabilities.argmax(axis=1) if tested.positive is None else tested.positive
    stated = tested.probabilities[np.arange(len(tested.truth)), named]
    bins = np.unique(np.minimum(stated * BINS, BINS - 1).astype(int), return_inverse=True)[1]
    sizes = np.bincount(bins)
    return {"x": np.bincount(bins, stated) / sizes, "y": np.bincount(bins, tested.truth == named) / sizes, "n": sizes}


def _thinned(x: np.ndarray, y: np.ndarray) -> dict[str, Any]:
    """Keep every point at the start, which a logarithmic axis stretches."""
    kept = np.unique(np.r_[np.geomspace(1, len(x), MOST_POINTS), np.linspace(1, len(x), MOST_POINTS)].round()) - 1
    return {"x": x[kept.astype(int)], "y": y[kept.astype(int)]}


def worst(predictions: pd.DataFrame) -> pd.DataFrame:
    """Return a run's most confident mistakes, or a regression's largest."""
    if "probability" in predictions:
        return predictions[predictions["label"] != predictions["predicted"]].nlargest(MOST_MISTAKES, "probability")
    gaps = (predictions["predicted"] - predictions["label"].astype(float)).abs()
    return predictions.loc[gaps[gaps > 0].nlargest(MOST_MISTAKES).index]


def write_mistakes(folder: Folder, mistakes: pd.DataFrame, items: Sequence[Item]) -> None:
    folder.write(mistakes=mistakes.filter([*RUN, "id", "label", "predicted", "probability"]))
    write_items(folder / MISTAKEN, items)
