import numpy as np
import pytest
from numpy.testing import assert_allclose
from reference.items import warped_waves
from reference.matrices import assert_same_but_for_signs, indefinite
from scipy.linalg import block_diag, eigh, subspace_angles
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.preprocessing import normalize

import seqkern as sk
from seqkern.methods.solvers import solve_cca


def noisy_views(dims, count=60, hidden=3, noise=0.5):
    rng = np.random.default_rng(0)
    shared = rng.normal(size=(count, hidden))
    return [shared @ rng.normal(size=(hidden, d)) + rng.normal(2, noise, (count, d)) for d in dims]


@pytest.mark.parametrize(("dims", "count"), [((4, 5), 60), ((4, 80, 6), 60), ((90, 90, 90, 90), 120)])
def test_linear_kernel_and_primal_solver_match_a_dense_generalised_eigenproblem(dims, count):
    views, new = zip(*(np.split(X, [count]) for X in noisy_views(dims, count + 9)), strict=True)
    within = [np.cov(X.T, bias=True) for X in views]
    ridges = [0.03 * np.trace(C) for C in within]
    between = np.cov(np.hstack(views).T, bias=True) - block_diag(*within)
    values, vectors = eigh(between, block_diag(*within) + np.diag(np.repeat(ridges, dims)))
    values, vectors = values[:-4:-1] / (len(dims) - 1), vectors[:, :-4:-1] * np.sqrt(len(dims))
    assert_same_but_for_signs(np.vstack(solve_cca(within, between, ridges, 3)[1]), vectors)
    model = sk.KernelCCA(sk.Linear(), 3, reg=0.03).fit(views)
    directions = np.split(vectors, np.cumsum(dims)[:-1])
    expected = [(Y - X.mean(axis=0)) @ w for X, Y, w in zip(views, new, directions, strict=True)]
    assert_same_but_for_signs(np.vstack(model.transform(new)), np.vstack(expected))
    assert_allclose(model.regularised_correlations_, values)
    assert_allclose(model.correlations(views), model.correlations_)


def test_rank_deficient_views_with_little_regularisation_give_the_classical_correlations():
    X, Y = noisy_views((3, 4))
    model = sk.KernelCCA(sk.Linear(), 5, reg=1e-10).fit([np.c_[X, X], Y])
    cosines = np.cos(subspace_angles(X - X.mean(axis=0), Y - Y.mean(axis=0)))
    assert_allclose(model.correlations_, [*sorted(cosines, reverse=True), 0, 0], atol=1e-7)
    assert [coefficients.shape for coefficients in model.dual_coef_] == [(60, 5)] * 2


def test_reg_does_not_depend_on_the_scale_of_a_view():
    X, Y = noisy_views((5, 6))
    model = sk.KernelCCA(sk.Linear())
    assert_allclose(model.fit_transform([1e4 * X, Y / 1e4]), model.fit_transform([X, Y]), atol=1e-8)


def test_held_out_correlations_expose_overfitting():
    views = np.random.default_rng(0).normal(size=(2, 240, 80))
    model = sk.KernelCCA(sk.Linear(), reg=1e-6).fit(list(views[:, :40]))
    assert model.correlations_.min() > 0.99
    assert abs(model.score(list(views[:, 40:]))) < 0.2


def test_cosines_find_the_same_item_in_another_view():
    seen, unseen = zip(*(np.split(X, [150]) for X in noisy_views((30, 40), 190, hidden=10)), strict=True)
    model = sk.KernelCCA(sk.Gaussian(), 20).fit(seen)
    first, second = (normalize(model.transform_view(X, view)) for view, X in enumerate(unseen))
    assert ((first @ second.T).argmax(axis=1) == np.arange(40)).mean() > 0.95


def test_each_view_can_have_its_own_kernel():
    series, labels = warped_waves(60)
    vectors = np.eye(3)[labels] + np.random.default_rng(0).normal(0, 0.1, (60, 3))
    gram = vectors @ vectors[:40].T
    model = clone(sk.KernelCCA([sk.GlobalAlignment(), sk.Gaussian(), "precomputed"]))
    assert model.fit([series[:40], vectors[:40], gram[:40]]).score([series[40:], vectors[40:], gram[40:]]) > 0.9


def test_an_indefinite_view_is_repaired_and_the_amount_reported():
    (gram, points), (other,) = indefinite(), noisy_views([5], 40)
    model = sk.KernelCCA(["precomputed", sk.Linear()]).fit([gram, other])
    assert_allclose(model.transform([gram, other]), sk.KernelCCA(sk.Linear()).fit_transform([points, other]), atol=1e-8)
    assert_allclose(model.repair_, [0.05, 0])


def test_the_curve_agrees_with_fits_and_lies_above_chance():
    grams, regs = [sk.Gaussian(5.0)(X) for X in noisy_views((6, 7, 8))], [1e-6, 0.01, 10]
    real, shuffled = sk.regularisation_curve(grams, regs, n_components=3)
    fits = [sk.KernelCCA("precomputed", 3, reg).fit(grams).regularised_correlations_ for reg in regs]
    assert_allclose(real, fits, atol=1e-5)
    assert shuffled[0].min() > 0.95
    assert (real - shuffled).mean(axis=1).argmax() == 1
    assert (real - shuffled)[1].min() > 0.2


def test_bad_input_is_named():
    X, Y = noisy_views((3, 4))
    for model, views, message in [
        (sk.KernelCCA(sk.Linear(), reg=0), [X, Y], "Without regularisation"),
        (sk.KernelCCA(sk.Linear()), X, "two views or more"),
        (sk.KernelCCA(sk.Linear()), [X, Y[1:]], r"\[60, 59\] items"),
        (sk.KernelCCA(sk.Linear()), [X, np.full_like(Y, 0.1)], "view 1 alike"),
        (sk.KernelCCA([sk.Linear()] * 3), [X, Y], "3 kernels for 2 views"),
    ]:
        with pytest.raises(sk.InputError, match=message):
            model.fit(views)
    with pytest.raises(NotFittedError):
        sk.KernelCCA(sk.Linear()).transform([X, Y])
    with pytest.raises(ValueError, match="4 features"):
        sk.KernelCCA(sk.Linear()).fit([X, Y]).transform([Y, X])
