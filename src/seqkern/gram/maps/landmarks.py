"""Low-rank features for any kernel, from its values with a few landmarks."""

import copy
from typing import Any

import numpy as np
from scipy.linalg import lapack, solve_triangular
from sklearn.utils.validation import check_is_fitted

from seqkern.errors import InputError
from seqkern.gram.maps.base import FeatureMap, take
from seqkern.kernels.base import Items, Kernel
from seqkern.parameters import check_choice, check_integer
from seqkern.progress import Progress

LANDMARKS = 500
ROUNDS = 16  # pivots are drawn in about this many blocks
LEAST_RESIDUAL = 0.25
CHUNK_VALUES = 2**21


class LandmarkMap(FeatureMap):
    """Nystrom features, K(x, landmarks) K(landmarks, landmarks)^-1/2, from at most `rank` items of the sample.

    With `pivots="cholesky"` the `landmarks_` are the pivots of a randomly pivoted incomplete Cholesky factor, each
    drawn in proportion to what the earlier ones leave unexplained. With "random" they are a uniform sample.

    An indefinite kernel's negative directions are left out. Their size shows how noisy the kernel is, so no
    positive eigenvalue is divided by less than that: new rows would carry the noise along it, magnified.
    """

    rank: int

    def __init__(self, kernel: Kernel, rank: int = LANDMARKS, pivots: str = "cholesky", random_state: int = 0) -> None:
        self.kernel = kernel
        self.rank = rank
        self.pivots = pivots
        self.random_state = random_state

    def check_params(self) -> None:
        super().check_params()
        check_integer("rank", self.rank)
        check_choice("pivots", self.pivots, ("cholesky", "random"))

    def check(self, X: Any) -> Items:
        check_is_fitted(self, "columns_")
        return self.kernel_.check(X, like=self.landmarks_)

    def seconds(self, sizes: np.ndarray, dims: int) -> float:
        sizes = np.asarray(sizes)
        if not len(sizes):
            return 0.0
        landmarks = np.full(self.rank, sizes.mean())
        return self.kernel.cost(sizes, landmarks, dims) + 5e-11 * len(sizes) * self.rank**2

    def _fit(self, sample: Items, rng: np.random.Generator) -> None:
        count = min(self.rank, len(sample))
        chosen = np.arange(count) if self.pivots == "random" else _Sample(self.kernel_, sample).pivots(count, rng)
        if not len(chosen):
            raise _no_features(sample)
        landmarks = _Sample(self.kernel_, copy.deepcopy(take(sample, chosen)))
        values, vectors = np.linalg.eigh(landmarks.gram(np.arange(len(chosen))))
        kept = np.flatnonzero(values > _noise(len(values), np.abs(values).max()))[::-1]
        if not len(kept):
            raise _no_features(sample)
        self.landmarks_, self.diagonal_ = landmarks.items, landmarks.raw_diagonal
        self.projection_ = vectors[:, kept] / np.sqrt(values[kept].clip(-values[0]))
        self.columns_ = len(kept)
        self.description_ = "Nystrom landmarks" if self.pivots == "random" else "pivoted Cholesky landmarks"

    def _transform(self, items: Items) -> np.ndarray:
        out, rows = np.empty((len(items), self.columns_)), CHUNK_VALUES // len(self.landmarks_)
        with Progress(len(items)) as progress:
            for start in range(0, len(items), rows):
                progress.begin(len(chunk := items[start : start + rows]))
                values = self.kernel_.against(chunk, self.landmarks_, self.diagonal_)
                np.matmul(values, self.projection_, out=out[start : start + rows])
        return out


class _Sample:
    """Parts of the items' kernel matrix, on demand. In a part, a band may rightly leave a row all zeros."""

    def __init__(self, kernel: Kernel, items: Items) -> None:
        self.kernel, self.items, self.raw_diagonal = kernel, items, kernel.raw_diag(items)
        self.diagonal = kernel.on_diagonal(kernel.condition(*[self.raw_diagonal] * 3))

    def gram(self, indices: np.ndarray) -> np.ndarray:
        own = self.raw_diagonal[indices]
        values = self.kernel.condition(self.kernel.raw(take(self.items, indices), None), own[:, None], own[None, :])
        np.fill_diagonal(values, self.diagonal[indices])
        return values

    def columns(self, indices: np.ndarray) -> np.ndarray:
        own, raw = self.raw_diagonal, self.kernel.raw(self.items, take(self.items, indices))
        values = self.kernel.condition(raw, own[:, None], own[None, indices])
        values[indices, np.arange(len(indices))] = self.diagonal[indices]
        return values

    def pivots(self, count: int, rng: np.random.Generator) -> np.ndarray:
        """Return up to `count` indices, and fewer where they leave nothing unexplained.

        Each round draws a block of candidates, and drops those that the block's others explain, before it computes
        their columns. It thus never divides by a small residual, which for an indefinite kernel is mostly noise.
        """
        factor, chosen, residuals = np.empty((len(self.items), count)), np.empty(0, np.int64), self.diagonal.copy()
        noise, block = _noise(len(self.items), residuals.max()), max(32, count // ROUNDS)
        with Progress(count) as progress:
            while len(chosen) < count and (odds := residuals * (residuals > noise)).any():
                done = factor[:, : len(chosen)]
                size = min(block, count - len(chosen), np.count_nonzero(odds))
                drawn = rng.choice(len(odds), size, replace=False, p=odds / odds.sum())
                least = max(noise, LEAST_RESIDUAL * float(np.median(odds[drawn])))
                root, order, rank, _ = lapack.dpstrf(self.gram(drawn) - done[drawn] @ done[drawn].T, least, lower=True)
                if not rank:
                    break
                drawn = drawn[order[:rank] - 1]
                progress.begin(rank)
                left = self.columns(drawn) - done @ done[drawn].T
                factor[:, len(chosen) : len(chosen) + rank] = new = solve_triangular(
                    root[:rank, :rank], left.T, lower=True
                ).T
                residuals -= np.square(new).sum(axis=1)
                residuals[drawn], chosen = 0, np.append(chosen, drawn)
        return chosen


def _noise(size: int, scale: float) -> float:
    return float(size * np.finfo(float).eps * max(scale, 0))


def _no_features(sample: Items) -> InputError:
    return InputError(
        f"The kernel is 0 on all landmarks from the {len(sample):,} items of the sample. "
        "Check that they aren't empty or too short for it."
    )
