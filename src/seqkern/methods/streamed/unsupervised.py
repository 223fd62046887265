"""Principal components and k-means on a feature map."""

from typing import Any, Self

import numpy as np
from sklearn.base import ClassNamePrefixFeaturesOutMixin, ClusterMixin, TransformerMixin
from sklearn.cluster import KMeans
from sklearn.metrics import euclidean_distances
from sklearn.utils import check_random_state

from seqkern.errors import InputError
from seqkern.gram.maps.base import SAMPLE_ITEMS, FeatureMap, take
from seqkern.methods.moments import Moments, class_sums
from seqkern.methods.solvers import solve_pca
from seqkern.methods.streamed.base import Source, StreamMethod, chunks, variance_noise
from seqkern.parameters import check_integer

STARTS = 10
MOST_PASSES = 20
SETTLED = 1e-3
"""Passes end when no more than this share of the items change their cluster."""


class StreamPCA(ClassNamePrefixFeaturesOutMixin, TransformerMixin, StreamMethod):
    """`KernelPCA` on a feature map. Each direction's largest weight is positive.

    `explained_variance_ratio_` is a share of the features' variance, which for landmarks is less than the kernel's.
    """

    def __init__(self, feature_map: FeatureMap | str, n_components: int = 2) -> None:
        self.feature_map = feature_map
        self.n_components = n_components

    def check_params(self) -> None:
        check_integer("n_components", self.n_components)

    def transform(self, X: Any) -> np.ndarray:
        return self._evaluate(X)

    def _solve(self, moments: Moments) -> None:
        covariance, noise = moments.covariance, variance_noise(moments)
        values, self.coef_ = solve_pca(covariance, self.n_components, noise)
        self.intercept_ = -moments.mean @ self.coef_
        self.explained_variance_ = values * moments.count / max(moments.count - 1, 1)
        self.explained_variance_ratio_ = values / max(covariance.trace(), noise)

    @property
    def _n_features_out(self) -> int:
        return len(self.explained_variance_)


class StreamKMeans(ClassNamePrefixFeaturesOutMixin, TransformerMixin, ClusterMixin, StreamMethod):
    """k-means on a feature map: the best of several k-means++ starts on a sample, then Lloyd's passes over all items.

    `fit_moments` takes the means of the classes as `cluster_centers_`, which ends one pass where the labels are
    the clusters that `predict` gave.
    """

    def __init__(self, feature_map: FeatureMap | str, n_clusters: int = 8, random_state: Any = 0) -> None:
        self.feature_map = feature_map
        self.n_clusters = n_clusters
        self.random_state = random_state

    def check_params(self) -> None:
        check_integer("n_clusters", self.n_clusters, most=SAMPLE_ITEMS)

    def fit(self, X: Any, y: Any = None) -> Self:
        self.check_params()
        source, rng = self._fit_source(X), check_random_state(self.random_state)
        if (count := len(source.items)) < self.n_clusters:
            raise InputError(f"n_samples={count} items can't fill n_clusters={self.n_clusters}. Ask for fewer.")
        sample = source.features(take(source.items, np.sort(rng.permutation(count)[:SAMPLE_ITEMS])))
        start = KMeans(self.n_clusters, n_init=STARTS, random_state=rng).fit(sample)
        self.cluster_centers_, self.labels_ = start.cluster_centers_, start.labels_.astype(np.int64)
        if count > len(sample):
            self._refine(source)
        self.feature_map_, self.columns_ = source.map, source.columns
        return self

    def predict(self, X: Any) -> np.ndarray:
        """Return the index of the nearest centre."""
        return self._map_rows(X, self._nearest)

    def transform(self, X: Any) -> np.ndarray:
        """Return the distance to each centre."""
        return self._map_rows(X, lambda F: euclidean_distances(F, self.cluster_centers_))

    @property
    def _n_features_out(self) -> int:
        return len(self.cluster_centers_)

    def _solve(self, moments: Moments) -> None:
        if not len(moments.classes):
            raise InputError("These moments have no classes to take as clusters. Add the rows with their clusters.")
        self.cluster_centers_ = moments.means.copy()
        self.__dict__.pop("labels_", None)  # those of an earlier fit

    def _nearest(self, F: np.ndarray) -> np.ndarray:
        origin = self.cluster_centers_.mean(axis=0)  # measuring from here keeps the digits of features with an offset
        centres = self.cluster_centers_ - origin
        return (F @ centres.T - centres @ origin - np.square(centres).sum(axis=1) / 2).argmax(axis=1)

    def _refine(self, source: Source) -> None:
        self.labels_ = np.full(len(source.items), -1)
        for passes_left in reversed(range(MOST_PASSES)):
            sums, before = np.zeros_like(self.cluster_centers_), self.labels_.copy()
            for part, F in chunks([source]):
                self.labels_[part] = self._nearest(F)
                sums += class_sums(F, self.labels_[part], self.n_clusters)
            if not passes_left or np.mean(self.labels_ != before) <= SETTLED:
                return  # with the centres that gave the labels
            counts = np.bincount(self.labels_, minlength=self.n_clusters)[:, None]
            np.divide(sums, counts, out=self.cluster_centers_, where=counts > 0)
