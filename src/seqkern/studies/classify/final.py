"""The model that a study saves."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from seqkern.atomic import PathLike
from seqkern.data.store import ItemStore
from seqkern.gram.stored import StoredGram
from seqkern.studies.classify.selection import fit_learner, select
from seqkern.studies.plan import Method


def choose_model(swept: pd.DataFrame) -> dict[str, Any]:
    """Return the method, features and settings with the least inner error, averaged over the splits.

    A method that was not cross-validated is chosen only where no other was.
    """
    keys = ["method", "features", "kernel_setting", "setting"]
    means = swept.groupby(keys, sort=False, as_index=False)["inner_error_pct"].mean()
    best = pd.concat(select(run) for _, run in means.groupby(["method", "features"], sort=False))
    return best.sort_values("inner_error_pct", kind="stable").to_dict("records")[0]


def fit_final(
    method: Method,
    choice: dict[str, Any],
    gram: Sequence[PathLike],
    store: ItemStore,
    labels: np.ndarray,
    train: np.ndarray,
) -> Any:
    """Fit on all the training items. `gram` is their merged matrix and its kernels, if the method reads one."""
    if method.kernel is None:
        return fit_learner(method, choice["setting"], store.take(train), labels[train])
    stored, index = StoredGram(*gram), choice["kernel_setting"]
    estimator = fit_learner(method, choice["setting"], stored.gram(index, train), labels[train])
    return estimator.attach(stored.sweep.kernels[index], store.take(train[estimator.support_]))


def model_table(method: Method, choice: dict[str, Any], count: int) -> pd.DataFrame:
    settings = method.kernel_settings[choice["kernel_setting"]] | method.settings[choice["setting"]]
    row = {"method": method.name, "features": choice["features"], **settings, "n_train": count}
    return pd.DataFrame([row | {"inner_error_pct": choice["inner_error_pct"]}]).drop(
        columns="random_state", errors="ignore"
    )
