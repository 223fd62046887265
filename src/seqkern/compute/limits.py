"""The range of values and widths within which no square or exponent overflows."""

from collections.abc import Sequence

import numpy as np

from seqkern.errors import InputError

LARGEST = 1e60


def check_magnitude(frames: np.ndarray) -> np.ndarray:
    largest = max(frames.max(), -frames.min())
    if largest > LARGEST:
        raise InputError(f"A series has a value of size {largest:.3g}, above {LARGEST:g}. Rescale the data.")
    return frames


def check_sigmas(sigmas: Sequence[float] | np.ndarray) -> np.ndarray:
    widths = np.array(sigmas, dtype=np.float64, ndmin=1)
    if widths.ndim > 1 or not widths.size or not all(1 / LARGEST <= width <= LARGEST for width in widths.tolist()):
        raise InputError(f"sigma is {sigmas}. Give widths from {1 / LARGEST:g} to {LARGEST:g}.")
    return widths
