"""Squared distances between vectors."""

import numpy as np

from seqkern.compute.jit import jit
from seqkern.compute.vector import LANES, fma, load, splat, store

PANEL = 256  # points of Y that are laid out together


def squared_distances(X: np.ndarray, Y: np.ndarray) -> np.ndarray:
    """Sum direct differences, which don't cancel. One pair a lane keeps the order of each sum, and so symmetry."""
    squares = np.empty((len(X), len(Y)))  # NumPy asks for huge pages, which numba does not
    _fill(X, Y, squares)
    return squares


@jit
def _fill(X: np.ndarray, Y: np.ndarray, squares: np.ndarray) -> None:
    dims, last = X.shape[1], np.empty(LANES)
    panel = np.empty((-(-min(len(Y), PANEL) // LANES), dims, LANES))
    for start in range(0, len(Y), PANEL):
        count = min(PANEL, len(Y) - start)
        for j in range(count + -count % LANES):
            point, block, lane = Y[start + min(j, count - 1)], np.uint64(j // LANES), np.uint64(j % LANES)
            for d in range(dims):
                panel[block, d, lane] = point[d]
        for i in range(len(X)):
            for j in range(0, count, LANES):
                sums = splat(0.0, LANES)
                for d in range(dims):
                    difference = load(panel, (j // LANES, d, 0), LANES) - X[i, d]
                    sums = fma(difference, difference, sums)
                if j + LANES <= count:
                    store(squares, (i, start + j), sums, LANES)
                else:
                    store(last, 0, sums, LANES)
                    for k in range(count - j):
                        squares[i, start + j + k] = last[k]
