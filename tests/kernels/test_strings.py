import _thread
import threading
from functools import partial
from math import comb

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from reference import strings as slow
from reference.strings import inner_products, strings
from sklearn.exceptions import NotFittedError
from sklearn.feature_extraction.text import TfidfVectorizer

import seqkern as sk
from seqkern.compute import hamming, products, threads
from seqkern.kernels.registry import KERNELS

DEFINITIONS = [
    ("spectrum", {"k": 1}),
    ("spectrum", {"k": 3}),
    ("spectrum", {"k": 4, "blended": True}),
    ("gappy", {"k": 1, "g": 3, "decay": 0.5}),
    ("gappy", {"k": 3, "g": 3, "decay": 0.5}),
    ("gappy", {"k": 2, "g": 5, "decay": 1}),
    ("gappy", {"k": 3, "g": 6, "decay": 0.7}),
    ("wildcard", {"k": 4, "m": 2, "decay": 0.7}),
    ("wildcard", {"k": 2, "m": 2, "decay": 1}),
    ("mismatch", {"k": 3, "m": 0, "alphabet": "ab "}),
    ("mismatch", {"k": 4, "m": 1, "alphabet": "ab de"}),
    ("mismatch", {"k": 3, "m": 2, "alphabet": "ab"}),
    ("mismatch", {"k": 5, "m": 2, "alphabet": "ab "}),
    ("gapped-kmer", {"g": 1, "m": 0}),
    ("gapped-kmer", {"g": 6, "m": 3}),
    ("subsequence", {"k": 1, "decay": 0.3}),
    ("subsequence", {"k": 2, "decay": 1}),
    ("subsequence", {"k": 4, "decay": 0.7}),
    ("words", {}),
]
COUNTING = [sk.Spectrum(), sk.Gappy(), sk.Wildcard(), sk.Mismatch(alphabet="ab "), sk.GappedKmer(5, 2), sk.BagOfWords()]
ALL = [*COUNTING, sk.Subsequence()]
CHINESE = "".join(map(chr, range(0x4E00, 0x5A00))) + "😀🙂\0\ud800"


def take_route(monkeypatch, route):
    monkeypatch.setattr(hamming, "prefers_masks", lambda *arguments: route != "windows")
    monkeypatch.setattr(products, "POSTING_SECONDS", {"index": 1e-15, "blocks": 1e-3}.get(route, 1e-9))
    monkeypatch.setattr(products, "LEAST_SAVING_SECONDS", 0)


@pytest.fixture(params=["index", "blocks", "mixed", "windows"])
def route(request, monkeypatch):
    take_route(monkeypatch, request.param)


def check_definition(name, params, X, Y):
    kernel = KERNELS[name](**params, normalize=False)
    features = partial(getattr(slow, name.replace("-", "_")), **params)
    expected = inner_products(features, X, X + Y)
    assert_allclose(kernel(X), expected[:, : len(X)], rtol=1e-13)
    assert_allclose(kernel(X, Y), expected[:, len(X) :], rtol=1e-13)
    assert_allclose(kernel.diag(X), expected.diagonal(), rtol=1e-13)
    assert_array_equal(kernel.blank(X), expected.diagonal() == 0)


@pytest.mark.parametrize(("name", "params"), DEFINITIONS, ids=str)
def test_equals_its_feature_map(name, params, route):
    check_definition(name, params, ["", *strings(20, "ab ", (0, 12))], strings(7, "abc ", seed=1))


@pytest.mark.parametrize(
    ("name", "params"),
    [("spectrum", {"k": 2}), ("gapped-kmer", {"g": 3, "m": 1}), ("mismatch", {"k": 2, "m": 1, "alphabet": "ab"})],
    ids=str,
)
def test_many_strings_and_long_ones_cross_every_block(name, params, route):
    check_definition(name, params, strings(135) + strings(3, lengths=(100, 700)), strings(2, lengths=(900, 1200)))


def test_subsequences_of_many_strings():
    check_definition("subsequence", {"k": 2, "decay": 0.9}, strings(70), strings(40, lengths=(0, 30), seed=1))


def test_subsequences_cross_the_strips():
    check_definition("subsequence", {"k": 3, "decay": 0.9}, strings(2, lengths=(66, 75)), strings(2, lengths=(32, 34)))


