"""The large route's k-mer features beside scikit-learn's hashed ones. Both take str and return normalised rows."""

from collections.abc import Iterator
from functools import partial

from numpy.testing import assert_allclose

import seqkern as sk
from benchmarks.harness import Entry, Race, row
from benchmarks.rows.strings import _texts


def _hashing_race(title: str, kernel: sk.Kernel, share: int, target: float, **options: object) -> Race:
    from sklearn.feature_extraction.text import HashingVectorizer

    X = _texts(2000, 3000)
    ours, exact = sk.KmerMap(kernel).fit(X), kernel(X[:40])
    F = ours.transform(X[:40])
    assert_allclose(F @ F.T, exact, atol=0.1)
    rivals = []
    for columns in (ours.columns_, 2**20):
        peer = HashingVectorizer(lowercase=False, n_features=columns, **options)
        G = peer.transform(X[:40])
        assert_allclose((G @ G.T).toarray(), exact, atol=0.2)
        name = f"HashingVectorizer, {columns:,} columns"
        rivals.append(Entry(name, partial(peer.transform, X[:share]), sum(map(len, X[:share]))))
    title = f"{title} of 2,000 texts of 3,000 characters (peer: {share:,})"
    return Race(title, Entry("seqkern", partial(ours.transform, X), sum(map(len, X))), rivals, target, "letter")


@row
def kmer_features() -> Iterator[Race]:
    """KmerMap.transform on texts in four languages, with their accents, against HashingVectorizer."""
    yield _hashing_race("4-mers", sk.Spectrum(4), 400, 25, analyzer="char", ngram_range=(4, 4))
    yield _hashing_race("words", sk.BagOfWords(), 2000, 2, analyzer=str.split)
