"""The string subsequence kernel of Lodhi, Saunders, Shawe-Taylor, Cristianini and Watkins (2002)."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from seqkern.compute import subsequences
from seqkern.compute.letters import Job
from seqkern.errors import InputError
from seqkern.kernels.strings import StringKernel
from seqkern.parameters import check_integer, check_number

LONGEST_SUBSEQUENCE = 32
LONGEST_STRING = 100_000
LEAST_WEIGHT = 1e-200


@dataclass(eq=False)
class Subsequence(StringKernel):
    """Each occurrence of a subsequence u of exactly k letters adds decay^span to feature u.

    The span runs from its first letter to its last. A pair costs k times the product of its lengths.
    """

    k: int = 4
    decay: float = 0.5

    @property
    def _shortest(self) -> int:
        return self.k

    def check_params(self) -> None:
        super().check_params()
        check_integer("k", self.k, most=LONGEST_SUBSEQUENCE)
        check_number("decay", self.decay, most=1)
        if float(self.decay) ** (2 * self.k) < LEAST_WEIGHT:
            raise InputError(f"With k={self.k}, decay={self.decay} makes the values underflow. Use Spectrum(k).")

    def check(self, X: Any, name: str = "X", like: list[str] | None = None) -> list[str]:
        strings = super().check(X, name)
        for index, x in enumerate(strings):
            if len(x) > LONGEST_STRING:
                raise InputError(
                    f"{name}[{index}] has {len(x):,} letters. Subsequence takes time in the square of the length, "
                    f"and allows {LONGEST_STRING:,}. Use Gappy, which takes linear time."
                )
        return strings

    def _products(self, job: Job) -> np.ndarray:
        return subsequences.subsequence(job, int(self.k), float(self.decay))

    def cost(self, sizes_x: np.ndarray, sizes_y: np.ndarray, dims: int) -> float:
        return subsequences.CELL_SECONDS * self.k * float(sizes_x.sum()) * float(sizes_y.sum())
