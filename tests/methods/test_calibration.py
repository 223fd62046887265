import numpy as np
import pytest
from scipy.special import softmax

import seqkern as sk
from seqkern.methods.calibration import Calibration


def draw(shares, count=20_000):
    """Return the log likelihoods of Gaussian classes, and the classes."""
    rng = np.random.default_rng(0)
    truth = rng.choice(len(shares), count, p=shares)
    return 1.5 * rng.normal(1.5 * (truth[:, None] == np.arange(len(shares)))), truth


@pytest.mark.parametrize("shares", [[0.5, 0.5], [0.97, 0.03], [0.6, 0.3, 0.1]])
@pytest.mark.parametrize(("scale", "lean"), [(1, 0), (0.05, 1), (50, -20)])
def test_it_finds_bayess_rule_whatever_the_scale_and_lean_of_the_scores(shares, scale, lean):
    likelihoods, truth = draw(shares)
    shares = np.bincount(truth) / len(truth)
    scores = scale * likelihoods + lean * np.log(shares)
    found = Calibration.fit(scores, truth, np.ones(len(truth)), lambda shares: 1 / shares)
    posterior = softmax(likelihoods + np.log(shares), axis=1)
    assert np.abs(found.probabilities(scores + found.shifts) - posterior).mean() < 0.01
    if len(shares) == 2:
        assert np.mean((scores + found.shifts).argmax(axis=1) == likelihoods.argmax(axis=1)) > 0.97


def test_equal_classes_keep_the_estimators_decisions_and_separable_ones_stay_uncertain():
    scores, truth = 3 * np.eye(3)[[0, 1, 2] * 4] + [0.5, 0, 0], np.array([0, 1, 2] * 4)
    found = Calibration.fit(scores, truth, np.ones(12), lambda shares: 1 / shares)
    assert found.shifts == pytest.approx([0, 0, 0])
    assert 0.8 < found.probabilities(scores).max() < 0.97


def test_an_svms_margins_are_those_against_the_strongest_rival():
    points, truth = draw([0.3, 0.3, 0.2, 0.2], 80)
    margins = sk.KernelSVC(sk.Linear(), C=1).fit(points, truth).margins(points)
    for k in range(4):
        pairs = (np.isin(truth, [k, other]) for other in range(4) if other != k)
        duels = [
            sk.KernelSVC(sk.Linear(), C=1).fit(points[rows], truth[rows] == k).decision_function(points)
            for rows in pairs
        ]
        np.testing.assert_allclose(margins[:, k], np.min(duels, axis=0), atol=0.02)


def test_a_model_without_calibration_offers_no_probabilities(tmp_path):
    sk.save(sk.KernelSVC(sk.Spectrum(1)).fit(["aa", "bb"], [0, 1]), tmp_path / "m.npz")
    assert not hasattr(sk.load(tmp_path / "m.npz"), "predict_proba")
