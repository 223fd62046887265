"""The weights under which a sum of kernel matrices aligns best with the labels."""

from collections.abc import Sequence

import numpy as np
import scipy

SAMPLE_ITEMS = 2000


def sample_rows(count: int) -> np.ndarray:
    return np.sort(np.random.default_rng(0).permutation(count)[:SAMPLE_ITEMS])


def halves(rows: np.ndarray, y: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Part the rows so that each label's earlier half is in the first part. Neighbours, often alike, stay together."""
    labels = np.zeros(len(y)) if y.dtype.kind == "f" else y
    earlier = np.zeros(len(rows), bool)
    for label in np.unique(labels):
        own = np.flatnonzero(labels == label)
        earlier[own[: (len(own) + 1) // 2]] = True
    return rows[earlier], rows[~earlier if not earlier.all() else earlier]


def variance(gram: np.ndarray) -> float:
    """The items' mean squared distance from their mean in feature space, or 1 where they have none."""
    own = gram.diagonal().mean()
    return float(own - gram.mean()) if own - gram.mean() > 1e-12 * abs(own) else 1.0


def aligned_weights(grams: Sequence[np.ndarray], y: np.ndarray) -> np.ndarray:
    """Return the w >= 0 for which the centred sum of w_i K_i is nearest the centred kernel of y.

    Floats are targets, and any other y holds classes. Diagonals are left out: an item always shares its own label,
    so a kernel of noise, which is little but its diagonal, would seem to align.
    """
    if len(y) < 4:
        return np.zeros(len(grams))
    targets = y.reshape(len(y), -1) if y.dtype.kind == "f" else (y[:, None] == np.unique(y)).astype(float)
    targets = targets - targets.mean(axis=0)
    columns = np.stack([_centred(gram).ravel() for gram in grams])
    lengths = np.linalg.norm(columns, axis=1)
    useful = lengths > 1e-12 * len(y) * np.array([np.abs(gram).max() for gram in grams])
    lengths[~useful] = np.inf
    cosines = columns @ columns.T / np.outer(lengths, lengths)
    root = scipy.linalg.cholesky(cosines + 1e-10 * np.eye(len(grams)))
    alignments = columns @ _centred(targets @ targets.T).ravel() / lengths
    return scipy.optimize.nnls(root, scipy.linalg.solve_triangular(root, alignments, "T"))[0] / lengths


def _centred(gram: np.ndarray) -> np.ndarray:
    """Székely and Rizzo's U-centring: a zero diagonal, and rows and columns that add up to 0."""
    n, sums = len(gram), gram.sum(axis=0) - gram.diagonal()
    centred = gram - sums / (n - 2)
    centred -= (sums / (n - 2) - sums.sum() / (n - 1) / (n - 2))[:, None]
    np.fill_diagonal(centred, 0)
    return centred
