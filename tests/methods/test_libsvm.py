"""What the SVMs do with matrices that libsvm can't take as they are."""

import signal
import threading
import time

import numpy as np
import pytest
from reference.items import noisy_sines
from sklearn.svm import SVC

import seqkern as sk
from seqkern.gram import definite
from seqkern.gram.definite import Definite
from seqkern.methods import libsvm


@pytest.mark.parametrize("cls", [sk.KernelSVR, sk.KernelNuSVR, sk.KernelRidge, sk.KernelPLS])
def test_regressors_find_the_frequency_of_noisy_sines(cls):
    assert cls(sk.GlobalAlignment()).fit(*noisy_sines(500)).score(*noisy_sines(200, seed=1)) > 0.95


@pytest.mark.parametrize("cls", [sk.KernelSVC, sk.KernelNuSVC])
@pytest.mark.parametrize("landmarks", [300, 4000])
def test_flipped_labels_do_little_harm(cls, landmarks, monkeypatch):
    monkeypatch.setattr(definite, "MOST_LANDMARKS", landmarks)
    (X, y), (Z, z) = noisy_sines(1200, 0, [2, 3]), noisy_sines(400, 1, [2, 3])
    model = cls(sk.GlobalAlignment()).fit(X, np.where(np.arange(len(y)) % 10, y, 5 - y))
    assert model.score(Z, z) > 0.97
    assert model.repair_ > 0
    assert len(model.support_) == min(landmarks, len(X))


@pytest.mark.parametrize("classes", [2, 4])
def test_the_projection_folds_into_the_coefficients(classes, tmp_path):
    X, y = noisy_sines(260, frequencies=range(1, classes + 1))
    kernel = sk.GlobalAlignment().fit(X[:200])
    repaired = Definite.of(kernel(X[:200]))
    new = repaired.rows(kernel(X[200:], X[:200]))
    expected = SVC(kernel="precomputed", C=10).fit(repaired.matrix, y[:200]).decision_function(new)
    sk.save(sk.KernelSVC(sk.GlobalAlignment()).fit(X[:200], y[:200]), tmp_path / "model.npz")
    np.testing.assert_allclose(sk.load(tmp_path / "model.npz").decision_function(X[200:]), expected, atol=1e-8)


@pytest.mark.parametrize("cls", [sk.KernelSVC, sk.KernelNuSVC, sk.KernelSVR, sk.KernelNuSVR])
def test_a_large_offset_changes_nothing(cls):
    X = np.random.default_rng(0).normal(size=(150, 3))
    y = (X[:, 0] > 0).astype(int) + (X[:, 1] > 1)
    near, far = (cls(sk.Linear()).fit(X + offset, y).score(X + offset, y) for offset in (0, 1e5))
    assert far == pytest.approx(near, abs=0.02)


def unscaled(seed=0):
    rng = np.random.default_rng(seed)
    X = rng.normal(1000, 300, (300, 20))
    return X, (X[:, 0] + rng.normal(0, 300, 300) > 1000).astype(int)


@pytest.mark.parametrize("cls", [sk.KernelSVC, sk.KernelSVR, sk.KernelNuSVR])
@pytest.mark.parametrize("unit", [1, 1e-3])
def test_unscaled_values_give_as_sound_a_model_as_standardised_ones(cls, unit):
    """With the smaller unit, the one useful feature is lost if C is merely lowered."""
    (X, y), (Z, z) = ((X * np.r_[unit, np.ones(19)], y) for X, y in map(unscaled, (0, 1)))
    best = cls(sk.Linear(standardize=True)).fit(X, y).score(Z, z)
    assert cls(sk.Linear()).fit(X, y).score(Z, z) > best - 0.03


def test_a_solver_that_still_makes_no_headway_says_to_standardise(monkeypatch):
    monkeypatch.setattr(libsvm, "NEARLY_FREE", 1e6)
    with pytest.raises(sk.InputError, match="Standardise"):
        sk.KernelSVC(sk.Linear()).fit(*unscaled())


def test_a_large_c_is_solved_where_the_classes_part():
    X, _ = unscaled()
    assert sk.KernelSVC(sk.Linear()).fit(X, X[:, 0] > 1000).score(X, X[:, 0] > 1000) == 1


@pytest.mark.filterwarnings("ignore:Solver terminated early")
def test_ctrl_c_is_heard_while_the_solver_works(monkeypatch):
    finished, fit = threading.Event(), SVC.fit

    def interrupted(solver, *data):
        threading.Timer(0.05, signal.pthread_kill, [threading.main_thread().ident, signal.SIGINT]).start()
        try:
            return fit(solver, *data)
        finally:
            time.sleep(0.1)
            finished.set()

    monkeypatch.setattr(SVC, "fit", interrupted)
    with pytest.raises(KeyboardInterrupt):
        sk.KernelSVC(sk.Linear()).fit(*unscaled())
    assert not finished.is_set()
    assert finished.wait(60)
