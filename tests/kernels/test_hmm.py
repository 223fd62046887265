from itertools import combinations, product

import numpy as np
import pytest
from reference.items import walks, warped_waves
from scipy.special import expit, logit, logsumexp, softmax
from scipy.stats import norm
from sklearn.exceptions import NotFittedError

import seqkern as sk
from seqkern.features.hmm import powers
from seqkern.kernels.hmm import HMMFisher, HMMMarginalised

pytestmark = pytest.mark.filterwarnings("error")

X, LABELS = walks(20, lengths=(4, 6)), np.arange(20) % 2
SMALL = {"n_states": 3, "n_mix": 2, "smoothing": 2.0}


def parameters(kernel, c):
    """Those that the scores differentiate by, in their order."""
    stay = kernel.transitions_[c].diagonal()[:-1]
    return [kernel.means_[c], np.log(kernel.variances_[c]) / 2, np.log(kernel.weights_[c]), logit(stay)]


def standardised(kernel, x):
    return (x - kernel.mean_) / kernel.deviation_


def all_paths(z, means, log_deviations, weight_logits, stay_logits):
    """Return the state and the Gaussian of each frame on each path, and log p(z, path)."""
    stay, weights = expit(stay_logits), softmax(weight_logits, axis=1)
    chains = [np.searchsorted(steps, range(len(z)), "right") for steps in combinations(range(1, len(z)), 2)]
    states, picks = np.array(list(product(chains, product(range(2), repeat=len(z))))).transpose(1, 0, 2)
    emitted = norm.logpdf(z, means[states, picks], np.exp(log_deviations[states, picks])).sum(axis=-1)
    moved = np.log(stay[states]).sum(axis=1) + np.log((1 - stay) / stay).sum()
    return states, picks, (emitted + np.log(weights[states, picks])).sum(axis=1) + moved


def test_posteriors_sum_over_all_paths():
    kernel = HMMFisher(**SMALL).fit(X, LABELS)
    series = [standardised(kernel, x) for x in X[:3]]
    expected = []
    for z in series:
        states, picks, logs = all_paths(z, *parameters(kernel, 1))
        shares = np.zeros((3, 2, len(z) + 1))
        np.add.at(shares, (states, picks, np.arange(len(z))), softmax(logs)[:, None])
        expected.append(shares)
    np.testing.assert_allclose(kernel._chains()[1].posteriors(powers(series)), np.dstack(expected), atol=1e-12)


@pytest.mark.parametrize(("scores", "groups"), [("means", 1), ("all", 4)])
def test_scores_are_finite_differences_of_the_log_likelihood(scores, groups):
    kernel = HMMFisher(**SMALL, scores=scores, power=1).fit(X, LABELS)
    z, expected = standardised(kernel, X[1]), []
    for c in range(2):
        theta = parameters(kernel, c)
        stay = expit(theta[3])
        frames = kernel.weights_[c] / (1 - stay)[:, None]
        information = [frames[..., None] / kernel.variances_[c], np.dstack([2 * frames] * 2), frames, stay]
        for group in range(groups):
            for index in np.ndindex(theta[group].shape):
                ends = []
                for step in (1e-5, -1e-5):
                    moved = [part.copy() for part in theta]
                    moved[group][index] += step
                    ends.append(logsumexp(all_paths(z, *moved)[2]))
                expected.append((ends[0] - ends[1]) / 2e-5 / np.sqrt(information[group][index]))
    np.testing.assert_allclose(kernel.features(X)[1], expected, atol=1e-7)
    roots = kernel.set_params(power=0.5).fit(X, LABELS).features(X)[1]
    np.testing.assert_allclose(roots * np.abs(roots), expected, atol=1e-7)


def test_marginalised_kernel_is_the_expected_joint_kernel():
    kernel = HMMMarginalised(**SMALL).fit(X, LABELS)
    x, y = (standardised(kernel, item) for item in X[:2])
    expected = 0
    for c in range(2):
        (s, m, p), (t, n, q) = (all_paths(z, *parameters(kernel, c)) for z in (x, y))
        same = (2 * s + m)[:, None, :, None] == (2 * t + n)[None, :, None, :]
        expected += softmax(p) @ (same * (1 + x @ y.T)).mean(axis=(2, 3)) @ softmax(q)
    a, b = kernel.features(X[:2])
    assert a @ b == pytest.approx(expected, 1e-10)
    assert kernel(X[:1], X[1:2])[0, 0] == pytest.approx(expected / np.sqrt((a @ a) * (b @ b)), 1e-10)


@pytest.mark.parametrize("cls", [HMMFisher, HMMMarginalised])
def test_it_has_the_classifiers_models_and_classifies_once_saved(cls, tmp_path):
    (series, y), (unseen, truth) = warped_waves(30), warped_waves(30, seed=1)
    svm, baseline = sk.KernelSVC(cls()).fit(series, y), sk.HMMClassifier().fit(series, y)
    for name, value in svm.kernel_.fitted_state().items():
        np.testing.assert_array_equal(value, getattr(baseline, name))
    sk.save(svm, tmp_path / "model.npz")
    assert np.mean(sk.load(tmp_path / "model.npz").predict(unseen) == truth) > 0.9


def test_targets_give_one_model():
    assert len(HMMFisher(**SMALL).fit(X, np.linspace(0, 1, 20)).means_) == 1


@pytest.mark.parametrize("cls", [HMMFisher, HMMMarginalised])
def test_awkward_series_have_finite_values(cls):
    awkward = [X[0][:1], 1e9 * X[0], np.zeros((2000, 2))]
    for train in (X, [np.ones_like(x) for x in X]):
        assert np.abs(cls(**SMALL).fit(train, LABELS)(awkward + train)).max() <= 1 + 1e-12


def test_bad_input():
    with pytest.raises(sk.InputError, match="learns from labels"):
        HMMFisher().fit(X)
    with pytest.raises(sk.InputError, match="scores"):
        HMMFisher(scores="mean").fit(X, LABELS)
    with pytest.raises(sk.InputError, match="3 dimensions"):
        HMMFisher(**SMALL).fit(X, LABELS)([np.zeros((9, 3))])
    with pytest.raises(NotFittedError):
        HMMMarginalised()(X)
