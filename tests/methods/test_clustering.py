import numpy as np
import pytest
from numpy.testing import assert_array_equal
from reference.matrices import indefinite
from scipy.linalg import block_diag
from sklearn import cluster
from sklearn.datasets import make_blobs, make_circles
from sklearn.metrics import adjusted_rand_score

import seqkern as sk


def test_k_means_with_a_linear_kernel_matches_scikit_learn():
    X, _ = make_blobs(200, centers=4, cluster_std=0.8, random_state=0)
    ours, theirs = sk.KernelKMeans(sk.Linear(), 4).fit(X[:150]), cluster.KMeans(4, n_init=10, random_state=0)
    assert ours.inertia_ == pytest.approx(theirs.fit(X[:150]).inertia_)
    assert adjusted_rand_score(ours.predict(X), theirs.predict(X)) == 1
    assert_array_equal(ours.predict(X[:150]), ours.labels_)


@pytest.mark.parametrize("gram", [np.ones((9, 9)), np.zeros((9, 9)), np.kron(np.eye(2), np.ones((5, 5))), -np.eye(9)])
@pytest.mark.parametrize("count", [1, 4, 9])
def test_k_means_ends_with_k_clusters(gram, count):
    assert set(sk.KernelKMeans("precomputed", count).fit_predict(gram)) == set(range(count))


def test_no_single_move_improves_k_means_even_on_an_indefinite_matrix():
    gram = indefinite()[0]
    model = sk.KernelKMeans("precomputed", 3).fit(gram)

    def inertia(labels):
        return gram.trace() - sum(gram[labels == c][:, labels == c].sum() / (labels == c).sum() for c in range(3))

    assert model.inertia_ == pytest.approx(inertia(model.labels_))
    moves = [np.where(np.arange(40) == i, c, model.labels_) for i in range(40) for c in range(3)]
    assert min(map(inertia, moves)) == pytest.approx(model.inertia_)


@pytest.mark.parametrize("cls", [sk.KernelKMeans, sk.SpectralClustering])
def test_negative_values_and_a_dominant_diagonal_do_no_harm(cls):
    X, y = make_blobs(90, 10, random_state=0)
    gram = sk.normalise_gram(sk.centre_gram(X @ X.T)) + 1000 * np.eye(90)
    assert adjusted_rand_score(y, cls("precomputed", 3).fit_predict(gram)) == 1


@pytest.mark.parametrize("count", [200, 500])
def test_spectral_clustering_follows_rings_as_scikit_learn_does(count):
    X, y = make_circles(count, factor=0.4, noise=0.04, random_state=0)
    ours = sk.SpectralClustering(sk.Gaussian(0.1), 2).fit_predict(X)
    theirs = cluster.SpectralClustering(2, gamma=50, random_state=0).fit_predict(X)
    assert adjusted_rand_score(ours, theirs) == adjusted_rand_score(ours, y) == 1


@pytest.mark.parametrize("across", [0, 0.03])
def test_isolated_items_and_a_stray_pair_take_no_cluster(across):
    y = np.repeat(range(4), 100)
    noise = np.random.default_rng(0).random((400, 400))
    groups = np.where(y[:, None] == y, 0.2, across) * (noise + noise.T)
    gram = block_diag(groups, np.zeros((3, 3)), np.eye(2), np.ones((2, 2)))
    assert_array_equal(sk.SpectralClustering("precomputed", 4).fit_predict(gram)[:400], y)


def test_bad_input_is_named():
    with pytest.raises(sk.InputError, match="Ask for fewer"):
        sk.KernelKMeans("precomputed", 4).fit(np.eye(3))
    with pytest.raises(sk.InputError, match="broader kernel"):
        sk.SpectralClustering("precomputed", 2).fit(np.eye(5))


def test_a_few_copies_of_an_odd_item_take_no_spectral_cluster():
    X, y = make_blobs(60, centers=[[0, 0], [4, 0]], random_state=0, cluster_std=0.6)
    found = sk.SpectralClustering(sk.Gaussian(1.5), 2).fit_predict(np.r_[X, [[2, 9]] * 6])
    assert adjusted_rand_score(y, found[:60]) == 1
    assert len(set(found[60:])) == 1
