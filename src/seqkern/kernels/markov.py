"""The Fisher kernel of a Markov chain on letters."""

from collections import Counter
from dataclasses import KW_ONLY, dataclass
from typing import ClassVar

import numpy as np

from seqkern.compute.kmers import Shapes, count
from seqkern.compute.letters import Job, Runs, encode
from seqkern.compute.products import Features, add_products
from seqkern.errors import InputError
from seqkern.kernels.strings import StringKernel, counting_seconds
from seqkern.parameters import check_integer, check_number

HIGHEST_ORDER = 30
ROUNDING = 1e-12  # a difference below this share of its terms is 0


@dataclass(eq=False)
class MarkovFisher(StringKernel):
    """K(x, y) = U_x' I^-1 U_y, for the scores U and the Fisher information I of a chain that `fit` estimates.

    The chain draws a letter a given the `order` letters u before it. With n for counts and p for frequencies in
    the training strings, K(x, y) = sum_ua n_x(ua) n_y(ua) / p(ua) - sum_u n_x(u) n_y(u) / p(u). `smoothing` is added
    to the training count of every ua. A window with a letter that `fit` did not see is skipped.
    """

    grid: ClassVar = {"order": [1, 2, 3, 4, 5]}

    order: int = 3
    _: KW_ONLY
    smoothing: float = 1.0

    @property
    def needs_fit(self) -> bool:
        return True

    @property
    def _shortest(self) -> int:
        return self.order + 1

    def check_params(self) -> None:
        super().check_params()
        check_integer("order", self.order, least=0, most=HIGHEST_ORDER)
        check_number("smoothing", self.smoothing)

    def _fit(self, X: list[str]) -> None:
        seen = Counter(x[start : start + self._shortest] for x in X for start in range(len(x) - self.order))
        if not seen:
            raise InputError(f"No string has the {self._shortest} letters that order={self.order} needs. Lower it.")
        self.kmers_, self.counts_ = list(seen), np.array(list(seen.values()))
        self.alphabet_ = "".join(sorted(set("".join(seen))))

    def _products(self, job: Job) -> np.ndarray:
        runs = encode(self.kmers_ + job.strings, self._shortest, self.alphabet_)
        steps, contexts = job.zeros(), job.zeros()
        add_products(job, self._weighted(runs, self.order + 1, self.smoothing), steps)
        add_products(job, self._weighted(runs, self.order, self.smoothing * len(self.alphabet_)), contexts)
        gaps = steps - contexts
        gaps[np.abs(gaps) <= ROUNDING * steps] = 0
        return job.finish(gaps)

    def _weighted(self, runs: Runs, letters: int, smoothing: float) -> Features:
        """Return n / sqrt(p) for the first `letters` of each window.

        The runs begin with `kmers_`, one window each, which tells the column that each training count belongs to.
        """
        known, found = len(self.kmers_), count(runs, Shapes.mask(self._shortest, range(letters)))
        frequencies = (np.bincount(found.columns[:known], self.counts_, found.width) + smoothing) / self.counts_.sum()
        columns = found.columns[known:]
        values = found.values[known:] / np.sqrt(frequencies)[columns]
        return Features(found.ends[known:] - known, columns, values, found.width, whole=False)

    def cost(self, sizes_x: np.ndarray, sizes_y: np.ndarray, dims: int) -> float:
        return 2 * counting_seconds(sizes_x, sizes_y) + 3e-7 * len(getattr(self, "kmers_", ()))
