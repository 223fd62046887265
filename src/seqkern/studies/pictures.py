"""The arrays that figures are drawn from, where a table won't do."""

from dataclasses import dataclass

import numpy as np

from seqkern.records import Arrays

MOST_ITEMS = 800  # in a matrix
MOST_POINTS = 5000  # in a scatter plot


def thinned(rows: np.ndarray) -> np.ndarray:
    """Keep as many evenly spaced rows as a picture can show."""
    return rows[np.linspace(0, len(rows) - 1, min(len(rows), MOST_ITEMS)).round().astype(int)]


@dataclass(frozen=True)
class Alignment(Arrays):
    """Two series of one class, their best path, and the share of K that passes through each cell."""

    ids: np.ndarray
    label: np.ndarray
    x: np.ndarray
    y: np.ndarray
    path: np.ndarray
    shares: np.ndarray


@dataclass(frozen=True)
class Conditioning(Arrays):
    """A training matrix, sorted by class, as raw log K, with a unit diagonal, and as the classifier sees it."""

    labels: np.ndarray
    log: np.ndarray
    unit: np.ndarray
    conditioned: np.ndarray
    conditioning: np.ndarray


@dataclass(frozen=True)
class Matrices(Arrays):
    """The matrices of several kernels, over items sorted by `blocks`."""

    kernels: np.ndarray
    blocks: np.ndarray
    grams: np.ndarray


@dataclass(frozen=True)
class Spheres(Arrays):
    """Points in a plane, and each sphere's decision function on a square grid over it: negative outside."""

    titles: np.ndarray
    points: np.ndarray
    grid: np.ndarray
    values: np.ndarray
    outside: np.ndarray
