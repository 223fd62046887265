import numpy as np
import pytest
from reference.items import warped_waves
from sklearn.datasets import make_blobs
from sklearn.model_selection import GridSearchCV, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer
from sklearn.svm import SVC

import seqkern as sk
from seqkern.methods import base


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
