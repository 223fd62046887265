"""A study spells labels as text, and forgets a table's column names. Its model gets both back."""

from dataclasses import replace
from typing import Any

import numpy as np

from seqkern.data.names import is_table, names_in
from seqkern.methods.model import Model


def as_given(model: Model, X: Any, classes: np.ndarray | None) -> Model:
    """`classes` stand for the model's own, in their order."""
    if classes is not None:
        model.estimator.classes_ = classes
    if is_table(X) and model.about.kind == "series":
        fitted = getattr(model.estimator, "feature_map_", model.estimator)
        fitted.profile_ = replace(fitted.profile_, columns=names_in(X))
    return model
