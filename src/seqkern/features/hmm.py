"""Left-to-right hidden Markov models with Gaussian mixtures, one for each class, and what they make of a series."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

import numpy as np
from hmmlearn._hmmc import backward_log, forward_log

from seqkern.data.series import Series
from seqkern.features.scaling import Spread, standardise
from seqkern.parameters import check_integer, check_number
lazy from seqkern.features.baum_welch import train

BATCH = 256  # series scored at once


def equal_parts(length: int, parts: int) -> np.ndarray:
    """For each of `length` positions, the one of `parts` equal parts in which its middle lies."""
    return (2 * np.arange(length) + 1) * parts // (2 * length)


def powers(series: Series) -> np.ndarray:
    """Return a row (1, x, x^2) for each frame x, and a row of zeros after each series.

    A diagonal Gaussian's log density is linear in these rows, and its sufficient statistics are their
    weighted sum, so each half of a round is one matrix product. Standardised frames and floored variances
    keep this form from cancelling.
    """
    frames = np.vstack(series)
    rows = np.hstack([np.ones((len(frames), 1)), frames, frames**2])
    return np.insert(rows, np.cumsum([len(x) for x in series]), 0, axis=0)


def _spans(rows: np.ndarray) -> list[slice]:
    """Where each series lies in `powers`, with its row of zeros."""
    ends = (np.flatnonzero(rows[:, 0] == 0) + 1).tolist()
    return list(map(slice, [0, *ends[:-1]], ends, strict=True))


@dataclass(frozen=True)
class Mixtures:
    """Weights of shape (states, mixtures); means and variances of shape (states, mixtures, dims)."""

    weights: np.ndarray
    means: np.ndarray
    variances: np.ndarray

    @classmethod
    def estimate(cls, moments: np.ndarray, variance_floor: float, smoothing: float) -> Self:
        """Fit to weighted sums of `powers`. A Gaussian with no frames becomes that of its whole state."""
        state = moments.sum(axis=1, keepdims=True)
        moments = moments + smoothing * state / state[..., :1]
        counts = moments[..., :1]
        means, squares = np.split(moments[..., 1:] / counts, 2, axis=-1)
        weights = counts[..., 0] / counts.sum(axis=1)
        return cls(weights, means, np.maximum(squares - means**2, variance_floor))

    def evaluate(self, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return the log density of each row of `powers` in each state, and each Gaussian's share in it.

        The shapes are (rows, states + 1) and (states, mixtures, rows). The last state is the exit, which
        emits the rows of zeros and nothing else.
        """
        linear = self.means / self.variances
        constant = np.log(self.weights) - (np.log(2 * np.pi * self.variances) + self.means * linear).sum(-1) / 2
        coefficients = np.concatenate([constant[..., None], linear, -0.5 / self.variances], axis=-1)
        terms = np.tensordot(coefficients, rows, axes=(2, 1))
        largest = terms.max(axis=1, keepdims=True)
        shares = np.exp(terms - largest)
        total = shares.sum(axis=1, keepdims=True)
        is_frame = rows[:, :1] == 1
        densities = np.where(is_frame, (largest + np.log(total))[:, 0].T, -np.inf)
        return np.hstack([densities, np.where(is_frame, -np.inf, 0.0)]), shares / total


