"""Class labels as classifiers take them."""

from typing import Any

import numpy as np
from sklearn.utils import column_or_1d
from sklearn.utils.multiclass import check_classification_targets

from seqkern.errors import InputError


def check_labels(y: Any, count: int) -> np.ndarray:
    """Return one label for each of `count` items, in two classes or more."""
    y = column_or_1d(y, warn=True)
    if len(y) != count:
        raise InputError(f"There are {count} items and {len(y)} labels. Give each item one label.")
    if y.dtype == object:  # as pandas gives them; a model that holds objects can't be saved without pickle
        if missing := [i for i, label in enumerate(y) if label is None or label != label]:
            raise InputError(f"Item {missing[0]} has no label. Give it one, or leave it out.")
        y = np.array(y.tolist())
    check_classification_targets(y)
    if (y == y[0]).all():
        raise InputError(f"y has one class only, {y[0]}. A classifier needs two classes or more.")
    return y
