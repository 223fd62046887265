"""Kernels from the HMMs of the classes."""

from abc import abstractmethod
from collections.abc import Iterator
from dataclasses import KW_ONLY, dataclass
from typing import Any

import numpy as np

from seqkern.data.series import Series, as_series
from seqkern.features.hmm import Chain, ClassHMMs
from seqkern.kernels.base import Kernel
from seqkern.parameters import check_choice, check_number

SCORES = ("means", "all")


@dataclass(eq=False)
class HMMKernel(ClassHMMs, Kernel):
    """The cosine of two series' features, to which each class's HMM adds a block.

    `ClassHMMs` describes the parameters. With floats as y, one HMM is trained on all the series.
    """

    kinds = ("audio", "series")
    blocks = 1  # nearly all the time goes into scoring each item

    @abstractmethod
    def _block(self, chain: Chain, rows: np.ndarray) -> np.ndarray:
        """Return a row of features for each series in rows of `powers`."""

    @property
    def needs_fit(self) -> bool:
        return True

    @property
    def supervised(self) -> bool:
        return True

    @property
    def dims_(self) -> int:
        return len(self.mean_)

    def check(self, X: Any, name: str = "X", like: Series | None = None) -> Series:
        return as_series(X, name, like[0].shape[1] if like else getattr(self, "dims_", None))

    def _learn(self, X: Series, y: np.ndarray) -> None:
        self._train_chains(X, np.zeros(len(X)) if y.dtype.kind == "f" else np.unique(y, return_inverse=True)[1])

    def features(self, X: Any) -> np.ndarray:
        """Return a row for each series, with the classes' blocks in sorted order."""
        self._check_ready()
        return np.hstack(list(self._blocks(self.check(X))))

    def _blocks(self, X: Series) -> Iterator[np.ndarray]:
        batches = list(self._batches(X))
        for chain in self._chains():
            yield np.vstack([self._block(chain, rows) for rows in batches])

    def raw(self, X: Series, Y: Series | None) -> np.ndarray:
        """The cosines themselves. Leaving the lengths to `condition` would score each series twice."""
        items, columns = X + (Y or []), slice(-len(Y or X), None)
        products, squares = np.zeros((len(X), len(Y or X))), np.zeros(len(items))
        for block in self._blocks(items):
            products += block[: len(X)] @ block[columns].T
            squares += np.einsum("ij,ij->i", block, block)
        lengths = np.sqrt(np.where(squares > 0, squares, 1))
        return np.divide(products, np.outer(lengths[: len(X)], lengths[columns]), out=products)

    def raw_diag(self, X: Series) -> np.ndarray:
        return np.any([block.any(axis=1) for block in self._blocks(X)], axis=0).astype(float)

    def cost(self, sizes_x: np.ndarray, sizes_y: np.ndarray, dims: int) -> float:
        """Until the kernel is fitted, it reckons with ten classes."""
        classes, gaussians = len(self.means_) if self.fitted_state() else 10, self.n_states * self.n_mix
        frames, items = float(sizes_x.sum() + sizes_y.sum()), len(sizes_x) + len(sizes_y)
        scoring = frames * (3e-8 * self.n_states**2 + gaussians * (1e-8 + 3e-10 * dims))
        return classes * (scoring + gaussians * dims * (1e-8 * items + 5e-11 * len(sizes_x) * len(sizes_y)))


@dataclass(eq=False)
class HMMFisher(HMMKernel):
    """The Fisher kernel (Jaakkola and Haussler 1999). Its features are derivatives of log p(x) under each HMM.

    `scores` is "means" for those by the Gaussians' means, and "all" for those by their log deviations and by the
    logits of their weights and of staying in a state too. Each is divided by the root of its Fisher information,
    taken as if the hidden path were seen. Its size is then raised to `power` (Perronnin, Sanchez and Mensink 2010),
    so that a few large scores don't drown the rest.
    """

    _: KW_ONLY
    scores: str = "means"
    power: float = 0.5

    def check_params(self) -> None:
        super().check_params()
        check_choice("scores", self.scores, SCORES)
        check_number("power", self.power, most=1)

    def _block(self, chain: Chain, rows: np.ndarray) -> np.ndarray:
        moments = chain.moments(rows, degree=2 if self.scores == "all" else 1)
        mixtures, stay = chain.mixtures, chain.transitions.diagonal()[:-1]
        counts, sums, squares = np.split(moments, [1, 1 + self.dims_], axis=-1)
        expected = (mixtures.weights / (1 - stay)[:, None])[..., None]  # frames that a Gaussian emits in a series
        gaps = sums - counts * mixtures.means
        scores = [gaps / np.sqrt(expected * mixtures.variances)]
        if self.scores == "all":
            visits = counts.sum(axis=2, keepdims=True)
            scores += [
                ((squares - (sums + gaps) * mixtures.means) / mixtures.variances - counts) / np.sqrt(2 * expected),
                (counts - visits * mixtures.weights[..., None]) / np.sqrt(expected),
                (visits[..., 0, 0] * (1 - stay) - 1) / np.sqrt(stay),
            ]
        block = np.hstack([score.reshape(len(moments), -1) for score in scores])
        return np.copysign(np.abs(block) ** self.power, block)


class HMMMarginalised(HMMKernel):
    """The marginalised count kernel (Tsuda, Kin and Asai 2002), for frames of numbers.

    Given their hidden paths, two series have the mean of 1 + <x_t, y_u> over all pairs of frames, counting 0 where
    two different Gaussians emitted them. The kernel is the expectation of that under both posteriors.
    """

    def _block(self, chain: Chain, rows: np.ndarray) -> np.ndarray:
        moments = chain.moments(rows, degree=1)
        return moments.reshape(len(moments), -1) / moments[..., 0].sum(axis=(1, 2))[:, None]
