"""Kernels that weigh each pair of windows by the number of letters in which they differ."""

from abc import abstractmethod
from collections import Counter
from collections.abc import Iterator
from dataclasses import KW_ONLY, dataclass, replace
from itertools import combinations
from math import comb
from typing import ClassVar

import numpy as np

from seqkern.compute import windows
from seqkern.compute.hamming import mask_seconds, masked_matches
from seqkern.compute.kmers import Shapes
from seqkern.compute.letters import Job, encode
from seqkern.errors import InputError
from seqkern.kernels.strings import StringKernel
from seqkern.parameters import check_choice, check_integer, check_number

MOST_MISMATCHES = 10
COMPLEMENTS = str.maketrans("ACGTRYKMBVDHacgtrykmbvdh", "TGCAYRMKVBHDtgcayrmkvbhd")
NUCLEOTIDES = "ACGTRYKMBVDHSWNacgtrykmbvdhswn"


class HammingKernel(StringKernel):
    """A sum over masks, each of which hides some positions of a window, of the pairs of windows that then agree."""

    @property
    @abstractmethod
    def _hidden(self) -> list[int]:
        """The numbers of positions that the masks hide."""

    def _masks(self, decay: float = 1.0) -> Iterator[Shapes]:
        """Yield each mask, with a weight of `decay` for each position that it hides."""
        for j in self._hidden:
            for kept in combinations(range(self._shortest), self._shortest - j):
                yield replace(Shapes.mask(self._shortest, kept), weights=np.full(1, decay**j))

    def cost(self, sizes_x: np.ndarray, sizes_y: np.ndarray, dims: int) -> float:
        x, y, pairs = float(sizes_x.sum()), float(sizes_y.sum()), len(sizes_x) * len(sizes_y)
        masked = mask_seconds(self._shortest, self._hidden, 4, x + y, pairs, x * y)
        return min(masked, 2e-4 + x * y * windows.cell_seconds(max(self._hidden), 4))


@dataclass(eq=False)
class Wildcard(HammingKernel):
    """The wildcard kernel of Leslie and Kuang (2004).

    A window of k letters adds decay^j to each pattern with j <= m wildcards that it matches.
    """

    k: int = 4
    m: int = 1
    decay: float = 0.5

    @property
    def _shortest(self) -> int:
        return int(self.k)

    @property
    def _hidden(self) -> list[int]:
        return list(range(self.m + 1))

    def check_params(self) -> None:
        super().check_params()
        check_integer("k", self.k, most=windows.LONGEST)
        check_integer("m", self.m, least=0, most=self.k)
        check_number("decay", self.decay, most=1)

    def patterns(self) -> Iterator[Shapes]:
        return self._masks(float(self.decay))

    def _products(self, job: Job) -> np.ndarray:
        runs = encode(job.strings, self.k)
        total = masked_matches(job, runs, self._shortest, {0: 1})
        for j in self._hidden[1:]:  # whole counts, weighed afterwards, give the same bits on every route
            matches = masked_matches(job, runs, self._shortest, {j: 1})
            total += np.multiply(matches, float(self.decay) ** (2 * j), out=matches)
        return total


