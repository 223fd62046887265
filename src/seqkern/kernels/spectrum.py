"""Kernels that count k-mers: contiguous ones, or ones with gaps."""

from collections.abc import Iterator
from dataclasses import KW_ONLY, dataclass
from itertools import combinations
from math import comb
from typing import ClassVar

import numpy as np

from seqkern.compute.kmers import Shapes, count
from seqkern.compute.letters import Job, encode
from seqkern.compute.products import add_products
from seqkern.errors import InputError
from seqkern.kernels.strings import StringKernel, counting_seconds
from seqkern.parameters import check_choice, check_integer, check_number

LONGEST_KMER = 10_000
LONGEST_BLEND = 100
MOST_SHAPES = 2_000


class CountingKernel(StringKernel):
    """A kernel that is computed from the counts of its `patterns`."""

    def _products(self, job: Job) -> np.ndarray:
        runs, out = encode(job.strings, self._shortest), job.zeros()
        for shapes in self.patterns():
            add_products(job, count(runs, shapes), out)
        return job.finish(out)


@dataclass(eq=False)
class Spectrum(CountingKernel):
    """K(x, y) = the sum over all k-mers u of count(u in x) count(u in y) (Leslie, Eskin and Noble 2002).

    With `blended`, u has any length from 1 to k.
    """

    grid: ClassVar = {"k": [2, 3, 4, 5, 6]}

    k: int = 4
    _: KW_ONLY
    blended: bool = False

    @property
    def _shortest(self) -> int:
        return 1 if self.blended else self.k

    def check_params(self) -> None:
        super().check_params()
        check_choice("blended", self.blended, (True, False))
        check_integer("k", self.k, most=LONGEST_BLEND if self.blended else LONGEST_KMER)

    def patterns(self) -> Iterator[Shapes]:
        return (Shapes.mask(k, range(k)) for k in range(self._shortest, self.k + 1))

    def cost(self, sizes_x: np.ndarray, sizes_y: np.ndarray, dims: int) -> float:
        return (self.k + 1 - self._shortest) * counting_seconds(sizes_x, sizes_y)


@dataclass(eq=False)
class Gappy(CountingKernel):
    """The gappy kernel of Leslie and Kuang (2004).

    In each window of g letters, each occurrence of a subsequence u of k letters adds decay^gaps to feature u,
    where gaps is the number of letters that it skips between its first and its last.
    """

    k: int = 4
    g: int = 6
    decay: float = 0.5

    @property
    def _shortest(self) -> int:
        return self.g

    def check_params(self) -> None:
        super().check_params()
        check_integer("k", self.k, most=LONGEST_BLEND)
        check_integer("g, the length of a window,", self.g, least=self.k, most=LONGEST_KMER)
        check_number("decay", self.decay, most=1)
        if comb(self.g - 1, self.k - 1) > MOST_SHAPES:
            raise InputError(
                f"k={self.k} and g={self.g} allow more than {MOST_SHAPES:,} patterns of gaps. "
                "Bring g closer to k, or use Subsequence, which allows any gaps."
            )

    def patterns(self) -> Iterator[Shapes]:
        offsets = np.array([(0, *rest) for rest in combinations(range(1, self.g), self.k - 1)], np.int64)
        spans = offsets[:, -1] + 1
        weights = np.maximum(float(self.decay) ** (spans - self.k), np.finfo(float).tiny)
        yield Shapes(int(self.g), offsets, spans, weights)

    def cost(self, sizes_x: np.ndarray, sizes_y: np.ndarray, dims: int) -> float:
        return counting_seconds(sizes_x, sizes_y, comb(self.g - 1, self.k - 1))