def test_many_columns_cross_the_panels(route):
    check_definition("spectrum", {"k": 6}, strings(5, "acgt", (2000, 4000)), strings(2, "acgt", (3000, 4000), seed=1))


@pytest.mark.parametrize(
    ("name", "params"),
    [("spectrum", {"k": 9}), ("gappy", {"k": 7, "g": 8, "decay": 0.5}), ("gapped-kmer", {"g": 9, "m": 1})],
    ids=str,
)
def test_large_alphabets_are_exact(name, params, route):
    phrases = [*strings(60, CHINESE, (5, 15)), "😀🙂\0\ud800" * 3]
    texts = ["".join(phrases[i] for i in np.random.default_rng(seed).integers(61, size=30)) for seed in range(6)]
    check_definition(name, params, texts[:4], [*texts[4:], phrases[-1]])


def test_long_kmers_with_equal_keys_stay_apart():
    thue_morse = "".join("ab"[i.bit_count() % 2] for i in range(2048))  # collides with its inverse for any odd base
    X = [thue_morse, thue_morse.translate(str.maketrans("ab", "ba"))]
    assert_array_equal(sk.Spectrum(2048, normalize=False)(X), np.eye(2))


def test_the_dictionary_grows_and_counting_resumes():
    X = strings(3, "acgt", (40_000, 50_000))
    check_definition("spectrum", {"k": 40}, X, [X[0][100:9000] + X[2][:500]])


@pytest.mark.parametrize("size", [255, 256, 257, 4095, 4097, 1_000_001])
def test_counts_are_exact_past_each_narrow_type(size, route):
    X = ["a" * size, "a" * (size - 2) + "b", "b" * 70_000]
    assert_array_equal(sk.Spectrum(1, normalize=False)(X[:2])[0], [size**2, size * (size - 2)])
    assert_array_equal(sk.Spectrum(1, normalize=False)(["a"], X), [[size, size - 2, 0]])


def test_a_million_letters():
    size = 1_000_001
    X, windows = ["a" * size, "aaaaaa"], np.array([size - 5, 1])
    for kernel, per_pair in [
        (sk.Spectrum(6), 1),
        (sk.GappedKmer(6, 2), comb(6, 2)),
        (sk.Wildcard(6, 1, 0.5), 1 + 6 / 4),
        (sk.Mismatch(6, 1, alphabet="acgt"), 1 + 6 * 3),
        (sk.Gappy(5, 6, 0.5), (2 + 4 / 2) ** 2),
    ]:
        assert_array_equal(kernel.set_params(normalize=False)(X), per_pair * np.outer(windows, windows))


@pytest.mark.parametrize("kernel", ALL, ids=str)
def test_blank_strings_are_like_nothing(kernel, route):
    X = ["", " ", "abab abba baab"]
    assert_array_equal(kernel(X), np.diag([0, 0, 1]))
    assert_array_equal(kernel.blank(X), [True, True, False])
    assert_array_equal(kernel([""]), [[0]])
    assert_array_equal(kernel(X, [""]), np.zeros((3, 1)))
    assert_array_equal(kernel([""], X), np.zeros((1, 3)))


@pytest.mark.parametrize("kernel", [*COUNTING, sk.Wildcard(4, 2, 0.7)], ids=str)
def test_counting_gives_a_pair_the_same_bits_in_any_batch_on_any_route(kernel, monkeypatch):
    X = strings(40, "ab ", (0, 200))
    gram = kernel(X)
    for route in ("index", "blocks", "windows"):
        take_route(monkeypatch, route)
        assert_array_equal(kernel(X[30:], X[:9]), gram[30:, :9])


@pytest.mark.parametrize("kernel", [sk.Gappy(3, 5, 0.7), sk.GappedKmer(), sk.Subsequence(3, 0.7)], ids=str)
def test_threads_change_no_bit(kernel, monkeypatch):
    X = strings(90, "abcdefg", (0, 80))

    def results():
        return [kernel(X), kernel(X[:5], X), kernel.diag(X)]

    alone = results()
    monkeypatch.setattr(threads, "thread_count", lambda: 3)
    monkeypatch.setattr(threads, "UNIT_SECONDS", 1e-9)
    for together, expected in zip(results(), alone, strict=True):
        assert_array_equal(together, expected)


