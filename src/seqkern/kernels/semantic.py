"""The latent semantic kernel of Cristianini, Shawe-Taylor and Lodhi (2002)."""

import base64
from dataclasses import KW_ONLY, dataclass
from functools import lru_cache
from typing import Any

import numpy as np
lazy from sklearn.preprocessing import normalize
lazy from sklearn.utils.extmath import randomized_svd

from seqkern.compute.letters import Job
from seqkern.errors import InputError
from seqkern.kernels.strings import StringKernel, counting_seconds
from seqkern.kernels.words import BagOfWords
from seqkern.parameters import check_choice, check_integer

NEGLIGIBLE = 1e-6
"""A smaller share of the largest singular value is noise, as is a smaller length of a word's projection."""


@dataclass(eq=False)
class LatentSemantic(StringKernel):
    """K(x, y) = <V'x, V'y>, for bags of words x and y, and the leading singular vectors V of the training texts' bags.

    Texts with no word in common are then similar if their words occur together in the training texts. Only the
    `max_words` words that most of those have are read. `words_` holds them, with spaces between, and `vectors_` what
    each occurrence adds to V'x, as little-endian float32 in base 64.
    """

    n_components: int = 100
    _: KW_ONLY
    tfidf: bool = True
    max_words: int = 10_000
    random_state: int = 0

    @property
    def needs_fit(self) -> bool:
        return True

    @property
    def _shortest(self) -> int:
        return 1

    def check_params(self) -> None:
        super().check_params()
        check_integer("n_components", self.n_components)
        check_choice("tfidf", self.tfidf, (True, False))
        check_integer("max_words", self.max_words)
        check_integer("random_state", self.random_state, least=0, most=2**32 - 1)

    def transform(self, X: Any) -> np.ndarray:
        """Return V'x for each text, as a row."""
        self._check_ready()
        counts, words = BagOfWords(normalize=False).features(X)
        numbers, vectors = _decoded(self.words_, self.vectors_)
        rows = np.array([numbers.get(word, -1) for word in words], dtype=int)
        known = np.flatnonzero(rows >= 0)
        return counts[:, known] @ vectors[rows[known]].astype(np.float64)

    def _fit(self, X: list[str]) -> None:
        bag = BagOfWords(tfidf=self.tfidf, normalize=False).fit(X)
        bags, words = bag.features(X)
        if not words:
            raise InputError("No training text has a word. Fit LatentSemantic on texts that are not empty.")
        frequencies = bags.getnnz(axis=0)
        kept = np.lexsort((np.array(words, dtype=object), -frequencies))[: self.max_words]
        bags = normalize(bags[:, kept])  # so that long texts don't set the directions
        _, values, vectors = randomized_svd(
            bags, min(self.n_components, *bags.shape), n_iter=7, random_state=self.random_state
        )
        vectors = vectors[values > NEGLIGIBLE * values[0]].T
        vectors[np.linalg.norm(vectors, axis=1) < NEGLIGIBLE] = 0  # a cosine would magnify that noise
        if self.tfidf:
            vectors *= bag.idf(frequencies[kept])[:, None]
        self.words_ = " ".join(words[i] for i in kept)
        self.vectors_ = base64.b64encode(vectors.astype("<f4").tobytes()).decode()

    def _blank(self, X: list[str]) -> np.ndarray:
        return np.count_nonzero(self.transform(X), axis=1) == 0

    def _products(self, job: Job) -> np.ndarray:
        points = self.transform(job.strings)
        if job.diagonal:
            return np.square(points).sum(axis=1)
        return job.finish(points[: job.rows] @ points[job.first_column :].T)

    def cost(self, sizes_x: np.ndarray, sizes_y: np.ndarray, dims: int) -> float:
        letters, pairs = float(sizes_x.sum() + sizes_y.sum()), len(sizes_x) * len(sizes_y)
        return counting_seconds(sizes_x, sizes_y) + self.n_components * (2e-10 * letters + 5e-11 * pairs)


@lru_cache(maxsize=4)
def _decoded(words: str, vectors: str) -> tuple[dict[str, int], np.ndarray]:
    numbers = {word: number for number, word in enumerate(words.split())}
    return numbers, np.frombuffer(base64.b64decode(vectors), "<f4").reshape(len(numbers), -1)
