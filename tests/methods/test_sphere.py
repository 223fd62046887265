import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from reference.items import warped_waves
from reference.matrices import indefinite
from scipy.optimize import minimize
from sklearn.svm import OneClassSVM

import seqkern as sk

pytestmark = pytest.mark.filterwarnings("error")
POINTS = np.random.default_rng(0).normal(size=(800, 2)) * [1, 2] + 1


@pytest.mark.parametrize("nu", [0, 0.11])
def test_linear_kernel_matches_the_primal_problem(nu):
    X, price = POINTS[:50], 1 / (50 * nu) if nu else 2

    def room(v):  # v holds the centre, the squared radius and the slacks
        return v[2] + v[3:] - np.square(X - v[:2]).sum(axis=1)

    best = minimize(
        lambda v: v[2] + price * v[3:].sum(),
        np.r_[0, 0, 99, np.zeros(50)],
        method="SLSQP",
        bounds=[(None, None)] * 3 + [(0, None)] * 50,
        constraints={"type": "ineq", "fun": room},
        tol=1e-12,
    ).x
    expected = best[2] - np.square(POINTS - best[:2]).sum(axis=1)
    assert_allclose(sk.EnclosingSphere(sk.Linear(), nu).fit(X).decision_function(POINTS), expected, atol=1e-3)


def test_a_unit_diagonal_gives_the_one_class_svm():
    ours = sk.EnclosingSphere(sk.Gaussian(1.0), 0.1).fit(POINTS[:300])
    theirs = OneClassSVM(gamma=0.5, nu=0.1, tol=1e-7).fit(POINTS[:300])
    assert_allclose(ours.decision_function(POINTS), theirs.decision_function(POINTS) * 2 / 30, atol=1e-5)


@pytest.mark.parametrize("kernel", [sk.Linear(), sk.Polynomial(), sk.Gaussian(2.0)])
@pytest.mark.parametrize("nu", [0, 0.001, 0.1, 0.5, 1])
def test_at_most_the_share_nu_lies_outside(kernel, nu):
    model = sk.EnclosingSphere(kernel, nu)
    sides = model.fit_predict(POINTS)
    assert_array_equal(model.predict(POINTS), sides)
    assert nu - 0.03 < (sides < 0).mean() <= nu


def test_a_varying_diagonal_must_be_given_with_a_precomputed_matrix():
    kernel, X, new = sk.Polynomial(), POINTS[:100], POINTS[100:]
    model = sk.EnclosingSphere("precomputed", 0.1).fit(kernel(X))
    expected = sk.EnclosingSphere(kernel, 0.1).fit(X).decision_function(new)
    assert_allclose(model.decision_function(kernel(new, X), diagonal=kernel.diag(new)), expected, atol=1e-3)
    with pytest.raises(sk.InputError, match="diagonal="):
        model.predict(kernel(new, X))


@pytest.mark.parametrize("nu", [0, 0.2])
def test_an_indefinite_matrix_is_repaired_and_the_amount_reported(nu):
    gram = indefinite()[0] + 1
    model = sk.EnclosingSphere("precomputed", nu).fit(gram)
    margins = model.decision_function(gram, gram.diagonal())
    assert model.repair_ == pytest.approx(0.05)
    assert nu - 0.1 < (margins < 0).mean() <= nu
    assert (np.abs(margins) < 1e-6).sum() >= 2


@pytest.mark.parametrize("conditioning", ["tempered", "unit", "log"])
def test_the_hard_sphere_holds_its_series_and_not_a_strange_one(conditioning):
    X, _ = warped_waves(40, classes=1)
    model = sk.EnclosingSphere(sk.GlobalAlignment(conditioning=conditioning, width=2)).fit(X)
    assert model.predict([*X, -5 * X[0]]).tolist() == [1] * 40 + [-1]


def test_one_item_has_a_sphere():
    model = sk.EnclosingSphere(sk.Linear()).fit([[1.0, 2.0]])
    assert model.predict([[1, 2], [1, 2.01]]).tolist() == [1, -1]
