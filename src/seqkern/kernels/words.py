"""The bag of words."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import chain
from typing import Any

import numpy as np
import scipy

from seqkern.compute import kmers
from seqkern.compute.letters import Job
from seqkern.compute.products import Features, add_products
from seqkern.compute.words import encode_words
from seqkern.kernels.strings import StringKernel, counting_seconds
from seqkern.parameters import check_choice


@dataclass(eq=False, kw_only=True)
class BagOfWords(StringKernel):
    """K(x, y) = the sum over all words w of count(w in x) count(w in y). White space separates words.

    With `tfidf`, each count is multiplied by 1 + ln((1 + n) / (1 + n_w)), where n_w of the n texts that `fit` saw
    have the word. A word that `fit` did not see has n_w = 0.
    """

    tfidf: bool = False

    @property
    def needs_fit(self) -> bool:
        return self.tfidf

    @property
    def _shortest(self) -> int:
        return 1

    def check_params(self) -> None:
        super().check_params()
        check_choice("tfidf", self.tfidf, (True, False))

    def features(self, X: Any) -> tuple[scipy.sparse.csr_matrix, list[str]]:
        """Return the feature vectors as rows, whose inner products are the kernel, and each column's word."""
        self._check_ready()
        bags, words = self._bags(self.check(X))
        values = bags.values
        if self.normalize:
            values = values / np.repeat(np.sqrt(bags.squared_norms()), np.diff(bags.ends))
        matrix = scipy.sparse.csr_matrix((values, bags.columns, bags.ends), (len(bags.ends) - 1, len(words)))
        return matrix.sorted_indices(), words

    def patterns(self) -> Iterator[kmers.Shapes]:
        """Words are the letters here."""
        yield kmers.Shapes.mask(1, (0,))

    def idf(self, frequencies: np.ndarray) -> np.ndarray:
        """Return the weights of words that this many of the fitted texts have."""
        return 1 + np.log((1 + self.texts_) / (1 + frequencies))

    def _fit(self, X: list[str]) -> None:
        if self.tfidf:
            texts = Counter(chain.from_iterable(dict.fromkeys(x.split()) for x in X))
            self.texts_, self.words_, self.frequencies_ = len(X), list(texts), list(texts.values())

    def _blank(self, X: list[str]) -> np.ndarray:
        return np.array([not x.strip() for x in X])

    def _bags(self, X: list[str]) -> tuple[Features, list[str]]:
        runs, words = encode_words(X)
        # Words and columns are both numbered as they first occur, so a word's column is its number.
        bags = kmers.count(runs, next(self.patterns()))
        if self.tfidf:
            seen = dict(zip(self.words_, self.frequencies_, strict=True))
            idf = self.idf(np.array([seen.get(word, 0) for word in words]))
            bags = replace(bags, values=bags.values * idf[bags.columns], whole=False)
        return bags, words

    def _products(self, job: Job) -> np.ndarray:
        out = job.zeros()
        add_products(job, self._bags(job.strings)[0], out)
        return job.finish(out)

    def cost(self, sizes_x: np.ndarray, sizes_y: np.ndarray, dims: int) -> float:
        return counting_seconds(sizes_x, sizes_y)