@dataclass(frozen=True)
class Chain:
    """One HMM. `start` and `transitions` have one more state than `mixtures`, the exit."""

    start: np.ndarray
    transitions: np.ndarray
    mixtures: Mixtures

    def log_likelihoods(self, rows: np.ndarray) -> list[float]:
        """Return log p(x) for each series in rows of `powers`."""
        densities, _ = self.mixtures.evaluate(rows)
        return [forward_log(self.start, self.transitions, densities[span])[0] for span in _spans(rows)]

    def posteriors(self, rows: np.ndarray) -> np.ndarray:
        """Return the probability that each Gaussian emitted each row, given its series: (states, mixtures, rows)."""
        densities, shares = self.mixtures.evaluate(rows)
        logs = np.empty_like(densities)
        for span in _spans(rows):
            lattice = self.start, self.transitions, densities[span]
            logs[span] = forward_log(*lattice)[1] + backward_log(*lattice)
        states = np.exp(logs - logs.max(axis=1, keepdims=True))
        return shares * (states / states.sum(axis=1, keepdims=True)).T[:-1, None]

    def moments(self, rows: np.ndarray, degree: int) -> np.ndarray:
        """Return each Gaussian's expected sums of the powers up to `degree`: (series, states, mixtures, powers)."""
        posteriors, columns = self.posteriors(rows).reshape(-1, len(rows)), 1 + degree * self.mixtures.means.shape[-1]
        sums = np.stack([posteriors[:, span] @ rows[span, :columns] for span in _spans(rows)])
        return sums.reshape(len(sums), *self.mixtures.weights.shape, -1)


@dataclass(eq=False, repr=False)
class ClassHMMs:
    """The parameters and fitted state of whatever trains an HMM for each class.

    A series passes through all `n_states` states in order; one with fewer frames is stretched by repeating
    them. Each state has `n_mix` diagonal Gaussians. Training starts flat, from series cut into equal
    parts, and runs `n_iter` rounds of Baum-Welch. In every round, each Gaussian is credited with
    `smoothing` frames like those of its whole state, and each variance is kept above `variance_floor`
    times that of all the training frames.

    The fitted state is plain arrays. `bounds_` clips any wild values, and `mean_` and `deviation_` standardise.
    `start_`, `transitions_`, `weights_`, `means_` and `variances_` have one entry for each class.
    """

    n_states: int = 6
    n_mix: int = 5
    n_iter: int = 10
    variance_floor: float = 0.1
    smoothing: float = 40.0
    random_state: int | np.random.RandomState | None = 0

    def check_params(self) -> None:
        check_integer("n_states", self.n_states)
        check_integer("n_mix", self.n_mix)
        check_integer("n_iter", self.n_iter, least=0)
        check_number("variance_floor", self.variance_floor)
        check_number("smoothing", self.smoothing)

    def _train_chains(self, series: Series, codes: np.ndarray) -> None:
        """`codes` numbers the classes from 0."""
        spread = Spread.of(series)
        self.mean_, self.deviation_ = spread.mean, spread.scale
        vars(self).pop("bounds_", None)
        if spread.has_wild:  # one such value would widen every Gaussian of its state
            self.bounds_ = spread.bounds
        series = self._prepared(series, self.n_states)
        chains = train([[series[i] for i in np.flatnonzero(codes == code)] for code in np.unique(codes)], self)
        self.start_ = np.stack([chain.start for chain in chains])
        self.transitions_ = np.stack([chain.transitions for chain in chains])
        self.weights_ = np.stack([chain.mixtures.weights for chain in chains])
        self.means_ = np.stack([chain.mixtures.means for chain in chains])
        self.variances_ = np.stack([chain.mixtures.variances for chain in chains])

    def _chains(self) -> list[Chain]:
        mixtures = map(Mixtures, self.weights_, self.means_, self.variances_, strict=True)
        return list(map(Chain, self.start_, self.transitions_, mixtures, strict=True))

    def _batches(self, series: Series) -> Iterator[np.ndarray]:
        """Yield the series as the chains read them, a few at a time."""
        for start in range(0, len(series), BATCH):
            yield powers(self._prepared(series[start : start + BATCH], self.means_.shape[1]))

    def _prepared(self, series: Series, n_states: int) -> Series:
        if hasattr(self, "bounds_"):
            series = [x.clip(*self.bounds_) for x in series]
        return [
            x if len(x) >= n_states else x[equal_parts(n_states, len(x))]
            for x in standardise(series, self.mean_, self.deviation_)
        ]
