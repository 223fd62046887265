"""Nested selection: try every setting on inner folds, choose, and only then predict the test part."""

import functools
import itertools
import math
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from seqkern.atomic import PathLike
from seqkern.data.store import ItemStore
from seqkern.gram.stored import StoredGram, submatrix
from seqkern.studies.learners import LEARNERS
from seqkern.studies.plan import Method
from seqkern.studies.splits import Split

Parts = Callable[[int, Split], tuple[Any, Any]]
"""From a kernel setting's index and a split to what a learner trains on and what it predicts from."""


def open_parts(source: Sequence[PathLike]) -> Parts:
    """`source` is a merged matrix and its kernels, or for a learner without a kernel, the features."""
    if len(source) == 1:
        store = ItemStore(*source)
        return lambda kernel, split: (store.take(split.train), store.take(split.test))
    stored = StoredGram(*source)
    return lambda kernel, split: (
        stored.gram(kernel, split.train),
        stored.cross(kernel, split.test, split.train),
    )


def open_inner_parts(source: Sequence[PathLike], train: np.ndarray) -> Parts:
    """The same for the folds of one training part, whose matrix is conditioned once for all of them."""
    if len(source) == 1:
        return open_parts(source)
    conditioned = functools.lru_cache(maxsize=1)(functools.partial(StoredGram(*source).gram, rows=train))

    def parts(kernel: int, fold: Split) -> tuple[np.ndarray, np.ndarray]:
        gram, seen, unseen = conditioned(kernel), np.searchsorted(train, fold.train), np.searchsorted(train, fold.test)
        return submatrix(gram, seen, seen), submatrix(gram, unseen, seen)

    return parts


def sweep(method: Method, parts: Parts, labels: np.ndarray, folds: list[Split]) -> pd.DataFrame:
    """Return the inner error of each setting. Without folds, the errors are NaN."""
    wrong = np.zeros((len(method.kernel_settings), len(method.settings)))
    codes = np.unique(labels, return_inverse=True)[1]
    for kernel, fold in itertools.product(range(len(wrong)), folds):
        train, test = parts(kernel, fold)
        fitted = None
        for index, setting in enumerate(method.settings):
            if not (fitted and LEARNERS[method.learner].also_solves(fitted, setting)):
                fitted = fit_learner(method, index, train, codes[fold.train])
                errors = np.count_nonzero(fitted.predict(test) != codes[fold.test])
            wrong[kernel, index] += errors
    return sweep_table(method, wrong, [fold.test for fold in folds])


def sweep_table(method: Method, wrong: np.ndarray, held: list[np.ndarray], kernels: Sequence[int] = ()) -> pd.DataFrame:
    """Tabulate the errors on the `held` rows. `wrong` has a row for each kernel setting, or for each of `kernels`."""
    count = sum(map(len, held)) or math.nan
    table = pd.DataFrame(
        {"kernel_setting": kernel, "setting": index}
        | method.kernel_settings[kernel]
        | method.settings[index]
        | {"inner_error_pct": 100 * errors / count}
        for kernel, row in zip(kernels or range(len(wrong)), wrong, strict=True)
        for index, errors in enumerate(row)
    )
    return table.drop(columns="random_state", errors="ignore")


def select(swept: pd.DataFrame) -> pd.DataFrame:
    """Return the best row at each width, with `chosen` marking the best of all.

    A tie goes to the kernel setting with the least error over all of the learner's settings, then to the first.
    """
    overall = swept.groupby("kernel_setting")["inner_error_pct"].transform("mean")
    ranked = swept.iloc[np.lexsort((overall, swept["inner_error_pct"]))]
    best = ranked.drop_duplicates("width") if "width" in ranked else ranked.head(1)
    return best.assign(chosen=np.arange(len(best)) == 0).sort_index()


def predict_test(method: Method, parts: Parts, table: pd.DataFrame, split: Split, best: pd.DataFrame) -> pd.DataFrame:
    """Train on the whole training part with each row of `best`, and predict the test part."""
    labels = table["label"].to_numpy()
    tested = table.iloc[split.test].filter(["id", "group", "original", "label"]).assign(split=split.name)
    results = []
    for row in best.to_dict("records"):
        train, test = parts(row["kernel_setting"], split)
        predicted = fit_learner(method, row["setting"], train, labels[split.train]).predict(test)
        results.append(tested.assign(predicted=predicted, width=row.get("width"), chosen=row["chosen"]))
    return pd.concat(results)


def fit_learner(method: Method, setting: int, train: Any, labels: np.ndarray) -> Any:
    return LEARNERS[method.learner].build(method.settings[setting]).fit(train, labels)
