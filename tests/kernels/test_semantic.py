import json

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.preprocessing import normalize

import seqkern as sk
from seqkern.kernels.state import describe


def texts(count, words=12, length=30):
    """Each text draws on one of three topics' words, and now and then on any."""
    rng = np.random.default_rng(0)
    topics = np.where(rng.random((count, length)) < 0.8, np.arange(count)[:, None] % 3, rng.integers(3, size=length))
    return [" ".join(f"wörd{n}" for n in words * row + rng.integers(words, size=length)) for row in topics]


@pytest.mark.parametrize("tfidf", [True, False])
@pytest.mark.parametrize("unit", [True, False])
def test_matches_the_definition(tfidf, unit):
    X = [*texts(60), "unseen wörd1", "unseen", ""]
    bags = TfidfVectorizer(analyzer=str.split, use_idf=tfidf, norm=None).fit(X[:40]).transform(X).toarray()
    points = bags @ np.linalg.svd(normalize(bags[:40]))[2][:3].T
    points = normalize(points) if unit else points
    kernel = sk.LatentSemantic(3, tfidf=tfidf, normalize=unit).fit(X[:40])
    assert_allclose(kernel(X), points @ points.T, rtol=1e-5, atol=1e-5)
    assert kernel.blank(X).tolist() == [False] * 61 + [True] * 2


def test_words_that_occur_together_make_texts_similar():
    kernel = sk.LatentSemantic(2).fit(["cat purr", "kitten purr", "cat kitten", "tax law", "law court"])
    assert_allclose(kernel(["cat"], ["kitten", "court"]), [[1, 0]], atol=1e-6)


def test_with_more_components_than_the_rank_it_is_the_bag_of_words():
    X = texts(8) * 2
    kernel = sk.LatentSemantic(1000).fit(X)
    assert kernel.transform(X).shape == (16, 8)
    assert_allclose(kernel(X), sk.BagOfWords(tfidf=True).fit(X)(X), atol=1e-6)


def test_a_text_outside_the_components_is_similar_to_none():
    X = ["a b", "a b", "a", "z"]
    assert not sk.LatentSemantic(1).fit(X)(["z"], X).any()


def test_the_state_is_bounded_by_the_most_widespread_words():
    X = [f"common {text}" for text in texts(300, words=500)]
    kernel = sk.LatentSemantic(10, max_words=50).fit(X)
    assert kernel.words_.split()[0] == "common"
    assert len(json.dumps(describe(kernel))) < 50 * (10 * 6 + 20)


def test_texts_without_words_are_refused():
    with pytest.raises(sk.InputError, match="No training text has a word"):
        sk.LatentSemantic().fit(["", " "])
