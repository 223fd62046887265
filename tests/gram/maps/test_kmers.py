import sys

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from reference import strings as slow
from reference.strings import strings
from scipy.linalg import subspace_angles

import seqkern as sk
from seqkern.compute.sketch import LAST_SPACE
from seqkern.data.corpora import swiss
from seqkern.features.text import stems

DEFINITIONS = [
    (sk.Spectrum(3, normalize=False), lambda x: slow.spectrum(x, 3)),
    (sk.Spectrum(3, blended=True, normalize=False), lambda x: slow.spectrum(x, 3, blended=True)),
    (sk.Gappy(2, 4, 0.3, normalize=False), lambda x: slow.gappy(x, 2, 4, 0.3)),
    (sk.Wildcard(3, 1, 0.4, normalize=False), lambda x: slow.wildcard(x, 3, 1, 0.4)),
    (sk.Wildcard(2, 2, 0.4, normalize=False), lambda x: slow.wildcard(x, 2, 2, 0.4)),
    (sk.GappedKmer(4, 2, normalize=False), lambda x: slow.gapped_kmer(x, 4, 2)),
    (sk.BagOfWords(normalize=False), slow.words),
]


@pytest.mark.parametrize(("kernel", "features"), DEFINITIONS)
@given(st.lists(st.text("a\0é \n字\u3000😀\ud800", max_size=12), max_size=6))
def test_exact_features_give_the_kernel_s_definition(kernel, features, X):
    X = [*X, "abab ab"]
    fitted = sk.KmerMap(kernel).fit(X)
    F = fitted.transform(X)
    assert fitted.description_.startswith("exact") and F.shape == (len(X), fitted.columns_)
    assert_allclose(F @ F.T, slow.inner_products(features, X, X), rtol=1e-12)


@pytest.mark.parametrize("kernel", [sk.Spectrum(5), sk.Gappy(3, 6), sk.BagOfWords(), sk.BagOfWords(tfidf=True)])
def test_long_strings_match_the_kernel_across_blocks_and_chunks(kernel, monkeypatch):
    monkeypatch.setattr("seqkern.gram.maps.kmers.CHUNK_VALUES", 9000)
    monkeypatch.setattr("seqkern.gram.maps.kmers.CENSUS_KMERS", 4000)
    X = ["", *strings(12, "abc  ", (400, 3000))]
    F = sk.KmerMap(kernel).fit_transform(X)
    assert_allclose(F @ F.T, sk.KmerMap(kernel).fit(X).kernel_(X), atol=1e-12)


def test_a_word_that_the_sample_lacked_has_the_highest_weight():
    fitted = sk.KmerMap(sk.BagOfWords(tfidf=True)).fit(["a b", "a c"])
    F = fitted.transform(["a new new", "b new"])
    assert_allclose(F @ F.T, fitted.kernel_(["a new new", "b new"]))


def test_no_white_space_lies_past_the_table():
    assert not any(chr(point).isspace() for point in range(LAST_SPACE + 1, sys.maxunicode + 1))


def test_a_row_depends_on_no_other():
    X = strings(300, "abcdefé", (0, 900))
    fitted = sk.KmerMap(sk.Spectrum(4), rank=200).fit(X)
    assert (fitted.columns_, fitted.description_) == (200, "k-mer sketch")
    assert_array_equal(fitted.transform(X)[[7, 299]], fitted.transform(["字" * 9, X[7], X[299]])[1:])


def test_the_sketch_is_unbiased_and_its_noise_is_that_of_a_random_one():
    X, kernel = strings(6, "abcd", (300, 400)), sk.Spectrum(5, normalize=False)
    maps = [sk.KmerMap(kernel, 64, seed).fit(["aaaaa", *strings(9, "wxyz", (30, 40))]) for seed in range(200)]
    errors = np.array([(F := fitted.transform(X)) @ F.T - kernel(X) for fitted in maps])
    K, spare = kernel(X), 64 - len(maps[0].keys_)
    expected = np.sqrt((np.outer(K.diagonal(), K.diagonal()) + K**2) / spare)
    assert (np.abs(errors.mean(axis=0)) < 4 * expected / np.sqrt(200)).all()
    assert_allclose(errors.std(axis=0), expected, rtol=0.25)


def test_the_heaviest_kmers_get_their_own_columns():
    X = [f"often {'rare ' * (i == 0) * 500} w{i}" for i in range(40)]  # a row's length is 1, however long its text
    fitted = sk.KmerMap(sk.BagOfWords(), rank=4).fit(X)
    assert_array_equal(fitted.transform(["often"]), [[1, 0, 0, 0]])


@pytest.mark.parametrize(("rank", "columns", "exact"), [(1, 1, False), (9, 9, False), (10, 10, True), (999, 73, True)])
def test_rank_bounds_the_columns(rank, columns, exact):
    fitted = sk.KmerMap(sk.Spectrum(2), rank).fit(strings(50))
    assert (fitted.transform(["abc"]).shape, fitted.exact_) == ((1, columns), exact)


@pytest.mark.parametrize("kernel", [sk.Spectrum(3), sk.BagOfWords()])
def test_unrelated_strings_are_found(kernel):
    X = ["abc abd", "bcd cab dab", "ddd"]
    new = ["", "xyz uvw", "ddd", "aaa"]
    assert sk.KmerMap(kernel).fit(X).unrelated(new).tolist() == [True, True, False, True]
    assert sk.KmerMap(kernel, rank=3).fit(X).unrelated(new).tolist() == [True, True, False, False]


def test_a_sample_without_kmers_is_refused():
    with pytest.raises(sk.InputError, match="long enough"):
        sk.KmerMap(sk.Spectrum(4)).fit(["", "abc"])


def test_the_swiss_articles_keep_their_principal_plane(shared_data, tmp_path):
    data = swiss.load(tmp_path)
    X = list(map(stems, data.items, data.table["language"], strict=True))
    for kernel in (sk.Spectrum(2), sk.Spectrum(4), sk.BagOfWords()):
        planes = sk.StreamPCA(sk.KmerMap(kernel)).fit_transform(X), sk.KernelPCA(kernel).fit_transform(X)
        assert np.cos(subspace_angles(*planes)).min() > 0.99
