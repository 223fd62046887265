import numpy as np
import pytest
from numpy.testing import assert_allclose
from reference.matrices import indefinite
from sklearn.linear_model import Ridge

import seqkern as sk


@pytest.mark.parametrize("targets", [(), (3,)])
@pytest.mark.parametrize("alpha", [1e-15, 2.0])
def test_linear_kernel_matches_scikit_learn(targets, alpha):
    rng = np.random.default_rng(0)
    X, y = rng.normal(3, size=(50, 5)), rng.normal(7, size=(40, *targets))
    ours, theirs = sk.KernelRidge(sk.Linear(), alpha).fit(X[:40], y), Ridge(alpha).fit(X[:40], y)
    assert_allclose(ours.predict(X[40:]), theirs.predict(X[40:]))


@pytest.mark.parametrize("alpha", [0.1, 0.75, 0.7501, 1.2])
def test_negative_eigenvalues_do_not_cancel_the_ridge(alpha):
    gram, points = indefinite()
    y = np.random.default_rng(1).normal(size=len(gram))
    model = sk.KernelRidge("precomputed", alpha).fit(gram, y)
    assert_allclose(model.predict(gram), Ridge(max(alpha, 0.75)).fit(points, y).predict(points), atol=1e-10)
    assert model.repair_ == pytest.approx(0.05)
