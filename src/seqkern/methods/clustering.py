"""k-means in feature space, and spectral clustering."""

from typing import Any, Self

import numpy as np
from sklearn.base import ClusterMixin
from sklearn.cluster import KMeans
from sklearn.preprocessing import normalize
from sklearn.utils import check_random_state

from seqkern.compute.optimisers import hartigan
from seqkern.errors import InputError
from seqkern.kernels.base import Kernel
from seqkern.methods.base import KernelMethod
from seqkern.methods.solvers import leading_eigen
from seqkern.parameters import check_integer

LEAST_DEGREE = 0.1
"""Spectral clustering raises degrees to this share of the median, so that a few strays don't take a cluster."""


class Clustering(ClusterMixin, KernelMethod):
    """A partition into `n_clusters`, the best of `n_init` starts, numbered in order of first appearance."""

    def __init__(self, kernel: Kernel | str, n_clusters: int = 8, *, n_init: int = 10, random_state: Any = 0) -> None:
        self.kernel = kernel
        self.n_clusters = n_clusters
        self.n_init = n_init
        self.random_state = random_state

    def check_params(self) -> None:
        check_integer("n_clusters", self.n_clusters)
        check_integer("n_init", self.n_init)

    def _check_training(self, X: Any) -> Any:
        self.check_params()
        items = self._check_items(X, reset=True)
        if len(items) < self.n_clusters:
            raise InputError(f"n_samples={len(items)} items can't fill n_clusters={self.n_clusters}. Ask for fewer.")
        return items


class KernelKMeans(Clustering):
    """Minimise `inertia_`, the summed squared distances in feature space from the items to their clusters' means."""

    def fit(self, X: Any, y: Any = None, sample_weight: Any = None) -> Self:
        every = self._check_training(X)
        items, y, weights, kept = self._weigh(every, y, sample_weight)
        if len(kept) < self.n_clusters:
            raise InputError(f"Only {len(kept)} items have a weight above 0, too few for n_clusters={self.n_clusters}.")
        weights = np.ones(len(kept)) if weights is None else weights
        gram, rng = np.ascontiguousarray(self._fit_symmetric(items, y)), check_random_state(self.random_state)
        tolerance = 1e-14 * weights.sum() * max(np.abs(gram.diagonal()).max(), np.abs(gram[0]).max())
        starts = [_seed(gram, weights, self.n_clusters, rng) for _ in range(self.n_init)]
        inertias = np.array([hartigan(gram, weights, labels, self.n_clusters, tolerance) for labels in starts])
        best = np.argmax(inertias <= inertias.min() + tolerance)
        self.labels_, self.inertia_ = _renumber(starts[best]), float(inertias[best])
        members = weights[:, None] * (self.labels_[:, None] == np.arange(self.n_clusters))
        self.dual_coef_ = members / members.sum(axis=0)
        self.centre_squares_ = (self.dual_coef_ * (gram @ self.dual_coef_)).sum(axis=0)
        self._keep(every, kept)
        if len(kept) < len(every):  # the items without weight join the nearest mean
            labels, self.labels_ = self.labels_, self.predict(X)
            self.labels_[kept] = labels
        return self

    def predict(self, X: Any) -> np.ndarray:
        """Return the cluster with the nearest mean."""
        return self._map_rows(X, lambda values: (self.centre_squares_ - 2 * values @ self.dual_coef_).argmin(axis=1))


class SpectralClustering(Clustering):
    """k-means on the rows of the leading eigenvectors of D^-1/2 A D^-1/2, scaled to length 1.

    A is the kernel matrix without its diagonal and its negative values, and D holds its row sums. An item that
    is similar to no other has no say in the clusters, and joins the largest. Equal items count once, since a few
    copies of one text would otherwise take a cluster for themselves.
    """

    def fit(self, X: Any, y: Any = None) -> Self:
        affinity = self._fit_symmetric(self._check_training(X), y).clip(0)
        originals = _originals(affinity, self.n_clusters)
        copies = np.flatnonzero(originals != np.arange(len(originals)))
        affinity[copies] = affinity[:, copies] = 0
        np.fill_diagonal(affinity, 0)
        degrees = affinity.sum(axis=1)
        linked = degrees > 1e-12 * degrees.max()
        if linked.sum() < self.n_clusters:
            raise InputError(
                f"Only {linked.sum()} of n_samples={len(linked)} items have a positive kernel value with another, too "
                f"few for n_clusters={self.n_clusters}. Use a broader kernel, or KernelKMeans."
            )
        scales = linked / np.sqrt(degrees.clip(LEAST_DEGREE * np.median(degrees[linked])))
        affinity *= scales
        affinity *= scales[:, None]
        np.fill_diagonal(affinity, linked)  # adding I keeps the eigenvectors, and makes no eigenvalue negative
        vectors = leading_eigen(affinity, self.n_clusters)[1]
        lengths = np.linalg.norm(vectors, axis=1)
        placed = linked & (lengths > 1e-8 * lengths.max())
        self.embedding_ = normalize(vectors * placed[:, None])[originals]
        means = KMeans(self.n_clusters, n_init=self.n_init, random_state=self.random_state).fit(self.embedding_[placed])
        labels = np.full(len(placed), np.bincount(means.labels_).argmax())
        labels[placed] = means.labels_
        self.labels_ = _renumber(labels[originals])
        return self


def _originals(gram: np.ndarray, clusters: int) -> np.ndarray:
    """Return the first item that equals each, unless that leaves too few for their ties to shape the clusters."""
    own = gram.diagonal()
    equal = (gram >= own * (1 - 1e-12)) & (gram <= own * (1 + 1e-12)) & (own > 0)
    equal &= equal.T
    np.fill_diagonal(equal, True)
    firsts = equal.argmax(axis=1)
    return firsts if len(set(firsts)) > 4 * clusters else np.arange(len(gram))


def _seed(gram: np.ndarray, weights: np.ndarray, count: int, rng: np.random.RandomState) -> np.ndarray:
    """Pick `count` different items by greedy k-means++, and give each item the label of the nearest."""
    diagonal, labels = gram.diagonal().copy(), np.zeros(len(gram), dtype=np.int64)
    nearest, free = np.full(len(gram), np.inf), np.ones(len(gram))
    for label in range(count):
        odds = np.cumsum(weights * (nearest if label and nearest.any() else free))
        picks = np.searchsorted(odds, odds[-1] * rng.random(2 + int(np.log(count)) if label else 1), side="right")
        squares = np.minimum(nearest, (diagonal[picks, None] + diagonal - 2 * gram[picks]).clip(0))
        best = (weights * squares).sum(axis=1).argmin()
        labels[squares[best] < nearest] = labels[picks[best]] = label
        nearest, free[picks[best]] = squares[best], 0
    return labels


def _renumber(labels: np.ndarray) -> np.ndarray:
    _, first, codes = np.unique(labels, return_index=True, return_inverse=True)
    return first.argsort().argsort()[codes]
