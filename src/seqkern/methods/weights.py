"""The weights of training items."""

from typing import Any

import numpy as np

from seqkern.errors import InputError

type Weights = np.ndarray | None
"""How many times each item counts. With None, each counts once."""


def check_weights(sample_weight: Any, count: int) -> np.ndarray:
    """Return a finite weight of 0 or more for each of `count` items. One number stands for all of them."""
    try:
        weights = np.asarray(sample_weight, dtype=np.float64)
    except TypeError, ValueError:
        raise InputError("sample_weight must hold numbers, one for each item.") from None
    if weights.shape not in ((), (count,)):
        raise InputError(f"There are {count} items and sample_weight has shape {weights.shape}. Give each one weight.")
    weights = np.full(count, weights)
    if (bad := np.flatnonzero(~np.isfinite(weights) | (weights < 0))).size:
        raise InputError(f"sample_weight[{bad[0]}] is {weights[bad[0]]:g}. Weights must be finite, and 0 or more.")
    if not weights.any():
        raise InputError("sample_weight is zero for every item. Give some a weight above zero.")
    return weights
