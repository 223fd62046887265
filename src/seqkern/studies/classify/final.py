"""The model that a study saves."""

from typing import Any

import numpy as np
import pandas as pd

from seqkern.data.dataset import About
from seqkern.data.views import View
from seqkern.methods.model import Model
from seqkern.studies.classify.selection import fit_learner, select
from seqkern.studies.classify.sources import Source
from seqkern.studies.plan import VIEW, Method
from seqkern.studies.splits import Split


def choose_model(swept: pd.DataFrame) -> dict[str, Any]:
    """Return the method, features and settings with the least inner error, averaged over the splits.

    A method that was not cross-validated is chosen only where no other was.
    """
    keys = ["method", "features", "kernel_setting", "setting"]
    means = swept.groupby(keys, sort=False, as_index=False)["inner_error_pct"].mean()
    best = pd.concat(select(run) for _, run in means.groupby(["method", "features"], sort=False))
    return best.sort_values("inner_error_pct", kind="stable").to_dict("records")[0]


def fit_final(source: Source, choice: dict[str, Any], train: np.ndarray, about: About, views: dict[str, View]) -> Model:
    """Fit on all the training items."""
    method, index = source.method, choice["kernel_setting"]
    seen, _ = source(index, Split("", train, train[:1]))
    estimator = fit_learner(method, choice["setting"], seen, source.labels[train])
    if method.kernel:
        kernel, items = source.fitted_kernel(index, train)
        estimator.attach(kernel, [items[row] for row in estimator.support_], items)
    names = method.reads(choice["features"])
    read = [views[name.removeprefix(VIEW)] if name.startswith(VIEW) else View("", about, name) for name in names]
    return Model(estimator, about, views=read) if len(read) > 1 or read[0].name else Model(estimator, about, names[0])


def model_table(method: Method, choice: dict[str, Any], count: int) -> pd.DataFrame:
    settings = method.columns(choice["kernel_setting"], choice["setting"])
    row = {"method": method.name, "features": choice["features"], **settings, "n_train": count}
    return pd.DataFrame([row | {"inner_error_pct": choice["inner_error_pct"]}])
