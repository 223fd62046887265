"""Dynamic time warping, and the two kernels that keep only the best alignment.

Here a band T allows the cells with |i - j| < T, widened by the difference of the two lengths, so every pair
has an alignment. Neither kernel is positive definite in general.
"""

from typing import Any, ClassVar

import numpy as np

from seqkern.compute import alignment, paths
from seqkern.data.series import Series
from seqkern.kernels.alignment import AlignmentKernel, check_alignment, check_pair


def dtw(X: Any, Y: Any = None, *, band: int | None = None) -> np.ndarray:
    """Return the matrix of DTW distances: the root of the least sum of |x_i - y_j|^2 along an alignment."""
    X, Y = check_alignment(X, Y, band)
    return alignment.dtw(X, Y, band=band)


def dtw_path(x: Any, y: Any, *, band: int | None = None) -> tuple[np.ndarray, float]:
    """Return the best alignment of two series, as rows (i, j), and their DTW distance."""
    x, y = check_pair(x, y, band)
    return paths.dtw_path(x, y, band=band)


class BahlmannDTW(AlignmentKernel):
    """K(x, y) = exp(-c / sigma^2), where c is the least mean of |x_i - y_j|^2 along an alignment.

    Bahlmann, Haasdonk and Burkhardt (2002). The raw value is c, so all widths share one matrix.
    `AlignmentKernel` describes the parameters.
    """

    grid: ClassVar = {"width": [0.125, 0.25, 0.35, 0.5, 0.7, 1, 1.4, 2, 4]}
    nanoseconds = (2.0, 0.04)

    def _raw_widths(self, X: Series, Y: Series | None, sigmas: np.ndarray) -> np.ndarray:
        costs = alignment.least_mean_cost(X, Y, band=self.band)
        return np.repeat(costs[None], len(sigmas), axis=0)

    def _log(self, raw: np.ndarray) -> np.ndarray:
        return raw / -(self._sigma**2)

    def raw_diag(self, X: Series) -> np.ndarray:
        return np.zeros(len(X))

    def raw_params(self) -> dict[str, Any]:
        return super().raw_params() | {"sigma": self.sigma is None, "width": None}


class ShimodairaDTW(AlignmentKernel):
    """K(x, y) = the greatest mean of exp(-|x_i - y_j|^2 / sigma^2) along an alignment.

    Shimodaira, Noma, Nakai and Sagayama (2002). `AlignmentKernel` describes the parameters.
    """

    grid: ClassVar = {"width": [0.25, 0.5, 1, 2, 4], "conditioning": ["unit", "tempered"]}
    nanoseconds = (3.0, 0.02)

    def _raw_widths(self, X: Series, Y: Series | None, sigmas: np.ndarray) -> np.ndarray:
        return alignment.log_best_mean_similarity(X, Y, sigmas, band=self.band)

    def raw_diag(self, X: Series) -> np.ndarray:
        return np.zeros(len(X))
