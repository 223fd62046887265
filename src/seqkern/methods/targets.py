"""Numbers as regressors take them."""

from typing import Any

import numpy as np
from sklearn.utils import check_array, column_or_1d

from seqkern.errors import InputError


def check_targets(y: Any, count: int, *, several: bool = True) -> np.ndarray:
    """Return a finite float for each of `count` items or, with `several`, perhaps a row of them."""
    if y is None:
        raise InputError("A regressor requires y to be passed, but the target y is None.")
    y = check_array(y, dtype=np.float64, ensure_2d=False, input_name="y")
    if len(y) != count:
        raise InputError(f"There are {count} items and {len(y)} targets. Give each item one target.")
    if several or y.ndim == 1:
        return y
    if y.shape[1] > 1:
        raise InputError(f"y has {y.shape[1]} columns, and this method takes one. Use KernelRidge or KernelPLS.")
    return column_or_1d(y, warn=True)