@dataclass(eq=False)
class Mismatch(HammingKernel):
    """The mismatch kernel of Leslie, Eskin, Weston and Noble (2002).

    A window of k letters adds 1 to each k-mer over the alphabet that differs from it in at most m places. The
    alphabet is the letters of the string `alphabet`, or else those that `fit` sees. A window that holds any other
    letter, such as an N in DNA, is skipped.
    """

    grid: ClassVar = {"k": [4, 5, 6]}

    k: int = 5
    m: int = 1
    _: KW_ONLY
    alphabet: str | None = None

    @property
    def needs_fit(self) -> bool:
        return self.alphabet is None

    @property
    def _shortest(self) -> int:
        return int(self.k)

    @property
    def _hidden(self) -> list[int]:
        return list(range(min(2 * self.m, self.k) + 1))

    @property
    def _letters(self) -> str:
        return self.alphabet or self.alphabet_

    def check_params(self) -> None:
        super().check_params()
        check_integer("k", self.k, most=windows.LONGEST)
        check_integer("m", self.m, least=0, most=min(self.k - 1, MOST_MISMATCHES))
        if self.alphabet is not None and not (isinstance(self.alphabet, str) and self.alphabet):
            raise InputError(f"alphabet must be one string of letters, such as 'ACGT', not {self.alphabet!r}.")

    def _fit(self, X: list[str]) -> None:
        self.alphabet_: str = "".join(sorted(set(self.alphabet or "".join(X))))

    def _blank(self, X: list[str]) -> np.ndarray:
        return np.bincount(encode(X, self.k, self._letters).owners, minlength=len(X)) == 0

    def _products(self, job: Job) -> np.ndarray:
        return masked_matches(job, encode(job.strings, self.k, self._letters), self._shortest, self._mask_weights())

    def _mask_weights(self) -> dict[int, int]:
        """Write the number of k-mers near both of two windows as a sum over masks.

        By inclusion and exclusion, "within m mismatches" is the sum of `signs[s]` over the masks of s positions
        under which the two agree. A k-mer agrees with one window under mask S and with another under T when the
        windows agree under the union, and its letters are then free where S and T overlap.
        """
        k, m, letters = int(self.k), int(self.m), len(set(self._letters))
        signs = [(-1) ** (m - s) * comb(k - s - 1, m - s) for s in range(m + 1)]
        weights: Counter[int] = Counter()
        for s, first in enumerate(signs):
            for t, second in enumerate(signs):
                for both in range(max(0, s + t - k), min(s, t) + 1):
                    union = s + t - both
                    weights[union] += first * second * comb(union, s) * comb(s, both) * letters**both
        return dict(weights)


@dataclass(eq=False)
class GappedKmer(HammingKernel):
    """The gapped k-mer kernel of Ghandi, Lee, Mohammad-Noori and Beer (2014).

    Two windows of g letters that differ in d places add C(g - d, g - m): the number of ways to hide m positions
    so that they agree. With `reverse_complement`, for DNA, the windows of y's other strand count too.
    """

    g: int = 10
    m: int = 4
    _: KW_ONLY
    reverse_complement: bool = False

    @property
    def _shortest(self) -> int:
        return int(self.g)

    @property
    def _hidden(self) -> list[int]:
        return [int(self.m)]

    def check_params(self) -> None:
        super().check_params()
        check_integer("g", self.g, most=windows.LONGEST)
        check_integer("m", self.m, least=0, most=self.g - 1)
        check_choice("reverse_complement", self.reverse_complement, (True, False))

    def check(self, X: object, name: str = "X", like: list[str] | None = None) -> list[str]:
        strings = super().check(X, name)
        for index, x in enumerate(strings if self.reverse_complement else []):
            if rest := x.lstrip(NUCLEOTIDES):
                raise InputError(
                    f"{name}[{index}] has the letter {rest[0]!r}, which has no complement in DNA. "
                    "Write U as T, or set reverse_complement=False."
                )
        return strings

    def patterns(self) -> Iterator[Shapes]:
        return super().patterns() if self.reverse_complement else self._masks()

    def _products(self, job: Job) -> np.ndarray:
        weights = dict.fromkeys(self._hidden, 1)
        if not self.reverse_complement:
            return masked_matches(job, encode(job.strings, self.g), self._shortest, weights)
        # With both strands on both sides, each pair of windows is met twice.
        strands = [f"{x} {x[::-1].translate(COMPLEMENTS)}" for x in job.strings]
        return masked_matches(job, encode(strands, self.g, NUCLEOTIDES), self._shortest, weights) / 2

    def cost(self, sizes_x: np.ndarray, sizes_y: np.ndarray, dims: int) -> float:
        strands = 1 + self.reverse_complement
        return super().cost(strands * sizes_x, strands * sizes_y, dims)
