"""Items that have nothing in common with a model's support, and would be scored by its intercept alone."""

from contextlib import suppress
from typing import Any

import numpy as np

from seqkern.errors import InputError
from seqkern.gram.maps import KmerMap
from seqkern.gram.maps.base import take
from seqkern.kernels.base import Items

NEGLIGIBLE = 1e-3
"""Of a support item's kernel value with itself. Strings must have no similarity at all."""

PROBES = (4, 64)
"""Most items are related to one of a few support items, which spares the comparison with the others."""


def unrelated(fitted: Any, items: Items) -> np.ndarray:
    """Return which checked items are unrelated to all that an estimator or a feature map keeps."""
    if isinstance(fitted, KmerMap):
        return fitted.unrelated(items)
    found = np.zeros(len(items), bool)
    support = getattr(fitted, "support_items_", getattr(fitted, "landmarks_", None))
    if support is None or not (isinstance(items[0], str) or fitted.profile_.measured):
        return found
    kernel, found = fitted.kernel_, ~found
    probes = [take(support, np.arange(0, len(support), -(-len(support) // count))) for count in PROBES]
    floor = 0 if isinstance(items[0], str) else NEGLIGIBLE * np.abs(kernel.diag(probes[0])).min()
    for some in (*probes, support):
        if (suspects := np.flatnonzero(found)).size:
            with suppress(InputError):  # a band may keep an item apart from all of a few
                found[suspects] = np.abs(kernel(take(items, suspects), some)).max(axis=1) <= floor
    return found
