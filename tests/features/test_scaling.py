"""Wild values and dimensions that never vary, under every kernel and model that scales."""

import numpy as np
import pytest

import seqkern as sk
from seqkern.features.scaling import Spread

MODELS = {
    "gak": sk.KernelSVC(sk.GlobalAlignment()),
    "dtw": sk.KernelFDA(sk.BahlmannDTW()),
    "unscaled gak": sk.KernelSVC(sk.GlobalAlignment(standardize=False)),
    "given sigma": sk.KernelSVC(sk.GlobalAlignment(sigma=1.5)),
    "linear": sk.KernelFDA(sk.Linear(standardize=True)),
    "gaussian": sk.KernelSVC(sk.Gaussian()),
    "scaled gaussian": sk.KernelSVC(sk.Gaussian(standardize=True)),
    "polynomial": sk.KernelSVC(sk.Polynomial(standardize=True)),
    "fisher": sk.KernelSVC(sk.HMMFisher(n_states=3, n_mix=1, n_iter=2)),
    "hmm": sk.HMMClassifier(n_states=3, n_mix=2, n_iter=2),
    "streamed": sk.StreamFDA(sk.LandmarkMap(sk.GlobalAlignment(), 30)),
}


def channels(count, seed):
    """The first channel tells the class, the second is noise, and the third is always 1000."""
    y, time = np.arange(count) % 2, np.linspace(-1, 1, 25)
    X = np.random.default_rng(seed).normal(0, [0.3, 0.3, 0], (count, 25, 3))
    X[:, :, 0] += np.outer(2 * y - 1, time)
    X[:, :, 2] = 1000
    return X, y


@pytest.mark.parametrize("name", MODELS)
@pytest.mark.parametrize("count", [1, 6])
def test_a_few_wild_values_do_no_harm(name, count):
    X, y = channels(80, 0)
    X[: 2 * count : 2, 12, 0] = -9999
    assert MODELS[name].fit(X, y).score(*channels(60, 1)) > 0.95


@pytest.mark.parametrize("name", MODELS)
def test_a_channel_that_never_varied_plays_no_part(name):
    model, (Z, _) = MODELS[name].fit(*channels(40, 0)), channels(20, 1)
    np.testing.assert_allclose(model.decision_function(Z + np.array([0, 0, 10])), model.decision_function(Z), atol=1e-9)


def test_a_wild_target_does_not_flatten_the_others():
    X = np.random.default_rng(0).normal(size=(200, 2))
    assert sk.KernelSVR(sk.Gaussian()).fit(X[:100], np.r_[-9999, X[1:100, 0]]).score(X[100:], X[100:, 0]) > 0.9


@pytest.mark.parametrize("draw", ["normal", "exponential", "uniform", "laplace"])
def test_ordinary_values_get_the_usual_mean_and_deviation(draw):
    series = list(1e6 + getattr(np.random.default_rng(0), draw)(size=(100, 40, 3)))
    spread, frames = Spread.of(series), np.concatenate(series)
    np.testing.assert_allclose([spread.mean, spread.deviation], [frames.mean(axis=0), frames.std(axis=0)], rtol=1e-9)


def test_rare_events_on_a_flat_line_are_not_wild():
    X = np.zeros((50, 400, 1))
    X[np.arange(50), np.arange(50), 0] = np.linspace(1, 2, 50)
    assert Spread.of(list(X)).deviation == pytest.approx(X.std())


@pytest.mark.parametrize("cls", [sk.KernelFDA, sk.KernelNuSVC, sk.KernelRidge])
def test_a_wild_value_does_not_outweigh_the_others_in_an_inner_product(cls):
    X = np.random.default_rng(0).normal(size=(600, 10))
    y, wild = (X[:, :5].sum(axis=1) > 0).astype(int), X[:300].copy()
    wild[3, 0] = -9999
    clean, found = (cls(sk.Linear(standardize=True)).fit(A, y[:300]).score(X[300:], y[300:]) for A in (X[:300], wild))
    assert found > clean - 0.04


def test_spikes_that_many_items_have_and_long_tails_are_not_wild():
    rng = np.random.default_rng(0)
    X = rng.normal(size=(60, 150, 1))
    X[:, 70] = 200
    assert not Spread.of(list(X)).has_wild
    assert not Spread.of(rng.lognormal(0, 1.5, (2000, 20))).has_wild
