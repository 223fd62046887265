import itertools

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from reference.items import walks, warped_waves
from sklearn.model_selection import GridSearchCV, cross_val_score

import seqkern as sk
from seqkern.kernels.target_alignment import aligned_weights


def test_operators_give_sums_products_and_weights():
    X = walks(12, lengths=(5, 6))
    a, b = sk.GlobalAlignment().fit(X), sk.Gaussian(3.0)
    for kernel, formula in [(a + b, np.add), (a * b, np.multiply), (2 * (a + b * 0.25), lambda a, b: 2 * a + b / 2)]:
        assert_allclose(kernel(X), formula(a(X), b(X)))
        assert_allclose(kernel(X[:3], X), formula(a(X[:3], X), b(X[:3], X)))
        assert_allclose(kernel.diag(X), kernel(X).diagonal())


def test_weights_maximise_the_alignment_between_different_items():
    rng = np.random.default_rng(0)
    y = np.arange(24) % 3
    X = rng.normal(size=(24, 3)) + np.c_[y == 0, y == 1, 0 * y] * [3, 2, 0]
    grams = [sk.Gaussian(1.0)(X[:, [i]]) for i in range(3)]
    apart = ~np.eye(24, dtype=bool)
    margins = np.array([(np.eye(24)[i] + np.eye(24)[j]) for i, j in np.argwhere(apart)])

    def centred(K):
        """What is left of the values between different items, after the best fit by a term for each item."""
        return K[apart] - margins @ np.linalg.lstsq(margins, K[apart])[0]

    parts, target = np.array([centred(K) for K in grams]), centred(1.0 * (y[:, None] == y))

    def alignment(w):
        return w @ parts @ target / np.linalg.norm(w @ parts)

    tried = [np.array(w) for w in itertools.product(range(12), repeat=3) if any(w)]
    assert alignment(aligned_weights(grams, y)) >= max(map(alignment, tried)) - 1e-9


@pytest.mark.parametrize("dims", [1, 10, 500])
def test_a_kernel_of_noise_gets_no_weight_and_costs_nothing(dims):
    X, y = warped_waves(240, noise=1.5)
    both = list(zip(X, np.random.default_rng(0).normal(size=(240, dims)), strict=True))
    kernel = sk.Sum([sk.GlobalAlignment(), sk.Gaussian(width=0.25)], "alignment", views=[0, 1])
    assert kernel.fit(both, y).weights_[1] < 0.05
    alone = sk.Sum([sk.GlobalAlignment()], "equal")
    scores = [cross_val_score(sk.KernelSVC(k), items, y, cv=3).mean() for k, items in ((alone, X), (kernel, both))]
    assert scores[1] >= scores[0] - 0.005


def test_views_of_different_kinds_are_learned_from_and_saved(tmp_path):
    rng = np.random.default_rng(0)
    word, size = rng.integers(2, size=80), rng.normal(size=80)
    X = [(["low hum", "sharp click"][w], [s, 1000 * rng.normal()]) for w, s in zip(word, size, strict=True)]
    kernel = sk.Sum([sk.Spectrum(2), sk.Linear(standardize=True)], "alignment", views=[0, 1])
    model = sk.KernelRidge(kernel, 1e-3).fit(X[:60], (3 * word + size)[:60])
    assert_allclose(model.predict(X[60:]), (3 * word + size)[60:], atol=0.02)
    sk.save(model, tmp_path / "model.npz")
    assert_array_equal(sk.load(tmp_path / "model.npz").predict(X), model.predict(X))


@pytest.mark.parametrize(
    ("kernel", "message"),
    [
        (sk.Sum([]), "list of seqkern kernels"),
        (sk.Sum([sk.Linear()], [1, 2]), "entry for each"),
        (-1 * sk.Linear(), "at least 0"),
        (sk.Sum([sk.Linear()], "alignment"), "learns from labels"),
        (sk.Product([sk.Linear()], views=[0]), "tuple of its views"),
    ],
)
def test_refusals(kernel, message):
    with pytest.raises(sk.InputError, match=message):
        kernel.fit(np.eye(5))


def test_a_kernel_that_learns_the_labels_of_noise_gets_no_weight():
    rng, y = np.random.default_rng(0), np.arange(160) % 4
    items = list(zip(2 * np.eye(4)[y] + rng.normal(size=(160, 4)), rng.normal(size=(160, 20, 39)), strict=True))
    kernel = sk.Sum([sk.Gaussian(), sk.HMMFisher(n_states=3, n_mix=2, n_iter=2)], "alignment", views=[0, 1])
    assert kernel.fit(items, y).weights_[1] < 0.1


def test_a_search_reaches_the_members_and_columns_keep_their_names():
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.normal(size=(60, 2)), columns=["a", "b"])
    model = sk.KernelSVC(sum([sk.Gaussian(), 1e-6 * sk.Linear()]))
    search = GridSearchCV(model, {"kernel__kernels__0__width": [1e-3, 1]}, cv=2).fit(table, table["a"].abs() > 0.7)
    assert search.best_estimator_.kernel_.kernels_[0].width == 1
    with pytest.raises(ValueError, match="feature names"):
        search.predict(table[["b", "a"]])
