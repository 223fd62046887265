import numpy as np
import pytest
from reference.items import warped_waves
from sklearn.datasets import make_blobs
from sklearn.model_selection import GridSearchCV, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer
from sklearn.svm import SVC, NuSVC

import seqkern as sk
from seqkern.methods import base
from seqkern.studies.learners import LEARNERS


@pytest.mark.parametrize("classes", [2, 3, 6])
def test_matches_scikit_learn(classes):
    X, y = make_blobs(150, centers=classes, cluster_std=4, random_state=0)
    ours = sk.KernelSVC(sk.Gaussian(3.0)).fit(X[:100], y[:100])
    theirs = SVC(C=10, gamma=1 / 18, break_ties=True, tol=1e-3).fit(X[:100], y[:100])
    np.testing.assert_allclose(ours.decision_function(X[100:]), theirs.decision_function(X[100:]), atol=1e-2)
    np.testing.assert_array_equal(ours.predict(X[100:]), theirs.predict(X[100:]))


def test_defaults_classify_warped_series():
    X, y = warped_waves(90)
    names = np.array(["NA", "007", "=b"])[y]
    assert sk.KernelSVC(sk.GlobalAlignment()).fit(X[:45], names[:45]).score(X[45:], names[45:]) > 0.95


def test_works_in_a_pipeline_under_grid_search():
    X, y = warped_waves(45)
    first_dimension = FunctionTransformer(lambda series: [x[:, 0] for x in series])
    grid = {"kernelsvc__kernel__width": [0.5, 1000], "kernelsvc__C": [1e-3, 10]}
    search = GridSearchCV(make_pipeline(first_dimension, sk.KernelSVC(sk.GlobalAlignment())), grid, cv=3).fit(X, y)
    assert search.best_params_["kernelsvc__kernel__width"] == 0.5
    assert search.best_score_ > 0.95


def test_cross_validation_slices_rows_and_columns_of_a_precomputed_matrix():
    X, y = warped_waves(45, noise=1)
    kernel = sk.BahlmannDTW(80.0)
    direct = cross_val_predict(sk.KernelSVC(kernel), X, y, cv=3)
    np.testing.assert_array_equal(cross_val_predict(sk.KernelSVC("precomputed"), kernel(X), y, cv=3), direct)


def test_predicts_in_chunks_against_the_support_vectors_only(monkeypatch):
    X, y = warped_waves(120, noise=0.05)
    model = sk.KernelSVC(sk.GlobalAlignment()).fit(X[:90], y[:90])
    whole, shapes, raw = model.decision_function(X[90:]), [], model.kernel_.raw
    monkeypatch.setattr(base, "CHUNK_VALUES", 8 * len(model.support_))
    monkeypatch.setattr(model.kernel_, "raw", lambda X, Y: shapes.append((len(X), len(Y))) or raw(X, Y))
    np.testing.assert_allclose(model.decision_function(X[90:]), whole, rtol=1e-10)
    assert len(model.support_) < 90
    assert shapes == [(rows, len(model.support_)) for rows in (8, 8, 8, 6)]


def test_fit_leaves_the_given_kernel_unfitted():
    kernel = sk.GlobalAlignment()
    sk.KernelSVC(kernel).fit(*warped_waves(9))
    assert not kernel.fitted_state()


def test_bad_input_is_named():
    X, y = warped_waves(6)
    with pytest.raises(sk.InputError, match="one class"):
        sk.KernelSVC(sk.GlobalAlignment()).fit(X, np.zeros(6))
    with pytest.raises(sk.InputError, match="'rbf'"):
        sk.KernelSVC("rbf").fit(X, y)
    with pytest.raises(sk.InputError, match="square"):
        sk.KernelSVC("precomputed").fit(np.ones((6, 5)), y)


@pytest.mark.parametrize("classes", [2, 4])
@pytest.mark.parametrize("scale", [1e-8, 1, 1e8])
def test_nu_matches_scikit_learn_on_a_kernel_of_any_scale(classes, scale):
    X, y = make_blobs(150, centers=classes, cluster_std=2, random_state=0)
    gram = scale * sk.Gaussian(3.0)(X, X[:100])
    ours = sk.KernelNuSVC("precomputed", 0.6).fit(gram[:100], y[:100])
    theirs = NuSVC(nu=0.6, gamma=1 / 18, tol=1e-5).fit(X[:100], y[:100])
    np.testing.assert_allclose(ours.decision_function(gram[100:]), theirs.decision_function(X[100:]), atol=1e-2)


@pytest.mark.parametrize("nu", LEARNERS["nusvm"].grid["nu"])
def test_the_levels_of_nu_suit_unbalanced_classes(nu):
    X, y = make_blobs([200, 30, 1], centers=[[0, 0], [8, 0], [0, 8]], random_state=0)
    assert sk.KernelNuSVC(sk.Gaussian(), nu).fit(X, y).score(X, y) == 1


@pytest.mark.parametrize("nu", [0.2, 0.5])
def test_an_infeasible_nu_is_refused_with_its_bound(nu):
    with pytest.raises(sk.InputError, match=r"class rare has 1 .* below 0\.2\."):
        sk.KernelNuSVC("precomputed", nu).fit(np.eye(10), ["rare"] + ["common"] * 9)


@pytest.mark.parametrize("sizes", [[150, 150], [150, 150, 2]])
def test_a_nu_that_leaves_no_margin_still_gives_a_sound_classifier(sizes):
    X, y = make_blobs(sizes, centers=[[0, 0], [1.5, 0], [0, 9]][: len(sizes)], random_state=0)
    best = sk.KernelSVC(sk.Linear()).fit(X, y).score(X, y)
    assert sk.KernelNuSVC(sk.Linear()).fit(X, y).score(X, y) > best - 0.03
    with pytest.warns(UserWarning, match="overlap too much"):
        assert sk.KernelNuSVC(sk.Linear(), 0.01).fit(X, y).score(X, y) > best - 0.03


def test_a_solution_on_shrunk_directions_stands_for_no_other_c():
    rng = np.random.default_rng(0)
    svm = sk.KernelSVC(sk.Linear(), C=1).fit(rng.normal(1000, 300, (300, 20)), rng.integers(3, size=300))
    assert svm.projected_ and not LEARNERS["svm"].also_solves(svm, {"C": 10})
