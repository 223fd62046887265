"""A definite matrix in place of a kernel's own, for the solvers that find nonsense without one."""

import math
from dataclasses import dataclass
from typing import Self

import numpy as np
import scipy

from seqkern.errors import InputError
from seqkern.gram.geometry import Centred, negative_share, rounding_noise
from seqkern.gram.stored import submatrix

CLEARLY_NEGATIVE = 0.01
"""An eigenvalue below minus this share of the items' variance in feature space calls for a repair."""

LANCZOS_STEPS = 32
DAMPED, LEAST_KEPT = 1 / 4, 1 / 32  # of the most negative eigenvalue's size
FEWEST_LANDMARKS, MOST_LANDMARKS = 2000, 4000
FAR_OFF = 100  # items whose mean is this many variances from the origin lose digits in single precision


@dataclass(frozen=True)
class Repair:
    """An item x has the features (K(x, landmarks) - means) @ projection. `features` has the training items'.

    They lie along the positive eigenvectors of the landmarks' centred matrix. The most negative eigenvalue shows how
    noisy the kernel is, so those with a far smaller one are damped. `share` is the negative part of the spectrum.
    """

    landmarks: np.ndarray
    projection: np.ndarray
    features: np.ndarray
    share: float

    @classmethod
    def of(
        cls,
        gram: np.ndarray,
        means: np.ndarray,
        variance: float,
        negative: float,
        cap: float,
        weights: np.ndarray | None,
    ) -> Self:
        """Take all items as landmarks, or where they are many, ten for each direction that can escape the damping.

        `negative` is the size of the least eigenvalue, and `cap` the most variance along a direction. Any `weights`
        have a mean of 1.
        """
        count = int(np.clip(10 * len(gram) * variance / negative, FEWEST_LANDMARKS, MOST_LANDMARKS))
        landmarks = np.sort(np.random.default_rng(0).permutation(len(gram))[:count])
        whole, unit = len(landmarks) == len(gram), negative * len(landmarks) / len(gram)
        # Single precision halves the time. It will do where its errors are far below the damping.
        kind = "f4" if negative > CLEARLY_NEGATIVE * variance else "f8"
        block = gram if whole else submatrix(gram, landmarks, landmarks)
        centred = Centred.of(block, None if weights is None else weights[landmarks])
        block = np.divide(centred.matrix, unit, out=centred.matrix).astype(kind, copy=False).T
        roots = np.sqrt(centred.weights, dtype=kind)
        del centred  # which frees the matrix in double precision
        values, vectors = scipy.linalg.eigh(block, driver="evd", overwrite_a=True, check_finite=False)
        noisiest = max(-values[0], 1)
        if not (kept := values > LEAST_KEPT * noisiest).any():
            raise InputError("The matrix is far from a kernel's. If it holds distances d, give exp(-d^2) instead.")
        own = values[kept]
        gains = np.minimum(1 / own.clip(DAMPED * noisiest), cap * len(block) / unit / own**2)
        directions = vectors[:, kept] * np.sqrt(gains) * roots[:, None]
        directions -= directions.mean(axis=0)
        if whole and weights is None:
            features = directions * own
        else:
            rows = gram.take(landmarks, axis=1) - means[landmarks]
            rows -= rows.mean(axis=1, keepdims=True)
            features = np.divide(rows, unit, out=rows).astype(kind, copy=False) @ directions
        projection = directions.astype(float) / np.sqrt(unit)
        projection -= projection.mean(axis=0)
        return cls(landmarks, projection, features.astype(float) * np.sqrt(unit), negative_share(values, LEAST_KEPT))


@dataclass(frozen=True)
class Definite:
    """A Gram matrix as an SVM can take it: repaired if it is clearly indefinite, and centred if it lies far off.

    `means` holds what was subtracted from each column, and `variance` is the items' mean squared distance from their
    mean in feature space.
    """

    matrix: np.ndarray
    means: np.ndarray
    variance: float
    repair: Repair | None = None

    @classmethod
    def of(
        cls, gram: np.ndarray, surely_definite: bool = False, cap: float = math.inf, weights: np.ndarray | None = None
    ) -> Self:
        """With a `cap`, directions along which the items vary more than that are shrunk to it.

        The items' `weights` shape a repair, but have no say in whether one is needed.
        """
        means = gram @ np.full(len(gram), 1 / len(gram))
        if not np.isfinite(means).all():
            raise InputError("The kernel's values overflow. Standardise the data, as with standardize=True.")
        noise = rounding_noise(gram, means)
        variance = max(float(gram.diagonal().mean() - means.mean()), noise)
        negative = 0.0 if surely_definite else -least_eigenvalue(gram)
        if negative > CLEARLY_NEGATIVE * variance + noise or cap < math.inf:
            if weights is not None:
                weights = weights / weights.mean()
                negative = -least_eigenvalue(Centred.of(gram, weights).matrix)
            repair = Repair.of(gram, means, variance, max(negative, noise / LEAST_KEPT), cap, weights)
            matrix = repair.features @ repair.features.T
            return cls(matrix, means, float(matrix.diagonal().mean()), repair)
        if np.abs(means).max() > FAR_OFF * variance:
            return cls(Centred.of(gram).matrix, means, variance)
        return cls(gram, np.zeros(len(gram)), variance)

    def rows(self, values: np.ndarray) -> np.ndarray:
        """Return new items' rows of this matrix, but for a constant each, from their values with the training items."""
        values = values - self.means
        return values[:, r.landmarks] @ r.projection @ r.features.T if (r := self.repair) else values


def least_eigenvalue(gram: np.ndarray) -> float:
    """Estimate that of the centred matrix from above, by a few steps of Lanczos's method.

    SciPy's solvers run until they converge, which is slow at the crowded lower end of a definite spectrum.
    """
    size, rng = len(gram), np.random.default_rng(0)
    columns = gram if gram.flags.f_contiguous else np.asfortranarray(gram.T)  # BLAS's order, so that it copies nothing
    basis, images = np.zeros((2, min(LANCZOS_STEPS + 1, size), size))
    basis[0], vector = 1 / np.sqrt(size), rng.normal(size=size)  # staying clear of the constant vector centres
    for step in range(1, len(basis)):
        length = np.abs(vector).max()
        vector = vector / length if length else vector
        vector -= (basis[:step] @ vector) @ basis[:step]
        if vector @ vector < 1e-20:  # the steps so far span all that they can reach
            vector = rng.normal(size=size)
        vector -= (basis[:step] @ vector) @ basis[:step]
        basis[step] = vector / np.sqrt(vector @ vector)
        vector = images[step] = scipy.linalg.blas.dsymv(1.0, columns, basis[step])
    return float(np.linalg.eigvalsh(basis[1:] @ images[1:].T).min(initial=0))
