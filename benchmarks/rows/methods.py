"""The kernel methods beside their peers. Unless a title says "precomputed", times include the Gaussian kernel."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
from numpy.testing import assert_allclose
from sklearn import cluster, cross_decomposition, decomposition, kernel_ridge, neighbors, svm
from sklearn.base import is_regressor
from sklearn.datasets import make_blobs
from sklearn.metrics import adjusted_rand_score

import seqkern as sk
from benchmarks.harness import Entry, Race, row

SIZES = (300, 2000)
DIMS, SIGMA = 20, 20.0
KERNEL, GAMMA = sk.Gaussian(SIGMA), 1 / (2 * SIGMA**2)


def _blobs(count: int) -> tuple[np.ndarray, np.ndarray]:
    return make_blobs(count, DIMS, centers=5, cluster_std=4, random_state=0)


def _race(title: str, ours: Callable[[], Any], peer: str, theirs: Callable[[], Any], target: float | None) -> Race:
    return Race(title, Entry("seqkern", ours, 1), [Entry(peer, theirs, 1)], target, "fit")


def _cca(count: int, dims: int, target: float) -> Race:
    from cca_zoo.nonparametric import KCCA

    rng, reg, sigma = np.random.default_rng(0), 0.01, 2.0 * dims**0.5
    hidden = rng.normal(size=(count, 3)) * [1.5, 1, 0.7]
    views = [hidden @ rng.normal(size=(3, dims)) + rng.normal(size=(count, dims)) for _ in range(4)]
    ours = sk.KernelCCA(sk.Gaussian(sigma), 2, reg)
    ridges = [reg * (1 - sk.Gaussian(sigma)(X).mean()) for X in views]
    theirs = KCCA(2, kernel="rbf", gamma=1 / (2 * sigma**2), shrinkage=[ridge / (1 + ridge) for ridge in ridges])
    if count <= SIZES[0]:  # the peer is too slow to run twice on more
        for a, b in zip(ours.fit_transform(views), theirs.fit(views).transform(views), strict=True):
            assert_allclose(np.abs(np.corrcoef(a.T, b.T).diagonal(2)), 1, atol=1e-3)
    title = f"4 views of {count:,} items in {dims} dimensions"
    return _race(title, partial(ours.fit, views), "cca-zoo", partial(theirs.fit, views), target)


@row
def cca() -> Iterator[Race]:
    """Kernel CCA of 4 views of full rank."""
    yield _cca(SIZES[0], DIMS, 2)
    yield _cca(600, DIMS, 2)


@row
def cca_large() -> Iterator[Race]:
    """Kernel CCA of 4 views of 2,000 items, of low rank: at full rank the peer takes minutes."""
    yield _cca(2000, 2, 5)


class _Centroids(neighbors.NearestCentroid):
    """kfda's last step passes an `np.matrix`, which scikit-learn no longer takes."""

    def fit(self, X: Any, y: Any) -> Any:
        with np.errstate(all="ignore"):  # one point a class has no spread
            return super().fit(np.asarray(X), y)


@row
def fda() -> Iterator[Race]:
    """The Fisher discriminant of 5 classes."""
    from kfda import Kfda, kfda

    kfda.NearestCentroid = _Centroids
    for count in SIZES:
        X, y = _blobs(count)
        ours, theirs = sk.KernelFDA(KERNEL), Kfda(4, "rbf", gamma=GAMMA)
        assert (ours.fit(X, y).predict(X) == theirs.fit(X, y).predict(X)).mean() > 0.98
        yield _race(f"{count:,} items", partial(ours.fit, X, y), "kfda", partial(theirs.fit, X, y), 2)


@row
def k_means() -> Iterator[Race]:
    """Kernel k-means with 5 clusters and 10 starts."""
    from tslearn.clustering import KernelKMeans

    for count in SIZES:
        X, _ = _blobs(count)
        ours = sk.KernelKMeans(KERNEL, 5)
        theirs = KernelKMeans(5, "rbf", kernel_params={"gamma": GAMMA}, n_init=10, random_state=0)
        assert adjusted_rand_score(ours.fit(X).labels_, theirs.fit(X).labels_) > 0.98
        yield _race(f"{count:,} items", partial(ours.fit, X), "tslearn", partial(theirs.fit, X), 2)


