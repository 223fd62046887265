"""What a kernel matrix says about the items' positions in feature space."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import scipy

from seqkern.errors import InputError


def centre_gram(K: Any, training: Any = None) -> np.ndarray:
    """Move the origin of feature space to the mean of the training items.

    K is their Gram matrix. If that is given as `training`, K holds the values of new items, a row each, with them.
    """
    if training is None:
        return Centred.of(check_symmetric(_check_matrix(K))).matrix
    K, training = _check_matrix(K), check_symmetric(_check_matrix(training, "training"))
    if K.shape[1] != len(training):
        raise InputError(f"K has {K.shape[1]} columns. It needs one for each of the {len(training)} training items.")
    return _centre(K, K.mean(axis=1), training.mean(axis=0))


def normalise_gram(K: Any, diagonal_x: Any = None, diagonal_y: Any = None) -> np.ndarray:
    """Return the cosines K(x, y) / sqrt(K(x, x) K(y, y)), and 0 for an item of length 0.

    Between two sets, give each set's values with themselves.
    """
    K, xx, yy = _with_diagonals(K, diagonal_x, diagonal_y)
    if min(xx.min(), yy.min()) < 0:
        raise InputError("An item has a negative value with itself, and so no length. Apply repair_gram first.")
    lengths = np.sqrt(xx) * np.sqrt(yy)
    return np.divide(K, lengths, out=np.zeros_like(K), where=lengths > 0)


def feature_distances(K: Any, diagonal_x: Any = None, diagonal_y: Any = None) -> np.ndarray:
    """Return sqrt(K(x, x) + K(y, y) - 2 K(x, y)), and 0 where an indefinite kernel makes the square negative.

    Between two sets, give each set's values with themselves.
    """
    K, xx, yy = _with_diagonals(K, diagonal_x, diagonal_y)
    return np.sqrt((xx + yy - 2 * K).clip(0))


def repair_gram(K: Any) -> tuple[np.ndarray, float]:
    """Return the nearest positive semidefinite matrix, and the share of the spectrum's mass that was negative."""
    K = check_symmetric(_check_matrix(K))
    noise = rounding_noise(K, K.mean(axis=0))
    if is_definite(K, noise):
        return K.copy(), 0.0
    values, vectors, share = positive_part(K, noise)
    features = vectors * np.sqrt(values)
    return features @ features.T, share


@dataclass(frozen=True)
class Centred:
    """A centred Gram matrix, the column `means` that it had, and the size below which an eigenvalue is `noise`.

    Where items have `weights`, the means are weighted, and each row and column is multiplied by the root of its item's
    weight. The matrix then has the eigenvalues that it would have if each item were repeated that many times.
    """

    matrix: np.ndarray
    means: np.ndarray
    noise: float
    weights: np.ndarray

    @classmethod
    def of(cls, gram: np.ndarray, weights: np.ndarray | None = None) -> Self:
        if weights is None:
            means = gram.mean(axis=0)
            return cls(_centre(gram, means, means), means, rounding_noise(gram, means), np.ones(len(gram)))
        shares, roots = weights / weights.sum(), np.sqrt(weights)
        means = shares @ gram
        matrix = gram - means
        matrix -= (means - shares @ means)[:, None]
        matrix *= roots
        matrix *= roots[:, None]
        return cls(matrix, means, rounding_noise(gram, means) * weights.mean(), weights)

    def scaled(self, rows: np.ndarray) -> np.ndarray:
        """Multiply each item's entry or row by the root of its weight."""
        return (rows.T * np.sqrt(self.weights)).T

    @property
    def variance(self) -> float:
        """The mean squared distance of the items from their mean. It is never quite 0."""
        return float(max(self.matrix.diagonal().mean(), self.noise) / self.weights.mean())


def cholesky(gram: np.ndarray, shift: float) -> np.ndarray | None:
    """Return L with gram + shift I = L L', or None if there is none. Only its lower triangle is meaningful."""
    shifted = gram.copy().T  # LAPACK's order, so that it works in place
    np.fill_diagonal(shifted, gram.diagonal() + shift)
    factor, failed = scipy.linalg.lapack.dpotrf(shifted, lower=True, clean=False, overwrite_a=True)
    return None if failed else factor


def is_definite(gram: np.ndarray, noise: float) -> bool:
    return cholesky(gram, noise) is not None


def positive_part(gram: np.ndarray, noise: float) -> tuple[np.ndarray, np.ndarray, float]:
    """Return the eigenvalues above the noise, their eigenvectors, and the negative share of the spectrum."""
    values, vectors = np.linalg.eigh(gram)
    kept = values > noise
    return values[kept], vectors[:, kept], negative_share(values, noise)


def negative_share(eigenvalues: np.ndarray, noise: float) -> float:
    sizes = np.abs(eigenvalues)
    return float(sizes[eigenvalues < -noise].sum() / (sizes.sum() or 1))


def check_symmetric(K: np.ndarray) -> np.ndarray:
    if K.shape[0] != K.shape[1]:
        raise InputError(f"The matrix of a set against itself must be square, not {K.shape}.")
    probe = np.sin(np.arange(1, len(K) + 1) ** 2)  # two products are much quicker than reading the transpose
    left, right = probe @ K, K @ probe
    if np.abs(left - right).max() > 1e-3 * max(np.abs(left).max(), np.abs(K[0]).max()):
        raise InputError("The matrix is not symmetric. Give the kernel values of one set of items against itself.")
    return K


def _centre(K: np.ndarray, row_means: np.ndarray, training_means: np.ndarray) -> np.ndarray:
    centred = K - training_means
    centred -= (row_means - training_means.mean())[:, None]
    return centred


def rounding_noise(gram: np.ndarray, means: np.ndarray) -> float:
    scale = max(np.abs(gram.diagonal()).max(), np.abs(means).max()) or 1
    return float(10 * len(gram) * np.finfo(float).eps * scale)


def _check_matrix(K: Any, name: str = "K") -> np.ndarray:
    K = np.asarray(K, dtype=np.float64)
    if K.ndim != 2 or not K.size:
        raise InputError(f"{name} must be a matrix of kernel values, not an array of shape {K.shape}.")
    if not np.isfinite(K).all():
        raise InputError(f"{name}[{np.argwhere(~np.isfinite(K))[0, 0]}] has NaN or infinity. Leave that item out.")
    return K


def check_diagonal(name: str, diagonal: Any, count: int) -> np.ndarray:
    values = np.asarray(diagonal, dtype=np.float64)
    if values.shape != (count,) or not np.isfinite(values).all():
        raise InputError(f"{name} must hold {count} finite numbers: each item's kernel value with itself.")
    return values


def _with_diagonals(K: Any, diagonal_x: Any, diagonal_y: Any) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    K = _check_matrix(K)
    if diagonal_x is None and diagonal_y is None:
        diagonal_x = diagonal_y = check_symmetric(K).diagonal()
    xx, yy = check_diagonal("diagonal_x", diagonal_x, K.shape[0]), check_diagonal("diagonal_y", diagonal_y, K.shape[1])
    return K, xx[:, None], yy[None, :]
