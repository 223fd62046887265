"""The classical kernels, on vectors or on series of one length, read as vectors."""

import hashlib
from dataclasses import KW_ONLY, dataclass
from functools import partial
from pathlib import Path
from typing import Any, ClassVar

import numpy as np

from seqkern.compute.jit import jit
from seqkern.errors import InputError
from seqkern.kernels.alignment import median_distance
from seqkern.kernels.base import Kernel
from seqkern.parameters import check_integer, check_number


class VectorKernel(Kernel):
    """A kernel whose raw value is the inner product <x, y>, unless a subclass says otherwise."""

    kinds = ("series",)

    def check(self, X: Any, name: str = "X", like: np.ndarray | None = None) -> np.ndarray:
        if isinstance(X, list) and len({np.shape(x) for x in X}) > 1:
            raise InputError(f"The items of {name} differ in length. Use an alignment kernel, which allows that.")
        if not (type(X) is np.ndarray and X.dtype == np.float64 and X.flags.c_contiguous and X.ndim > 1 and X.size):
            from sklearn.utils import check_array

            X = check_array(X, dtype=np.float64, order="C", allow_nd=True, ensure_all_finite=False)
        X = X.reshape(len(X), -1)
        if (faulty := np.flatnonzero(~np.isfinite(X).all(axis=1))).size:
            raise InputError(f"{name}[{faulty[0]}] has NaN or infinity. Remove or replace that value.")
        if like is not None and like.shape[1] != X.shape[1]:
            raise InputError(f"{name} has {X.shape[1]} features, where {like.shape[1]} are expected.")
        return X

    def raw(self, X: np.ndarray, Y: np.ndarray | None) -> np.ndarray:
        return X @ (X if Y is None else Y).T

    def raw_diag(self, X: np.ndarray) -> np.ndarray:
        return np.einsum("ij,ij->i", X, X)

    def raw_params(self) -> dict[str, Any]:
        return {}

    def cost(self, sizes_x: np.ndarray, sizes_y: np.ndarray, dims: int) -> float:
        return 5e-10 * dims * float(sizes_x.sum()) * len(sizes_y)


class Linear(VectorKernel):
    """K(x, y) = <x, y>."""


@dataclass(eq=False)
class Polynomial(VectorKernel):
    """K(x, y) = (<x, y> + offset)^degree."""

    degree: int = 2
    offset: float = 1.0

    def check_params(self) -> None:
        check_integer("degree", self.degree)
        check_number("offset", self.offset, zero=True)

    def condition(self, raw: np.ndarray, xx: np.ndarray, yy: np.ndarray) -> np.ndarray:
        return (raw + self.offset) ** self.degree


@dataclass(eq=False)
class Gaussian(VectorKernel):
    """K(x, y) = exp(-|x - y|^2 / (2 sigma^2)). Without `sigma`, `fit` takes `width` times the median distance."""

    grid: ClassVar = {"width": [0.25, 0.5, 1, 2, 4]}

    sigma: float | None = None
    _: KW_ONLY
    width: float = 1.0
    random_state: int = 0

    @property
    def needs_fit(self) -> bool:
        return self.sigma is None

    def check_params(self) -> None:
        if self.sigma is not None:
            check_number("sigma", self.sigma)
        check_number("width", self.width)

    def _fit(self, X: np.ndarray) -> None:
        self.sigma_ = self.sigma or self.width * median_distance(X, np.random.default_rng(self.random_state))

    def raw(self, X: np.ndarray, Y: np.ndarray | None) -> np.ndarray:
        return _squared_distances(X, X if Y is None else Y)

    def raw_diag(self, X: np.ndarray) -> np.ndarray:
        return np.zeros(len(X))

    def condition(self, raw: np.ndarray, xx: np.ndarray, yy: np.ndarray) -> np.ndarray:
        exponents = np.asarray(raw * (-0.5 / (self.sigma or self.sigma_) ** 2))
        return np.exp(exponents, out=exponents)


# The cache notices edits under compute/ only, so this file's digest goes into the entry's name.
@partial(jit, variant="_" + hashlib.sha256(Path(__file__).read_bytes()).hexdigest()[:16])
def _squared_distances(X: np.ndarray, Y: np.ndarray) -> np.ndarray:
    """Sum direct differences, which don't cancel. One pair a lane keeps the order of each sum, and so symmetry."""
    dims, lanes = X.shape[1], 128
    squares, columns = np.empty((len(X), len(Y))), np.zeros((dims + -dims % 4, lanes))
    point, sums = np.zeros(len(columns)), np.empty(lanes)
    for start in range(0, len(Y), lanes):
        count = min(lanes, len(Y) - start)
        for j in range(count):
            for d in range(dims):
                columns[d, j] = Y[start + j, d]
        for i in range(len(X)):
            for d in range(dims):
                point[d] = X[i, d]
            sums[:] = 0
            for d in range(0, dims, 4):
                p, q, r, s = point[d], point[d + 1], point[d + 2], point[d + 3]
                P, Q, R, S = columns[d], columns[d + 1], columns[d + 2], columns[d + 3]
                for j in range(count):
                    sums[j] += ((P[j] - p) ** 2 + (Q[j] - q) ** 2) + ((R[j] - r) ** 2 + (S[j] - s) ** 2)
            row = squares[i, start:]
            for j in range(count):
                row[j] = sums[j]
    return squares
