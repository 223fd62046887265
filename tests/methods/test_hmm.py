import warnings
from itertools import combinations

import numpy as np
import pytest
from hmmlearn.hmm import GMMHMM
from scipy.special import logsumexp
from scipy.stats import norm
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV

from seqkern.errors import InputError
from seqkern.methods.hmm import HMMClassifier

pytestmark = pytest.mark.filterwarnings("error")


def ramps(count=8, lengths=(10, 25), seed=0):
    """Three classes, of which two differ only in the order of their frames."""
    random = np.random.default_rng(seed)
    ends = {"down": (1, -1), "flat": (0, 0), "up": (-1, 1)}
    y = np.repeat(list(ends), count)
    lines = [np.linspace(*ends[label], random.integers(*lengths)) for label in y]
    return [line[:, None] + random.normal(0, 0.3, (len(line), 2)) for line in lines], y


def fitted(model):
    return {name: value for name, value in vars(model).items() if name.endswith("_") and name != "profile_"}


def test_a_score_sums_every_path_through_all_states():
    X, y = ramps()
    model = HMMClassifier(n_states=3, n_mix=2).fit(X[3:], y[3:])
    x = X[0][:7]
    z = ((x - model.mean_) / model.deviation_)[:, None, None]
    for c, share in enumerate([5 / 21, 8 / 21, 8 / 21]):
        gaussians = norm.logpdf(z, model.means_[c], np.sqrt(model.variances_[c])).sum(axis=-1)
        densities = logsumexp(gaussians, axis=-1, b=model.weights_[c])
        paths = [np.searchsorted(steps, range(8), "right") for steps in combinations(range(1, 8), 3)]
        terms = [
            densities[range(7), path[:-1]].sum() + np.log(model.transitions_[c][path[:-1], path[1:]]).sum()
            for path in paths
            if path[6] == 2
        ]
        assert model.decision_function([x])[0, c] == pytest.approx(logsumexp(terms) + np.log(share), 1e-12)


def test_a_round_equals_that_of_stock_gmmhmm():
    X, y = ramps()
    settings = {"n_states": 3, "n_mix": 2, "variance_floor": 1e-9, "smoothing": 1e-12}
    before, after = (HMMClassifier(n_iter=n, **settings).fit(X, y) for n in (1, 2))
    # GMMHMM has no exit, so give it a state that emits a distant frame, and end each series with that.
    stock = GMMHMM(4, n_mix=2, transmat_prior=2.0, n_iter=1, params="tmcw", init_params="", random_state=0)
    stock.startprob_, stock.transmat_ = before.start_[0], before.transitions_[0]
    stock.weights_ = np.vstack([before.weights_[0], [0.5, 0.5]])
    stock.means_ = np.vstack([before.means_[0], np.full((1, 2, 2), 99.0)])
    stock.covars_ = np.vstack([before.variances_[0], np.ones((1, 2, 2))])
    series = [np.vstack([(x - before.mean_) / before.deviation_, 100 + x[0]]) for x in X[:8]]
    with warnings.catch_warnings(action="ignore", category=DeprecationWarning):  # GMMHMM sets arrays' shapes
        stock.fit(np.vstack(series), [len(x) for x in series])
    np.testing.assert_allclose(after.transitions_[0], stock.transmat_, atol=1e-9)
    np.testing.assert_allclose(after.weights_[0], stock.weights_[:3], atol=1e-9)
    np.testing.assert_allclose(after.means_[0], stock.means_[:3], atol=1e-9)
    moved = after.means_[0] - before.means_[0]  # GMMHMM takes variances about the earlier means
    np.testing.assert_allclose(after.variances_[0] + moved**2, stock.covars_[:3], atol=1e-9)


@pytest.mark.parametrize(("scale", "offset"), [(1, 0), ([1e-6, 1e6], 0), (1, 1e9)])
def test_it_learns_order_in_any_units(scale, offset):
    (X, y), (unseen, truth) = ramps(), ramps(seed=1)
    model = HMMClassifier().fit([x * scale + offset for x in X], y)
    assert list(model.predict([x * scale + offset for x in unseen])) == list(truth)


AWKWARD = {
    "fewer frames than states": lambda X: [x[:: len(x) // (i % 4 + 1)] for i, x in enumerate(X)],
    "one frame each": lambda X: [x[:1] for x in X],
    "a constant feature": lambda X: [x * [1, 0] + 0.1 for x in X],
    "a near-constant feature": lambda X: [x * [1, 1e-13] + 0.1 for x in X],
    "a class of one value": lambda X: [x * (i >= 8) for i, x in enumerate(X)],
    "all of one value": lambda X: [np.ones_like(x) for x in X],
    "an outlier": lambda X: [np.vstack([X[0], [1e12, 0]]), *X[1:]],
}


@pytest.mark.parametrize("case", AWKWARD)
@pytest.mark.parametrize("step", [1, 8], ids=["eight a class", "one a class"])
def test_the_model_is_always_finite(case, step, caplog):
    X, y = ramps()
    model = HMMClassifier().fit(AWKWARD[case](X)[::step], y[::step])
    assert all(np.isfinite(value).all() for name, value in fitted(model).items() if name != "classes_")
    assert model.variances_.min() >= model.variance_floor
    assert np.isfinite(model.decision_function([X[0], X[0][:1], 1e6 * X[0], np.zeros((3000, 2))])).all()
    assert not caplog.records


def test_short_series_are_told_apart():
    (X, y), (unseen, truth) = ramps(), ramps(lengths=(3, 6), seed=1)
    assert HMMClassifier().fit(X, y).score(unseen, truth) > 0.9


def test_a_score_does_not_depend_on_the_batch():
    model = HMMClassifier().fit(*ramps())
    X, _ = ramps(count=100, seed=1)
    np.testing.assert_allclose(model.decision_function(X)[250:260], model.decision_function(X[250:260]))


def test_the_state_is_reproducible_and_needs_no_pickle(tmp_path):
    X, y = ramps()
    model = HMMClassifier().fit(X, y)
    np.savez(tmp_path / "model.npz", **fitted(clone(model).fit(X, y.astype(object))))
    restored = HMMClassifier()
    restored.profile_ = model.profile_
    with np.load(tmp_path / "model.npz", allow_pickle=False) as arrays:
        vars(restored).update(arrays)
    np.testing.assert_array_equal(restored.decision_function(X), model.decision_function(X))


def test_two_classes_in_a_grid_search():
    X, y = ramps()
    search = GridSearchCV(HMMClassifier(n_iter=2), {"n_mix": [1, 2]}, cv=2, scoring="roc_auc")
    assert search.fit(X, y == "up").best_score_ == 1
    assert search.decision_function(X).shape == (24,)


def test_bad_input():
    X, y = ramps()
    for name, value in [("n_states", 0), ("n_mix", 2.5), ("variance_floor", 0), ("smoothing", "1")]:
        with pytest.raises(InputError, match=name):
            HMMClassifier(**{name: value}).fit(X, y)
    with pytest.raises(InputError, match="24 items and 23 labels"):
        HMMClassifier().fit(X, y[1:])
    with pytest.raises(InputError, match="two classes"):
        HMMClassifier().fit(X[:8], y[:8])
    with pytest.raises(InputError, match="3 dimensions"):
        HMMClassifier().fit(X, y).predict([np.zeros((9, 3))])
    with pytest.raises(NotFittedError):
        HMMClassifier().predict(X)
