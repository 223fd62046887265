"""The string kernels beside their peers. Each peer is given its own input format, ready made."""

import tempfile
from collections.abc import Iterator
from functools import cache, partial
from itertools import compress
from pathlib import Path

import numpy as np
from numpy.testing import assert_allclose, assert_array_equal

import seqkern as sk
from benchmarks.harness import Entry, Race, row
from seqkern.data.corpora import fastsk


@cache
def _constitution() -> list[list[str]]:
    """Return the words of the Swiss constitution in each of four languages."""
    from seqkern.data.corpora import swiss

    with tempfile.TemporaryDirectory() as folder:
        data = swiss.load(Path(folder))
    articles = data.table.assign(text=list(data.items)).groupby("language")["text"]
    return [" ".join(texts).lower().split() for _, texts in articles]


def _texts(count: int, length: int) -> list[str]:
    """Return texts in four languages, each made of five-word phrases drawn from the constitution."""
    rng, texts = np.random.default_rng(0), []
    for index in range(count):
        words = _constitution()[index % 4]
        starts = rng.integers(len(words) - 5, size=length // 10)
        texts.append(" ".join(" ".join(words[start : start + 5]) for start in starts)[:length])
    return texts


def _dna(name: str) -> list[str]:
    with tempfile.TemporaryDirectory() as folder:
        data = getattr(fastsk, name).load(Path(folder))
    return list(compress(data.items, data.table["split"] == "train"))


def _pairs(X: list[str]) -> float:
    return len(X) * (len(X) + 1) / 2


def _ours(kernel: sk.Kernel, X: list[str], name: str = "seqkern") -> Entry:
    kernel(X)
    return Entry(name, partial(kernel, X), _pairs(X))


def _scikit_learn(X: list[str], dense: type | None, **options: object) -> np.ndarray:
    from sklearn.feature_extraction.text import CountVectorizer
    from sklearn.utils.extmath import safe_sparse_dot

    counts = CountVectorizer(lowercase=False, dtype=dense or np.float64, **options).fit_transform(X)
    if dense:
        counts = counts.toarray()
    return safe_sparse_dot(counts, counts.T, dense_output=True)


def _counting_race(title: str, kernel: sk.Kernel, X: list[str], target: float | None, **options: object) -> Race:
    products = {"dense": np.float32, "sparse": None}  # float32 is the faster, and exact on these texts
    for dense in products.values():
        assert_array_equal(_scikit_learn(X[:40], dense, **options), kernel(X[:40]))
    rivals = [
        Entry(f"CountVectorizer, {name} product", partial(_scikit_learn, X, dense, **options), _pairs(X))
        for name, dense in products.items()
    ]
    return Race(title, _ours(kernel, X), rivals, target, "pair")


@row
def spectrum() -> Iterator[Race]:
    """The 4-mer spectrum, against CountVectorizer and a product. Counting is linear, so the peer gets all texts."""
    kernel, X = sk.Spectrum(4, normalize=False), _texts(4000, 3000)
    yield _counting_race("4,000 texts of 3,000 characters", kernel, X, 5, analyzer="char", ngram_range=(4, 4))


@row
def words() -> Iterator[Race]:
    """The bag of words, against CountVectorizer and a product."""
    kernel, X = sk.BagOfWords(normalize=False), _texts(2000, 3000)
    yield _counting_race("2,000 texts of 3,000 characters", kernel, X, 2, analyzer=str.split)


@row
def gapped_kmers() -> Iterator[Race]:
    """Gapped k-mers on the training parts of EP300 and CTCF, against gkmsvm-lite."""
    from gkmsvm.codec import one_hot_encode
    from gkmsvm.gram import compute_gram
    from gkmsvm.kernels.direct import DirectGkmKernel

    # The peer indexes EP300 once a tile, so large tiles suit it. On CTCF, small ones let it skip a triangle.
    for name, g, m, share, tile in [("EP300", 10, 4, 2000, 2000), ("CTCF", 13, 7, 500, 25)]:
        X, kernel, peer = _dna(name), sk.GappedKmer(g, m), DirectGkmKernel(g, g - m, include_rc=False)
        part = np.array([one_hot_encode(x) for x in X[:share]])
        theirs = partial(compute_gram, peer, chunk_size=tile)
        assert_allclose(theirs(part[:40]), kernel(X[:40]), rtol=1e-6)
        rival = Entry("gkmsvm-lite", partial(theirs, part), _pairs(X[:share]))
        yield Race(f"{name}, g={g}, m={m} (peer: {share:,} of {len(X):,})", _ours(kernel, X), [rival], 5, "pair")


@row
def subsequence() -> Iterator[Race]:
    """The subsequence kernel, k = 4, against strkernels."""
    from strkernels import SubsequenceStringKernel

    X = [x.encode("ascii", "ignore").decode()[:300] for x in _texts(200, 400)]  # the peer compares bytes
    peer, part, few = SubsequenceStringKernel(None, maxlen=4, ssk_lambda=0.5), X[:40], X[:5]
    ours = sum(sk.Subsequence(k, 0.5, normalize=False)(few) for k in range(1, 5))
    assert_allclose(peer(few, few), ours, rtol=1e-10)  # the peer adds up the lengths that it passes on the way
    rival = Entry("strkernels", partial(peer, part, part), _pairs(part))
    yield Race("200 texts of 300 characters (peer: 40)", _ours(sk.Subsequence(4, 0.5), X), [rival], 20, "pair")


@row
def inexact_kmers() -> Iterator[Race]:
    """The gappy, wildcard and mismatch kernels, which have no peer, against the spectrum."""
    for title, X in [("780 texts of 400 characters", _texts(780, 400)), ("EP300", _dna("EP300"))]:
        usual = _ours(sk.Spectrum(4), X, "Spectrum(4)")
        for kernel in (sk.Gappy(4, 6), sk.Wildcard(4, 1), sk.Mismatch(5, 1).fit(X)):
            yield Race(title, _ours(kernel, X, type(kernel).__name__), [usual], unit="pair")
