import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

import seqkern as sk

RNG = np.random.default_rng(0)
F, LABELS = RNG.normal(size=(600, 130)), np.sort(RNG.choice(["b", "a longer name", "c"], 600))[::-1]


def assert_describes(moments, rows, labels, atol=1e-12):
    classes, counts = np.unique(labels, return_counts=True)
    assert moments.count == len(rows)
    assert_array_equal(moments.classes, classes)
    assert_array_equal(moments.counts, counts)
    assert_allclose(moments.means, [rows[labels == name].mean(axis=0) for name in classes], atol=atol)
    assert_allclose(moments.mean, rows.mean(axis=0), atol=atol)
    assert_allclose(moments.covariance, np.cov(rows.T, bias=True), atol=atol)


@given(st.lists(st.integers(0, 600), max_size=4))
def test_any_split_gives_the_moments_of_the_whole(cuts):
    added, merged = sk.Moments(130), sk.Moments(130)
    for rows, labels in zip(np.split(F, sorted(cuts)), np.split(LABELS, sorted(cuts)), strict=True):
        added.add(rows, labels.astype(object))
        merged = sk.Moments(130).add(rows, labels) + merged
    assert_describes(added, F, LABELS)
    assert_describes(merged, F, LABELS)


@pytest.mark.parametrize("labels", [LABELS, np.arange(600) // 250])
def test_a_fold_can_be_taken_out_with_a_whole_class(labels):
    whole, fold = sk.Moments(130).add(F, labels), sk.Moments(130).add(F[:300], labels[:300])
    assert_describes(whole - fold, F[300:], labels[300:])
    assert_describes(whole, F, labels)
    assert_describes(whole - whole + fold, F[:300], labels[:300])
    with pytest.raises(sk.InputError, match="can't be subtracted"):
        fold - whole


def test_a_large_offset_and_80_million_rows_cost_no_digits():
    moments = sk.Moments(130).add(F[:100] + 1e7).add(F[100:] + 1e7)
    for _ in range(17):
        moments += moments
    assert (moments.count, len(moments.classes)) == (600 * 2**17, 0)
    assert_allclose(moments.covariance, np.cov(F.T, bias=True), atol=1e-7)


def test_a_pickle_holds_one_triangle_and_can_be_added_to():
    data = pickle.dumps(sk.Moments(130).add(F[:50], LABELS[:50]))
    assert len(data) < 0.55 * 8 * 130**2
    assert_describes(pickle.loads(data).add(F[50:], LABELS[50:]), F, LABELS)


@pytest.mark.parametrize(
    ("rows", "labels", "message"),
    [
        (F[:2, :5], ["b", "c"], "130 columns"),
        (F[:2] * [[1], [np.nan]], ["b", "c"], "Row 1 has NaN"),
        (F[:2], ["b"], "one label"),
        (F[:2], ["b", None], "Row 1 has no label"),
        (F[:2], [1, 2], "others are numbers"),
    ],
)
def test_bad_input_changes_nothing(rows, labels, message):
    moments = sk.Moments(130).add(F, LABELS)
    with pytest.raises(sk.InputError, match=message):
        moments.add(rows, labels)
    assert_describes(moments, F, LABELS)
