"""The series that the rows share."""

import tempfile
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path

import numpy as np
from scipy.spatial.distance import pdist

from seqkern.data.series import Series
from seqkern.features.scaling import Spread, standardise


@cache
def an4_mfccs(deltas: bool = False) -> Series:
    """Return the standardised MFCCs of the AN4 E-set: 13 a frame, or 39 with deltas."""
    from seqkern.data.corpora import an4
    from seqkern.features.mfcc import mfcc

    with tempfile.TemporaryDirectory() as folder:
        an4.fetch(Path(folder))
        data = an4.load(Path(folder))
        series = [mfcc(waveform, data.about.sample_rate, deltas) for waveform in data.items]
    return standardise(series, *Spread.of(series).units(standardize=True))


def noise(lengths: Iterable[int], dims: int = 1) -> Series:
    rng = np.random.default_rng(0)
    return [rng.normal(size=(length, dims)) for length in lengths]


def walks(lengths: Iterable[int], dims: int = 1) -> Series:
    series = [steps.cumsum(axis=0) for steps in noise(lengths, dims)]
    return standardise(series, *Spread.of(series).units(standardize=True))


def median_distance(X: Series) -> float:
    frames = np.concatenate(X)
    return float(np.median(pdist(np.random.default_rng(0).permutation(frames)[:1000])))


def cells(X: Sequence[np.ndarray], Y: Sequence[np.ndarray] | None = None, diagonal: bool = True) -> float:
    """Count the table cells of X against Y, or of one triangle of X against itself."""
    lengths = np.array([len(x) for x in X], dtype=float)
    if Y is not None:
        return lengths.sum() * sum(len(y) for y in Y)
    return (lengths.sum() ** 2 + (1 if diagonal else -1) * np.square(lengths).sum()) / 2
