"""An item's weight says how many times it counts."""

from functools import partial

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from reference.items import noisy_sines
from reference.strings import strings
from sklearn.cluster import KMeans
from sklearn.linear_model import Ridge
from sklearn.svm import SVC, NuSVC

import seqkern as sk
from seqkern.gram import definite

CLASSIFIERS = [sk.KernelSVC, sk.KernelNuSVC, sk.KernelFDA]
SUPERVISED = [*CLASSIFIERS, sk.KernelSVR, sk.KernelNuSVR, sk.KernelRidge, sk.KernelPLS]
BALANCED = partial(sk.KernelSVC, class_weight="balanced")
rng = np.random.default_rng(0)
Y, COUNTS = np.arange(60) % 3, rng.integers(0, 5, 60) * (1 + (np.arange(60) % 3 == 0))
X, NEW = rng.normal(size=(60, 4)) + Y[:, None], rng.normal(size=(20, 4)) + 1
REPEATS = np.repeat(np.arange(60), COUNTS)


@pytest.fixture(autouse=True)
def exact_nu_solver(monkeypatch):
    """A narrow margin magnifies the tolerance, so two forms of one problem would differ by a few hundredths."""
    monkeypatch.setattr("seqkern.methods.svm.NuSVC", lambda tol, **params: NuSVC(tol=tol / 30, **params))


def assert_same_scores(ours, theirs, ours_on, theirs_on):
    """libsvm stops within a tolerance, while the other solvers are exact."""
    method = next(name for name in ("margins", "decision_function", "predict") if hasattr(ours, name))
    tolerance = 1e-2 if hasattr(ours, "_fit_solver") else 1e-7
    assert_allclose(getattr(ours, method)(ours_on), getattr(theirs, method)(theirs_on), atol=tolerance)


@pytest.mark.parametrize("cls", [*SUPERVISED, BALANCED])
@pytest.mark.parametrize("kind", ["definite", "far off", "indefinite"])
def test_integer_weights_equal_repeated_rows_and_columns(cls, kind):
    kernel = sk.Gaussian(2.0).fit(X)
    gram, new = (kernel(rows, X) + 1e3 * (kind == "far off") for rows in (X, NEW))
    if kind == "indefinite":
        gram, new = gram - 0.05 * np.sin(5 * X) @ np.sin(5 * X).T, new - 0.05 * np.sin(5 * NEW) @ np.sin(5 * X).T
    ours = cls("precomputed").fit(gram, Y, COUNTS)
    theirs = cls("precomputed").fit(gram[np.ix_(REPEATS, REPEATS)], Y[REPEATS])
    assert_same_scores(ours, theirs, new, new[:, REPEATS])
    assert COUNTS[ours.support_].all()
    if hasattr(ours, "repair_"):
        assert ours.repair_ == pytest.approx(theirs.repair_, abs=1e-3)
        assert (ours.repair_ > 0) == (kind == "indefinite")


@pytest.mark.parametrize("cls", SUPERVISED)
def test_integer_weights_equal_repeated_strings_in_a_saved_model(cls, tmp_path):
    texts, new = strings(60, "abc", (9, 30)), strings(10, "abc", (9, 30), 1)
    model = cls(sk.Spectrum(3)).fit(texts, Y, COUNTS)
    assert list(model.support_items_) == [texts[i] for i in model.support_]
    sk.save(model, tmp_path / "model.npz")
    repeated = cls(sk.Spectrum(3)).fit([texts[i] for i in REPEATS], Y[REPEATS])
    assert_same_scores(sk.load(tmp_path / "model.npz").estimator, repeated, new, new)


