"""Standardising the frames of series, one dimension at a time."""

from collections.abc import Sequence

import numpy as np


def frame_moments(series: Sequence[np.ndarray]) -> tuple[np.ndarray, np.ndarray]:
    """Return the mean and standard deviation of each dimension over all frames.

    A dimension that varies by no more than rounding error gets a deviation of 1, so that dividing by it
    doesn't blow that error up to the size of the signal.
    """
    frames = sum(len(x) for x in series)
    origin = series[0][0]  # summing differences from one frame keeps the digits of data with a large offset
    mean = origin + sum((x - origin).sum(axis=0) for x in series) / frames
    deviation = np.sqrt(sum(np.square(x - mean).sum(axis=0) for x in series) / frames)
    return mean, np.where(deviation > 16 * np.finfo(float).eps * np.abs(mean), deviation, 1.0)


def standardise(series: Sequence[np.ndarray], mean: np.ndarray, deviation: np.ndarray) -> list[np.ndarray]:
    return [(x - mean) / deviation for x in series]
