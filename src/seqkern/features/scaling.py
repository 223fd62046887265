"""Standardising the frames of series, one dimension at a time."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

WILD = 10
"""A value is wild if it lies this many times as far from the median as all but a few of the others do."""

IGNORED = 1e100
"""The scale of a dimension that never varied. Dividing by it leaves nothing, and unlike infinity, JSON can hold it."""


@dataclass(frozen=True)
class Spread:
    """Each dimension's mean and deviation without its wild values, which lie outside `low` to `high`.

    The deviation is 0 where a dimension varies by no more than rounding error.
    """

    mean: np.ndarray
    deviation: np.ndarray
    low: np.ndarray
    high: np.ndarray

    @classmethod
    def of(cls, series: Sequence[np.ndarray] | np.ndarray) -> Self:
        """A few values are 1% of them, or those of three items if that is more. Rows of an array are items.

        They are at most a tenth of the values that leave the median, so that rare events on a flat line are not wild.
        """
        frames = series if isinstance(series, np.ndarray) else np.concatenate(series)
        values = np.array(frames.T, float, order="C")  # a row for each dimension, which sorts quickly
        count = values.shape[1]
        median = np.sort(values)[:, count // 2]
        values -= median[:, None]  # which also keeps the digits of data with a large offset
        gaps = np.abs(values)
        few = np.minimum(max(count // 100, 3 * count // len(series)), np.count_nonzero(gaps, axis=1) // 10)
        reach = WILD * np.sort(gaps)[np.arange(len(gaps)), count - 1 - few]
        tame = gaps <= reach[:, None]
        mean, deviation = median + values.mean(axis=1, where=tame), values.std(axis=1, where=tame)
        varies = deviation > 16 * np.finfo(float).eps * np.abs(mean)
        return cls(mean, deviation * varies, median - reach, median + reach)

    @property
    def scale(self) -> np.ndarray:
        """What to divide by, so that a dimension that never varied plays no part."""
        return np.where(self.deviation > 0, self.deviation, IGNORED)

    def is_wild(self, frames: np.ndarray) -> np.ndarray:
        return ((frames < self.low) | (frames > self.high)) & (self.deviation > 0)


def frame_scales(series: Sequence[np.ndarray] | np.ndarray, standardize: bool = True) -> tuple[np.ndarray, np.ndarray]:
    """Return what to subtract from frames and what to divide them by. Unless `standardize`, units stay as they are."""
    spread = Spread.of(series)
    if standardize:
        return spread.mean, spread.scale
    return np.zeros_like(spread.mean), np.where(spread.deviation > 0, 1.0, IGNORED)


def standardise(series: Sequence[np.ndarray], mean: np.ndarray, deviation: np.ndarray) -> list[np.ndarray]:
    return [(x - mean) / deviation for x in series]
