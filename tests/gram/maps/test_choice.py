import pickle

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from reference.strings import strings
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.linear_model import RidgeClassifier
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline

import seqkern as sk
from seqkern.gram.maps import KINDS


@pytest.mark.parametrize(
    ("kernel", "expected"),
    [
        (sk.Spectrum(), sk.KmerMap),
        (sk.BagOfWords(tfidf=True), sk.KmerMap),
        (sk.Gappy(), sk.KmerMap),
        (sk.GappedKmer(10, 4), sk.LandmarkMap),
        (sk.GappedKmer(30, 15), sk.LandmarkMap),
        (sk.GappedKmer(reverse_complement=True), sk.LandmarkMap),
        (sk.Mismatch(), sk.LandmarkMap),
        (sk.GlobalAlignment(), sk.LandmarkMap),
    ],
)
def test_the_map_suits_the_kernel_and_estimates_its_time_unfitted(kernel, expected):
    chosen = sk.feature_map(kernel)
    assert type(chosen) is expected
    assert chosen.seconds(np.full(20_000, 50), 1) == pytest.approx(2 * chosen.seconds(np.full(10_000, 50), 1), rel=0.1)


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ((sk.Subsequence(), "kmers"), "no k-mer features"),
        ((sk.GappedKmer(30, 15), "kmers"), "more than 10,000 patterns"),
        ((sk.Spectrum(), "sketch"), "must be one of"),
        ((sk.Spectrum(), None, 16_385), "rank must"),
        ((sk.Gaussian(), None, 0), "rank must"),
        ((sk.Spectrum(0),), "k must"),
        (("spectrum",), "seqkern kernel"),
    ],
)
def test_a_bad_combination_is_refused(given, message):
    with pytest.raises(sk.InputError, match=message):
        sk.feature_map(*given)


@pytest.mark.parametrize("kind", KINDS)
def test_maps_pickle_clone_and_work_in_a_pipeline(kind):
    X, y = strings(20, "abc", (9, 14)) + strings(20, "cde", (9, 14)), [0] * 20 + [1] * 20
    chosen = sk.feature_map(sk.Spectrum(2), kind, rank=12)
    with pytest.raises(NotFittedError):
        chosen.transform(X)
    F = chosen.fit_transform(X)
    assert_array_equal(pickle.loads(pickle.dumps(chosen)).transform(X), F)
    assert_array_equal(clone(chosen).fit(X).transform(X), F)
    pipeline = make_pipeline(chosen, RidgeClassifier())
    assert GridSearchCV(pipeline, {f"{pipeline.steps[0][0]}__kernel__k": [1, 2]}, cv=2).fit(X, y).best_score_ == 1
