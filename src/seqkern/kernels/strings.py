"""What the kernels on strings share: their input, and normalising."""

from abc import abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Set
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from seqkern.compute.kmers import Shapes
from seqkern.compute.letters import Job
from seqkern.errors import InputError
from seqkern.kernels.base import Kernel
from seqkern.parameters import check_choice


@dataclass(eq=False)
class StringKernel(Kernel):
    """An inner product of feature vectors of strings, which are taken as given.

    With `normalize`, the vectors have length 1, so that K(x, y) is their cosine. A blank string, one that is too
    short to have a feature, has the value 0 with every string, itself included.
    """

    kinds = ("text", "biosequence")

    normalize: bool = field(default=True, kw_only=True)

    @abstractmethod
    def _products(self, job: Job) -> np.ndarray:
        """Return the inner products that the job asks for."""

    @property
    @abstractmethod
    def _shortest(self) -> int:
        """The length of the shortest string that has a feature."""

    @property
    def needs_diagonal(self) -> bool:
        return self.normalize

    def patterns(self) -> Iterator[Shapes]:
        """Yield the ways in which the kernel reads k-mers, if its features are their counts.

        Each has a feature space of its own. Saved models rely on their order.
        """
        return iter(())

    def blank(self, X: Any) -> np.ndarray:
        """Return whether each string has no features, and so has similarity 0 to all others."""
        self._check_ready()
        return self._blank(self.check(X))

    def _blank(self, X: list[str]) -> np.ndarray:
        return np.array([len(x) < self._shortest for x in X])

    def check(self, X: Any, name: str = "X", like: list[str] | None = None) -> list[str]:
        if isinstance(X, str):
            raise InputError(f"{name} is one string, where a list of strings is expected. Pass it as [{name}].")
        if not isinstance(X, Iterable) or isinstance(X, bytes | Mapping | Set) or getattr(X, "ndim", 1) != 1:
            raise InputError(f"{name} must be a list or one column of strings, not this {type(X).__name__}.")
        strings = list(X)
        if not strings:
            raise InputError(f"{name} is empty. Pass at least one string.")
        for index, x in enumerate(strings):
            if not isinstance(x, str):
                raise InputError(
                    f"{name}[{index}] is of type {type(x).__name__}, and {type(self).__name__} compares strings. "
                    "Convert it to str, or remove it if it is a missing value."
                )
        return strings

    def check_params(self) -> None:
        check_choice("normalize", self.normalize, (True, False))

    def raw(self, X: list[str], Y: list[str] | None) -> np.ndarray:
        if Y is not None and 2 * len(Y) < len(X):  # the vector lanes run along the second set
            return np.ascontiguousarray(self._products(Job.between(Y, X)).T)
        return self._products(Job.between(X, Y))

    def raw_diag(self, X: list[str]) -> np.ndarray:
        return self._products(Job.within(X))

    def raw_params(self) -> dict[str, Any]:
        return {name: value for name, value in self.get_params().items() if name != "normalize"}

    def condition(self, raw: np.ndarray, xx: np.ndarray, yy: np.ndarray) -> np.ndarray:
        if not self.normalize:
            return raw
        cosines = np.sqrt(np.where(xx > 0, xx, 1)) * np.sqrt(np.where(yy > 0, yy, 1))
        np.divide(raw, cosines, out=cosines)
        return np.minimum(cosines, 1, out=cosines)

    def on_diagonal(self, values: np.ndarray) -> np.ndarray:
        return np.sign(values) if self.normalize else values


def counting_seconds(sizes_x: np.ndarray, sizes_y: np.ndarray, per_letter: float = 1.0) -> float:
    """Estimate the time to count and multiply features, when each letter adds `per_letter` of them."""
    x, y = per_letter * float(sizes_x.sum()), per_letter * float(sizes_y.sum())
    return 2e-4 + 2e-8 * (x + y) + 3e-11 * x * len(sizes_y) + 2e-9 * len(sizes_x) * len(sizes_y)
