import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.svm import SVR, NuSVR

import seqkern as sk
from seqkern.studies.learners import LEARNERS

RNG = np.random.default_rng(0)
X = RNG.normal(size=(120, 2))
Y = np.sin(2 * X[:, 0]) + X[:, 1] + RNG.normal(0, 0.05, 120)


@pytest.mark.parametrize(("cls", "peer"), [(sk.KernelSVR, SVR), (sk.KernelNuSVR, NuSVR)])
@pytest.mark.parametrize(("scale", "offset"), [(1, 0), (1e-9, 0), (1e6, -1e9)])
def test_matches_scikit_learn_on_standardised_targets_of_any_scale(cls, peer, scale, offset):
    z = (Y - Y[:90].mean()) / Y[:90].std()
    ours = cls(sk.Gaussian(1.0)).fit(X[:90], offset + scale * z[:90])
    expected = peer(C=3, gamma=0.5).fit(X[:90], z[:90]).predict(X[90:])
    assert_allclose((ours.predict(X[90:]) - offset) / scale, expected, atol=5e-3)
    assert ours.score(X[90:], offset + scale * z[90:]) > 0.9
    assert len(ours.support_items_) < 90


@pytest.mark.parametrize(("y", "epsilon"), [(np.full(6, 0.1), 0.1), (np.array([0, 0.2] * 3), 2)])
def test_a_tube_that_holds_every_target_gives_a_constant(y, epsilon):
    assert_allclose(sk.KernelSVR(sk.Gaussian(), epsilon=epsilon).fit(X[:6], y).predict(X), 0.1)


def test_several_targets_are_refused():
    with pytest.raises(sk.InputError, match="KernelPLS"):
        sk.KernelSVR(sk.Linear()).fit(X, X)


def test_a_study_reuses_a_fit_only_where_a_larger_c_changes_nothing():
    gram, svr = sk.Gaussian(0.3)(X), LEARNERS["svr"]
    soft, hard, harder = (svr.build({"C": C}).fit(gram, 1e-3 * Y) for C in (0.3, 100, 1000))
    assert svr.also_solves(hard, {"C": 1000})
    assert_allclose(hard.predict(gram), harder.predict(gram), atol=1e-5)
    assert not svr.also_solves(soft, {"C": 100})
    assert not svr.also_solves(hard, {"C": 0.3})
    assert not svr.also_solves(hard, {"C": 1000, "epsilon": 0.5})
