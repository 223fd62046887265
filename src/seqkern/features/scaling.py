"""Standardising the frames of series, one dimension at a time."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

WILD = 10
"""A few values are wild if they lie this many times as far from the median as any of the others."""

IGNORED = 1e100
"""The scale of a dimension that never varied. Dividing by it leaves nothing, and unlike infinity, JSON can hold it."""


@dataclass(frozen=True)
class Spread:
    """Each dimension's mean and deviation without its wild values.

    The deviation is 0 where a dimension varies by no more than rounding error. `bounds` has a row of lower and one of
    upper bounds, twice as far out as the values that aren't wild. A dimension without wild values is not bounded.
    """

    mean: np.ndarray
    deviation: np.ndarray
    bounds: np.ndarray

    @classmethod
    def of(cls, series: Sequence[np.ndarray] | np.ndarray) -> Self:
        """The rows of an array count as series of one frame."""
        if isinstance(series, np.ndarray):
            frames, starts = series, np.arange(len(series))
        else:
            frames, starts = np.concatenate(series), np.cumsum([0, *map(len, series[:-1])])
        values = np.array(frames.T, float, order="C")  # a row for each dimension, which sorts quickly
        median = np.sort(values)[:, len(frames) // 2]
        values -= median[:, None]  # which also keeps the digits of data with a large offset
        reach = _tame_reach(gaps := np.abs(values), starts)
        tame = True if (reach == IGNORED).all() else gaps <= reach[:, None]
        mean, deviation = median + values.mean(axis=1, where=tame), values.std(axis=1, where=tame)
        varies = deviation > 16 * np.finfo(float).eps * np.abs(mean)
        return cls(mean, deviation * varies, median + np.outer([-2, 2], reach))

    @property
    def scale(self) -> np.ndarray:
        """What to divide by, so that a dimension that never varied plays no part."""
        return np.where(self.deviation > 0, self.deviation, IGNORED)

    @property
    def has_wild(self) -> bool:
        return bool((self.bounds[1] < IGNORED).any())

    def is_wild(self, frames: np.ndarray) -> np.ndarray:
        return frames != frames.clip(*self.bounds)

    def units(self, standardize: bool) -> tuple[np.ndarray, np.ndarray]:
        """Return what to subtract from frames and what to divide them by. Unless `standardize`, the units stay."""
        if standardize:
            return self.mean, self.scale
        return np.zeros_like(self.mean), np.where(self.deviation > 0, 1.0, IGNORED)


def _tame_reach(gaps: np.ndarray, starts: np.ndarray) -> np.ndarray:
    """Return each row's largest gap from the median that isn't wild, or IGNORED if none is wild.

    Wild values are few: 1% of all, or those of three items if that is more. Events on a flat line, and spikes that
    many items have, are signal. So they are also at most a tenth of the gaps above 0, in at most a third of the items.
    """
    count = gaps.shape[1]
    few = min(max(count // 100, 3 * count // len(starts)), count // 10)
    top = np.sort(gaps)[:, count - few - 1 :]
    allowed = np.arange(few, 0, -1) <= np.count_nonzero(gaps, axis=1)[:, None] // 10
    reach = top[:, :-1].min(axis=1, where=allowed & (top[:, 1:] > WILD * top[:, :-1]), initial=IGNORED)
    holders = (np.maximum.reduceat(gaps, starts, axis=1) > reach[:, None]).sum(axis=1)
    return np.where(3 * holders <= max(len(starts), 3), reach, IGNORED)


def standardise(series: Sequence[np.ndarray], mean: np.ndarray, deviation: np.ndarray) -> list[np.ndarray]:
    return [(x - mean) / deviation for x in series]
