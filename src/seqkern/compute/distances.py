"""Squared distances between vectors."""

import numpy as np

from seqkern.compute.jit import jit


@jit
def squared_distances(X: np.ndarray, Y: np.ndarray) -> np.ndarray:
    """Sum direct differences, which don't cancel. One pair a lane keeps the order of each sum, and so symmetry."""
    dims, lanes = X.shape[1], 128
    squares, columns = np.empty((len(X), len(Y))), np.zeros((dims + -dims % 4, lanes))
    point, sums = np.zeros(len(columns)), np.empty(lanes)
    for start in range(0, len(Y), lanes):
        count = min(lanes, len(Y) - start)
        for j in range(count):
            for d in range(dims):
                columns[d, j] = Y[start + j, d]
        for i in range(len(X)):
            for d in range(dims):
                point[d] = X[i, d]
            sums[:] = 0
            for d in range(0, dims, 4):
                p, q, r, s = point[d], point[d + 1], point[d + 2], point[d + 3]
                P, Q, R, S = columns[d], columns[d + 1], columns[d + 2], columns[d + 3]
                for j in range(count):
                    sums[j] += ((P[j] - p) ** 2 + (Q[j] - q) ** 2) + ((R[j] - r) ** 2 + (S[j] - s) ** 2)
            row = squares[i, start:]
            for j in range(count):
                row[j] = sums[j]
    return squares
