"""Nested selection: try every setting on inner folds, choose, and only then predict the test part."""

import itertools
import math
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from seqkern.gram.definite import Definite
from seqkern.studies.classify.sources import Source
from seqkern.studies.classify.tables import WEIGHT
from seqkern.studies.learners import LEARNERS
from seqkern.studies.plan import Method
from seqkern.studies.splits import Split
from seqkern.studies.units import LINKS


def sweep(source: Source, folds: list[Split]) -> pd.DataFrame:
    """Return the inner error of each setting. Without folds, the errors are NaN."""
    method, labels, numeric = source.method, source.labels, source.labels.dtype.kind == "f"
    wrong = np.zeros((len(method.kernel_settings), len(method.settings)))
    spread = labels[np.concatenate([fold.test for fold in folds])].var() if folds and numeric else 1
    for kernel, fold in itertools.product(range(len(wrong)), folds):
        train, test = source(kernel, fold)
        if LEARNERS[method.learner].needs_definite:  # once for all of the learner's settings
            definite = Definite.of(train)
            train, test = definite.matrix, definite.rows(test)
        fitted = None
        for index, setting in enumerate(method.settings):
            if not (fitted and LEARNERS[method.learner].also_solves(fitted, setting)):
                fitted = fit_learner(method, index, train, labels[fold.train])
                predicted, truth = fitted.predict(test), labels[fold.test]
                errors = np.square(predicted - truth).sum() / (spread or 1) if numeric else np.sum(predicted != truth)
            wrong[kernel, index] += errors
    return sweep_table(method, wrong, [fold.test for fold in folds])


def sweep_table(method: Method, wrong: np.ndarray, held: list[np.ndarray], kernels: Sequence[int] = ()) -> pd.DataFrame:
    """Tabulate the errors on the `held` rows. `wrong` has a row for each kernel setting, or for each of `kernels`."""
    count = sum(map(len, held)) or math.nan
    return pd.DataFrame(
        {"kernel_setting": kernel, "setting": index}
        | method.columns(kernel, index)
        | {"inner_error_pct": 100 * errors / count}
        for kernel, row in zip(kernels or range(len(wrong)), wrong, strict=True)
        for index, errors in enumerate(row)
    )


def select(swept: pd.DataFrame) -> pd.DataFrame:
    """Return the best row at each width, with `chosen` marking the best of all.

    A tie goes to the kernel setting with the least error over all of the learner's settings, then to the first.
    """
    overall = swept.groupby("kernel_setting")["inner_error_pct"].transform("mean")
    ranked = swept.iloc[np.lexsort((overall, swept["inner_error_pct"]))]
    best = ranked.drop_duplicates("width") if "width" in ranked else ranked.head(1)
    return best.assign(chosen=np.arange(len(best)) == 0).sort_index()


def predict_test(source: Source, table: pd.DataFrame, split: Split, best: pd.DataFrame) -> pd.DataFrame:
    """Train on the whole training part with each row of `best`, and predict the test part."""
    tested = table.iloc[split.test].filter(["id", *LINKS, "label"]).assign(split=split.name)
    results = []
    for row in best.to_dict("records"):
        train, test = source(row["kernel_setting"], split)
        fitted = fit_learner(source.method, row["setting"], train, source.labels[split.train])
        columns = {"predicted": fitted.predict(test), "width": row.get("width"), "chosen": row["chosen"]}
        if len(getattr(fitted, "classes_", ())) == 2:
            columns["score"] = fitted.decision_function(test)
        results.append(tested.assign(**columns, **{WEIGHT + name: w for name, w in source.weights().items()}))
    return pd.concat(results)


def fit_learner(method: Method, setting: int, train: Any, labels: np.ndarray) -> Any:
    return LEARNERS[method.learner].build(method.settings[setting]).fit(train, labels)
