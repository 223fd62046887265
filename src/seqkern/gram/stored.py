"""Reading a merged matrix."""

from contextlib import suppress
from pathlib import Path
from tokenize import TokenError

import numpy as np

from seqkern.atomic import PathLike
from seqkern.errors import InputError
from seqkern.gram.sweep import Sweep


def submatrix(matrix: np.ndarray, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
    """`matrix[np.ix_(rows, columns)]`, several times as fast."""
    part = np.empty((len(rows), len(columns)))
    for row, out in zip(rows, part, strict=True):
        matrix[row].take(columns, out=out, mode="clip")
    return part


def _mapped(path: PathLike, layers: int) -> np.ndarray:
    """NumPy trusts a header, so it is held against the format and the size of the file."""
    with suppress(ValueError, TypeError, SyntaxError, TokenError, EOFError):
        matrices = np.load(path, mmap_mode="r")
        formed = matrices.dtype == "<f8" and matrices.shape == (layers, *matrices.shape[-1:] * 2)
        if formed and matrices.offset + matrices.nbytes == Path(path).stat().st_size:
            return matrices
    raise InputError(f"{path} is cut off or damaged. Copy it again, or delete it and run its study again.")


class StoredGram:
    """The raw matrices of a sweep, conditioned on demand for any of its kernels."""

    def __init__(self, matrix_path: PathLike, kernels_path: PathLike) -> None:
        self.sweep = Sweep.load(kernels_path)
        self._layers = _mapped(matrix_path, max(self.sweep.layer_of) + 1)

    def raw(self, kernel: int) -> np.ndarray:
        return np.asarray(self._layers[self.sweep.layer_of[kernel]])

    def gram(self, kernel: int = 0, rows: np.ndarray | None = None) -> np.ndarray:
        """Return the kernel matrix of some items, or of all, against themselves."""
        raw = self.raw(kernel)
        return self.sweep.kernels[kernel].condition_gram(raw.copy() if rows is None else submatrix(raw, rows, rows))

    def cross(self, kernel: int, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
        """Return the kernel values between two separate sets of items."""
        raw = self.raw(kernel)
        own = raw.diagonal()
        return self.sweep.kernels[kernel].condition_cross(submatrix(raw, rows, columns), own[rows], own[columns])
