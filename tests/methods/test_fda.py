import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from reference.matrices import assert_same_but_for_signs, indefinite
from scipy.linalg import eigh
from scipy.special import softmax
from sklearn.datasets import make_blobs
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

import seqkern as sk


def blobs(classes, dims):
    return make_blobs([10 + 7 * c for c in range(classes)], dims, cluster_std=5, random_state=0)


@pytest.mark.parametrize(("classes", "dims"), [(2, 5), (4, 5), (3, 80)])
def test_linear_kernel_matches_the_generalised_eigenproblem(classes, dims):
    X, y = blobs(classes, dims)
    means = np.array([X[y == c].mean(axis=0) for c in range(classes)])
    total, within = np.cov(X.T, bias=True), np.cov((X - means[y]).T, bias=True)
    ridge = 0.5 * np.trace(total) / len(X)
    directions = eigh(total - within, within + ridge * np.eye(dims))[1][:, :-classes:-1]
    model, new = sk.KernelFDA(sk.Linear(), reg=0.5).fit(X, y), X[::2] + 1
    assert_same_but_for_signs(model.transform(new), (new - X.mean(axis=0)) @ directions)


@pytest.mark.parametrize(("classes", "dims"), [(2, 4), (3, 4), (5, 2)])
def test_little_regularisation_gives_the_posteriors_of_scikit_learn(classes, dims):
    X, y = blobs(classes, dims)
    ours, theirs = sk.KernelFDA(sk.Linear(), reg=1e-6).fit(X, y), LinearDiscriminantAnalysis(solver="lsqr").fit(X, y)
    scores = ours.decision_function(X)
    scores = np.c_[np.zeros(len(X)), scores] if classes == 2 else scores
    assert_allclose(softmax(scores, axis=1), theirs.predict_proba(X), atol=1e-5)
    assert_array_equal(ours.predict(X), theirs.predict(X))


def test_an_indefinite_matrix_acts_as_its_positive_part():
    gram, points = indefinite()
    y = np.arange(len(gram)) % 3
    model = sk.KernelFDA("precomputed", reg=1e-6).fit(gram, y)
    raised = sk.KernelFDA(sk.Linear(), reg=0.75 / (19 / 40))  # the most negative eigenvalue over the variance
    assert_allclose(model.transform(gram), raised.fit(points, y).transform(points), atol=1e-8)
    assert model.repair_ == pytest.approx(0.05)
