"""Explicit features for the kernels that count k-mers or words."""

from collections.abc import Callable, Iterator
from itertools import islice, pairwise
from typing import Any

import numpy as np

from seqkern.compute.letters import encode
from seqkern.compute.sketch import MOST_KEYS, Letters, Patterns, Sketch
from seqkern.compute.threads import spread
from seqkern.errors import InputError
from seqkern.gram.maps.base import FeatureMap
from seqkern.kernels.base import Kernel
from seqkern.kernels.strings import StringKernel
from seqkern.kernels.words import BagOfWords

MOST_EXACT, SPARE_COLUMNS = 4_096, 64
SKETCH_COLUMNS, OWN_SHARE = 2_048, 0.5
MOST_SHAPES = 10_000
CANDIDATES_A_COLUMN = 4
CENSUS_KMERS = 2**23  # the search for candidates ends after this many, once they are known not to fit
CHUNK_VALUES = 2**17  # letters and columns that are worked on together, within the second cache
KMER_SECONDS, COLUMN_SECONDS = 2.5e-9, 1e-9


class KmerMap(FeatureMap):
    """Weighted counts of k-mers, or of words, in at most `rank` columns.

    The k-mers that weigh most in the sample, whose hashes are `keys_`, have a column each. The others share the
    rest, each in one random column with a random sign, which leaves inner products unbiased (a CountSketch). Where
    all the sample's k-mers fit, the features are `exact_`, and a few spare columns take those that it lacked.
    With no `rank`, 4,096 k-mers fit, and a sketch has 2,048 columns.
    """

    kernel_: StringKernel

    def __init__(self, kernel: Kernel, rank: int | None = None, random_state: int = 0) -> None:
        self.kernel = kernel
        self.rank = rank
        self.random_state = random_state

    def check_params(self) -> None:
        super().check_params()
        if not 0 < (shapes := count_shapes(self.kernel)) <= MOST_SHAPES:
            fault = f"reads more than {MOST_SHAPES:,} patterns at each letter" if shapes else "has no k-mer features"
            raise InputError(
                f"This {type(self.kernel).__name__} kernel {fault}. Use landmarks: LandmarkMap, or the kind "
                "'cholesky' or 'nystrom'."
            )

    def seconds(self, sizes: np.ndarray, dims: int) -> float:
        counting = KMER_SECONDS * count_shapes(self.kernel) * float(np.sum(sizes))
        return counting + COLUMN_SECONDS * (self.rank or SKETCH_COLUMNS) * len(sizes)

    def unrelated(self, X: Any) -> np.ndarray:
        """Return whether each string shares no k-mer with the sample, so that its row is mere noise.

        A sketch doesn't know all the sample's k-mers, so it accepts any that is spelt in the sample's letters.
        """
        strings = self.check(X)
        found = np.count_nonzero(np.asarray(self.transform(strings))[:, : len(self.keys_)], axis=1) == 0
        if not self.exact_ and found.any():
            suspects = np.flatnonzero(found)
            found[suspects] = self._foreign([strings[index] for index in suspects])
        return found

    def _foreign(self, strings: list[str]) -> np.ndarray:
        if self._words:
            return np.array([not any(map(set(self.alphabet_).issuperset, x.split())) for x in strings])
        shortest = min(space.window for space in self.kernel_.patterns())
        return np.bincount(encode(strings, shortest, self.alphabet_).owners, minlength=len(strings)) == 0

    @property
    def _words(self) -> bool:
        return isinstance(self.kernel_, BagOfWords)

    def _fit(self, sample: list[str], rng: np.random.Generator) -> None:
        fitting = MOST_EXACT if self.rank is None else self.rank - 1
        keys, name = self._frequent(sample, fitting), "word" if self._words else "k-mer"
        if not len(keys):
            raise InputError(
                f"None of the {len(sample):,} strings of the sample is long enough to hold a {name}. "
                "Check that they aren't empty, or use a shorter k."
            )
        self.exact_ = len(keys) <= fitting
        if self.exact_:
            self.keys_, columns = keys, len(keys) + SPARE_COLUMNS
            self.columns_, self.description_ = min(columns, int(self.rank or columns)), f"exact {name} features"
        else:
            columns = int(self.rank or SKETCH_COLUMNS)
            own = int(OWN_SHARE * columns)
            self.keys_ = self._heaviest(sample, keys[: CANDIDATES_A_COLUMN * own])[:own]
            self.columns_, self.description_ = columns, f"{name} sketch"

    def _frequent(self, sample: list[str], fitting: int) -> np.ndarray:
        """Return keys, the most frequent first. If there are no more than `fitting`, they are all the sample's."""
        patterns = Patterns.of(list(self.kernel_.patterns()))
        keys, counts, seen = np.empty(0, np.uint64), np.empty(0, np.int64), 0
        for start, end in _cuts(_lengths(sample) * len(patterns.spans), CENSUS_KMERS // 4):
            letters = Letters.of(sample[start:end], self._words)
            for first, last in _cuts(np.full(len(patterns.spans), len(letters.values)), CENSUS_KMERS // 2):
                found = np.concatenate([patterns.keys(letters, shape) for shape in range(first, last)])
                new, times = np.unique(found, return_counts=True)
                keys, places = np.unique(np.concatenate([keys, new]), return_inverse=True)
                counts = np.bincount(places, np.concatenate([counts, times])).astype(np.int64)
                kept = np.argsort(-counts, kind="stable")[: 8 * MOST_KEYS]
                keys, counts, seen = keys[kept], counts[kept], seen + len(found)
            if len(keys) > fitting and seen > CENSUS_KMERS:
                break
        return keys[:MOST_KEYS]

    def _heaviest(self, sample: list[str], keys: np.ndarray) -> np.ndarray:
        """Sort keys by the sum of their features' squares, which is what a shared column would turn into noise."""
        columns, weights = len(keys) + SKETCH_COLUMNS, np.zeros(len(keys))
        for start, end in _cuts(np.full(len(sample), columns), 2**22):
            own = self._rows(sample[start:end], keys, columns)[:, : len(keys)]
            weights += np.einsum("ij,ij->j", own, own)
        return keys[np.argsort(-weights.astype(np.float32), kind="stable")]  # rounding must not break the ties

    def _transform(self, items: list[str]) -> np.ndarray:
        return self._rows(items, self.keys_, self.columns_)

    def _rows(self, strings: list[str], keys: np.ndarray, columns: int) -> np.ndarray:
        patterns, sketch = Patterns.of(list(self.kernel_.patterns())), Sketch.of(keys, columns, self.random_state)
        out, lengths, read = np.empty((len(strings), columns)), _lengths(strings), self._reader()

        def task(start: int, end: int, stop: np.ndarray) -> None:
            for first, last in _cuts(lengths[start:end] + columns, CHUNK_VALUES):
                part = slice(start + first, start + last)
                sketch.fill(read(strings[part]), patterns, self.kernel_.normalize, out[part], stop)

        spread(task, KMER_SECONDS * len(patterns.spans) * lengths + COLUMN_SECONDS * columns)
        return out

    def _reader(self) -> Callable[[list[str]], Letters]:
        kernel = self.kernel_
        if not (isinstance(kernel, BagOfWords) and kernel.tfidf):
            return lambda strings: Letters.of(strings, self._words)
        known = Letters.of([" ".join(kernel.words_)], words=True).values
        order = np.argsort(known)
        known, idf = known[order], kernel.idf(np.append(np.array(kernel.frequencies_)[order], 0))

        def read(strings: list[str]) -> Letters:
            words = Letters.of(strings, words=True)
            places = np.searchsorted(known, words.values) % len(known)
            return words._replace(scales=idf[np.where(known[places] == words.values, places, -1)])

        return read


def count_shapes(kernel: Kernel) -> int:
    """Return how many k-mers the kernel reads at each letter, up to just past `MOST_SHAPES`. It is 0 for no k-mers."""
    spaces = kernel.patterns() if isinstance(kernel, StringKernel) else ()
    return sum(len(space.spans) for space in islice(spaces, MOST_SHAPES + 1))


def _lengths(strings: list[str]) -> np.ndarray:
    return np.fromiter(map(len, strings), np.int64, len(strings))


def _cuts(sizes: np.ndarray, total: int) -> Iterator[tuple[int, int]]:
    """Return ranges whose sizes add up to about `total`. With no sizes, there is one empty range."""
    starts = np.flatnonzero(np.diff((np.cumsum(sizes) - sizes) // total)) + 1
    return pairwise([0, *starts.tolist(), len(sizes)])