@pytest.mark.parametrize("cls", SUPERVISED)
def test_neither_the_kernel_nor_the_method_learns_from_a_class_without_weight(cls):
    ours, theirs = cls(sk.Gaussian()).fit(X, Y, Y > 0), cls(sk.Gaussian()).fit(X[Y > 0], Y[Y > 0])
    assert_same_scores(ours, theirs, NEW, NEW)


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        (sk.KernelSVC(sk.Linear(), 1), SVC(kernel="linear")),
        (sk.KernelNuSVC(sk.Linear(), 0.6), NuSVC(nu=0.6, kernel="linear")),
    ],
)
def test_svms_agree_with_scikit_learn(ours, theirs):
    scores = [model.fit(X, Y == 0, COUNTS / 3.7).decision_function(NEW) for model in (ours, theirs)]
    assert_allclose(*scores, atol=1e-2)


def test_ridge_agrees_with_scikit_learn_on_several_targets():
    targets, weights = np.c_[Y, np.sin(X[:, 0])], np.exp(4 * X[:, 1] - 8)
    expected = Ridge(0.1).fit(X, targets, weights).predict(NEW)
    assert_allclose(sk.KernelRidge(sk.Linear()).fit(X, targets, weights).predict(NEW), expected, atol=1e-8)


@pytest.mark.parametrize("unit", [1e-6, 1e6])
@pytest.mark.parametrize("landmarks", [100, 4000])
def test_the_unit_of_the_weights_only_scales_c_in_a_repair(unit, landmarks, monkeypatch):
    monkeypatch.setattr(definite, "MOST_LANDMARKS", landmarks)
    series, y = noisy_sines(300, 0, [2, 3])
    gram, weights = sk.GlobalAlignment().fit(series)(series), np.arange(300) % 4
    for cls, scaled in ((sk.KernelSVC, {"C": 10 / unit}), (sk.KernelNuSVC, {})):
        ours = cls("precomputed", **scaled).fit(gram, y, unit * weights)
        assert_same_scores(ours, cls("precomputed").fit(gram, y, weights), gram, gram)
        assert ours.repair_ > 0
        assert ours.score(gram, y) > 0.95


def test_a_wild_target_does_not_set_the_scale():
    assert sk.KernelSVR(sk.Gaussian()).fit(X, np.r_[1e9, X[1:, 0]], 1 + COUNTS).scale_ < 2


@pytest.mark.parametrize("precomputed", [False, True])
def test_k_means_agrees_with_scikit_learn(precomputed):
    kernel, data = ("precomputed", X @ X.T) if precomputed else (sk.Linear(), X)
    ours = sk.KernelKMeans(kernel, 3, n_init=50).fit(data, sample_weight=COUNTS / 7)
    theirs = KMeans(3, n_init=200, random_state=0).fit(X, sample_weight=COUNTS / 7)
    assert ours.inertia_ == pytest.approx(theirs.inertia_)
    assert_array_equal(*(model.labels_[:, None] == model.labels_ for model in (ours, theirs)))


@pytest.mark.parametrize("seed", range(20))
def test_k_means_fills_its_clusters_with_copies_and_very_unequal_weights(seed):
    rng = np.random.default_rng(seed)
    points, weights = X[rng.integers(0, 1 + seed, 60)], 10 ** rng.uniform(-12, 12, 60)
    assert len(set(sk.KernelKMeans("precomputed", 5).fit_predict(points @ points.T, sample_weight=weights))) == 5


@pytest.mark.parametrize("cls", [*SUPERVISED, sk.KernelKMeans])
@pytest.mark.parametrize(
    ("weights", "message"),
    [
        ([1, 2], r"60 items and sample_weight has shape \(2,\)"),
        (1 - Y, r"sample_weight\[2\] is -1"),
        (np.nan, r"sample_weight\[0\] is nan"),
        (0 * Y, "zero for every item"),
        ("balanced", "must hold numbers"),
    ],
)
def test_bad_weights_are_refused(cls, weights, message):
    with pytest.raises(sk.InputError, match=message):
        cls(sk.Linear()).fit(X, Y, weights)


@pytest.mark.parametrize("cls", [*CLASSIFIERS, sk.KernelKMeans])
def test_weights_that_leave_too_little_are_refused(cls):
    with pytest.raises(sk.InputError, match=r"one class only|too few for n_clusters"):
        cls(sk.Linear()).fit(X, Y, np.arange(60) == 0)