@pytest.mark.parametrize(("kernel", "repeats"), [(sk.GappedKmer(40, 20), 500_000), (sk.Subsequence(), 25_000)], ids=str)
def test_ctrl_c_stops_a_long_pair(kernel, repeats):
    kernel(["acgt" * 20])  # compiles the route
    timer = threading.Timer(0.3, _thread.interrupt_main)
    with pytest.raises(KeyboardInterrupt):
        timer.start()
        kernel(["acgt" * repeats])
    timer.join()


def test_reverse_complement_adds_the_other_strand(route):
    X = strings(12, "ACGTN", (0, 30))
    other = [x[::-1].translate(str.maketrans("ACGT", "TGCA")) for x in X]
    features = partial(slow.gapped_kmer, g=4, m=1)
    kernel = sk.GappedKmer(4, 1, reverse_complement=True, normalize=False)
    assert_array_equal(kernel(X), inner_products(features, X, X) + inner_products(features, X, other))
    assert_array_equal(kernel(X, other), kernel(X))


def test_the_mismatch_alphabet_comes_from_fit_and_not_from_the_batch():
    with pytest.raises(NotFittedError):
        sk.Mismatch()(["acgtac"])
    X = strings(8, "acgtn", (5, 30))
    assert_array_equal(sk.Mismatch(3).fit(["tgca"])(X), sk.Mismatch(3, alphabet="aacgt")(X))


def test_strings_are_taken_as_given():
    assert_array_equal(sk.Spectrum(1)(["é", "e\u0301", "É"]), np.eye(3))


def test_tfidf_matches_scikit_learn_and_keeps_new_words():
    X = strings(30, "abc \n", (0, 40))
    vectors = TfidfVectorizer(analyzer=str.split).fit_transform(X)
    assert_allclose(sk.BagOfWords(tfidf=True).fit(X)(X), (vectors @ vectors.T).toarray(), rtol=1e-13)
    assert_allclose(sk.BagOfWords(tfidf=True, normalize=False).fit(X).diag(["new"]), (1 + np.log(31)) ** 2)


@pytest.mark.parametrize("params", [{}, {"normalize": False}, {"tfidf": True}], ids=str)
def test_word_features_multiply_to_the_kernel(params):
    X = ["to be or not\tto be", "", "be quick"]
    kernel = sk.BagOfWords(**params).fit(X)
    features, words = kernel.features(X)
    assert_allclose((features @ features.T).toarray(), kernel(X), rtol=1e-14)
    assert {words[column] for column in features[2].indices} == {"be", "quick"}


def test_takes_arrays_and_columns_of_strings():
    X = strings(5, lengths=(4, 9))
    for form in (tuple(X), np.array(X), pd.Series(X, index=[5, 4, 3, 2, 1])):
        assert_array_equal(sk.Spectrum(2)(form), sk.Spectrum(2)(X))


@pytest.mark.parametrize(
    ("kernel", "X", "message"),
    [
        (sk.Spectrum(), "acgt", "one string"),
        (sk.Spectrum(), [], "empty"),
        (sk.Spectrum(), pd.DataFrame({"text": ["acgt"]}), "one column"),
        (sk.BagOfWords(), ["a", float("nan")], r"X\[1\] is of type float"),
        (sk.Gappy(), [b"acgt"], r"X\[0\] is of type bytes"),
        (sk.Spectrum(0), ["a"], "k must be"),
        (sk.Gappy(4, 3), ["a"], "length of a window"),
        (sk.Gappy(10, 40), ["a"], "patterns of gaps"),
        (sk.Wildcard(decay=2), ["a"], "decay must be"),
        (sk.GappedKmer(4, 4), ["a"], "m must be"),
        (sk.GappedKmer(reverse_complement=True), ["ACGT", "ACGU"], r"X\[1\] has the letter 'U'"),
        (sk.Mismatch(alphabet=["a"]), ["a"], "alphabet must be"),
        (sk.Subsequence(20, 1e-9), ["a"], "underflow"),
        (sk.Subsequence(), ["a" * 1_000_000], "Use Gappy"),
    ],
)
def test_bad_input_names_its_cause(kernel, X, message):
    with pytest.raises(sk.InputError, match=message):
        kernel(X)