@row
def sphere() -> Iterator[Race]:
    """The sphere with a tenth outside, against the one-class SVM, which is the same for a unit diagonal."""
    for count, precomputed in [(SIZES[0], False), (SIZES[1], False), (8000, False), (SIZES[1], True)]:
        X = KERNEL(_blobs(count)[0]) if precomputed else _blobs(count)[0]
        ours = sk.EnclosingSphere("precomputed" if precomputed else KERNEL, 0.1)
        theirs = svm.OneClassSVM(kernel="precomputed" if precomputed else "rbf", gamma=GAMMA, nu=0.1)
        assert_allclose(ours.fit(X).decision_function(X), theirs.fit(X).decision_function(X) * 20 / count, atol=1e-3)
        title = f"{count:,} items" + ", precomputed, which only seqkern checks for definiteness" * precomputed
        yield _race(title, partial(ours.fit, X), "scikit-learn", partial(theirs.fit, X), None if precomputed else 2)


@row
def pls() -> Iterator[Race]:
    """PLS with 10 components under the linear kernel, the only one that the peers have, and whose matrix they skip."""
    from ikpls.numpy import PLS

    for count, dims in [(SIZES[0], 20_000), (SIZES[0], 2000), (SIZES[1], DIMS)]:
        rng = np.random.default_rng(0)
        X = rng.normal(size=(count, DIMS)) @ rng.normal(size=(DIMS, dims)) + rng.normal(size=(count, dims))
        y = X[:, 0] + rng.normal(size=count)
        ours, plain = sk.KernelPLS(sk.Linear(), 10), cross_decomposition.PLSRegression(10, scale=False)
        improved = PLS(algorithm=1 if dims > count else 2, scale_X=False, scale_Y=False)
        improved.fit(X, y, 10)
        assert_allclose(ours.fit(X, y).predict(X), plain.fit(X, y).predict(X), atol=1e-5)
        assert_allclose(ours.predict(X), improved.predict(X, 10).ravel(), atol=1e-5)
        rivals = [
            Entry("scikit-learn", partial(plain.fit, X, y), 1),
            Entry("ikpls", partial(improved.fit, X, y, 10), 1),
        ]
        title = f"{count:,} items in {dims:,} dimensions, linear kernel"
        yield Race(title, Entry("seqkern", partial(ours.fit, X, y), 1), rivals, None, "fit")


@row
def wrapped_methods() -> Iterator[Race]:
    """The methods that scikit-learn or SciPy solve for us, on a precomputed matrix. A ratio of 1 is no overhead."""
    name = "precomputed"
    for count in SIZES:
        X, y = _blobs(count)
        gram, z = KERNEL(X), (y - y.mean()) / y.std()
        for ours, theirs in [
            (sk.KernelSVC(name), svm.SVC(kernel=name, C=10)),
            (sk.KernelNuSVC(name, 0.3), svm.NuSVC(kernel=name, nu=0.3)),
            (sk.KernelSVR(name), svm.SVR(kernel=name, C=3)),
            (sk.KernelNuSVR(name), svm.NuSVR(kernel=name, C=3)),
            (sk.KernelRidge(name), kernel_ridge.KernelRidge(0.1, kernel=name)),
            (sk.KernelPCA(name), decomposition.KernelPCA(2, kernel=name)),
            (sk.SpectralClustering(name, 5), cluster.SpectralClustering(5, affinity=name, random_state=0)),
        ]:
            title = f"{type(ours).__name__}, {count:,} items, precomputed"
            given = gram, z if is_regressor(ours) else y
            yield _race(title, partial(ours.fit, *given), "scikit-learn", partial(theirs.fit, *given), None)
