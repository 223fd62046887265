"""The baseline: for each class, a left-to-right hidden Markov model with Gaussian mixtures."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from hmmlearn._hmmc import forward_log
from hmmlearn.base import BaseHMM
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.cluster import KMeans
from sklearn.utils import check_random_state, gen_batches
from sklearn.utils.validation import check_is_fitted

from seqkern.data.series import Series, as_series
from seqkern.features.scaling import frame_moments, standardise
from seqkern.methods.labels import check_labels
from seqkern.parameters import check_integer, check_number

_BATCH = 256  # series scored at once


class HMMClassifier(ClassifierMixin, BaseEstimator):
    """Assign a series to the class whose HMM, with the class's share as prior, makes it most probable.

    A series passes through all `n_states` states in order; one with fewer frames is stretched by repeating
    them. Each state has `n_mix` diagonal Gaussians. Training starts flat, from series cut into equal
    parts, and runs `n_iter` rounds of Baum-Welch. In every round, each Gaussian is credited with
    `smoothing` frames like those of its whole state, and each variance is kept above `variance_floor`
    times that of all the training frames.

    The fitted state is plain arrays. `mean_` and `deviation_` standardise the frames. `class_prior_`,
    `start_`, `transitions_`, `weights_`, `means_` and `variances_` have one entry for each of `classes_`.
    `start_` and `transitions_` have one more state, the exit.
    """

    def __init__(
        self,
        n_states: int = 6,
        n_mix: int = 5,
        n_iter: int = 10,
        variance_floor: float = 0.1,
        smoothing: float = 40.0,
        random_state: int | np.random.RandomState | None = 0,
    ) -> None:
        self.n_states = n_states
        self.n_mix = n_mix
        self.n_iter = n_iter
        self.variance_floor = variance_floor
        self.smoothing = smoothing
        self.random_state = random_state

    def fit(self, X: Any, y: Any) -> Self:
        self.check_params()
        series = as_series(X)
        classes, codes, counts = np.unique(check_labels(y, len(series)), return_inverse=True, return_counts=True)
        self.classes_, self.class_prior_ = classes, counts / len(series)
        self.mean_, self.deviation_ = frame_moments(series)
        series = self._prepared(series, self.n_states)
        random = check_random_state(self.random_state)
        models = [
            self._train([series[i] for i in np.flatnonzero(codes == code)], random) for code in range(len(classes))
        ]
        self.start_ = np.stack([model.startprob_ for model in models])
        self.transitions_ = np.stack([model.transmat_ for model in models])
        self.weights_ = np.stack([model.mixtures.weights for model in models])
        self.means_ = np.stack([model.mixtures.means for model in models])
        self.variances_ = np.stack([model.mixtures.variances for model in models])
        return self

    def predict(self, X: Any) -> np.ndarray:
        best = self._log_joint(X).argmax(axis=1)
        return self.classes_[best]

    def decision_function(self, X: Any) -> np.ndarray:
        """Return log p(series, class) for each class; with two classes, the log odds of the second."""
        scores = self._log_joint(X)
        return scores[:, 1] - scores[:, 0] if scores.shape[1] == 2 else scores

    def _log_joint(self, X: Any) -> np.ndarray:
        check_is_fitted(self)
        series = as_series(X, dims=len(self.mean_))
        scores = np.empty((len(series), len(self.classes_)))
        for batch in gen_batches(len(series), _BATCH):
            rows = _powers(self._prepared(series[batch], self.means_.shape[1]))
            ends = np.flatnonzero(rows[:, 0] == 0) + 1
            for c, (start, transitions) in enumerate(zip(self.start_, self.transitions_, strict=True)):
                emissions, _ = _Mixtures(self.weights_[c], self.means_[c], self.variances_[c]).evaluate(rows)
                scores[batch, c] = [forward_log(start, transitions, e)[0] for e in np.split(emissions, ends[:-1])]
        return scores + np.log(self.class_prior_)

    def _prepared(self, series: Series, n_states: int) -> Series:
        return [
            x if len(x) >= n_states else x[_equal_parts(n_states, len(x))]
            for x in standardise(series, self.mean_, self.deviation_)
        ]

    def _train(self, series: Series, random: np.random.RandomState) -> "_LeftToRight":
        rows = _powers(series)
        states = np.concatenate([_equal_parts(len(x), self.n_states) for x in series])
        frames, frame_rows = np.vstack(series), rows[rows[:, 0] == 1]
        moments = np.zeros((self.n_states, self.n_mix, rows.shape[1]))
        for state in range(self.n_states):
            clusters = _cluster(frames[states == state], self.n_mix, random)
            moments[state] = np.eye(self.n_mix)[clusters].T @ frame_rows[states == state]
        model = _LeftToRight(moments, len(series), self.variance_floor, self.smoothing)
        for _ in range(self.n_iter):
            model.fit(rows)
        return model

    def check_params(self) -> None:
        check_integer("n_states", self.n_states)
        check_integer("n_mix", self.n_mix)
        check_integer("n_iter", self.n_iter, least=0)
        check_number("variance_floor", self.variance_floor)
        check_number("smoothing", self.smoothing)


def _equal_parts(length: int, parts: int) -> np.ndarray:
    """For each of `length` positions, the one of `parts` equal parts in which its middle lies."""
    return (2 * np.arange(length) + 1) * parts // (2 * length)


def _cluster(frames: np.ndarray, most: int, random: np.random.RandomState) -> np.ndarray:
    distinct = len(np.unique(frames.round(3), axis=0))
    return KMeans(min(most, distinct), n_init=1, random_state=random).fit_predict(frames)


def _powers(series: Series) -> np.ndarray:
    """Return a row (1, x, x^2) for each frame x, and a row of zeros after each series.

    A diagonal Gaussian's log density is linear in these rows, and its sufficient statistics are their
    weighted sum, so each half of a round is one matrix product. Standardised frames and floored variances
    keep this form from cancelling.
    """
    frames = np.vstack(series)
    rows = np.hstack([np.ones((len(frames), 1)), frames, frames**2])
    return np.insert(rows, np.cumsum([len(x) for x in series]), 0, axis=0)


@dataclass(frozen=True)
class _Mixtures:
    """Weights of shape (states, mixtures); means and variances of shape (states, mixtures, dims)."""

    weights: np.ndarray
    means: np.ndarray
    variances: np.ndarray

    @classmethod
    def estimate(cls, moments: np.ndarray, variance_floor: float, smoothing: float) -> Self:
        """Fit to weighted sums of `_powers`. A Gaussian with no frames becomes that of its whole state."""
        state = moments.sum(axis=1, keepdims=True)
        moments = moments + smoothing * state / state[..., :1]
        counts = moments[..., :1]
        means, squares = np.split(moments[..., 1:] / counts, 2, axis=-1)
        weights = counts[..., 0] / counts.sum(axis=1)
        return cls(weights, means, np.maximum(squares - means**2, variance_floor))

    def evaluate(self, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return the log density of each row of `_powers` in each state, and each Gaussian's share in it.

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


class _LeftToRight(BaseHMM):
    """A chain of states, closed into a ring by an exit state. `fit(_powers(series))` is one round.

    Only the exit emits the row that ends a series, so every series must pass through the whole chain, and
    hmmlearn can take all of them as one sequence, with no Python loop over series.
    """

    def __init__(self, moments: np.ndarray, n_series: int, variance_floor: float, smoothing: float) -> None:
        n = len(moments) + 1
        # A prior of 2 adds one to the count of each allowed transition, so that none becomes impossible.
        super().__init__(n, transmat_prior=2.0, n_iter=1, params="t")
        self.variance_floor, self.smoothing = variance_floor, smoothing
        self.mixtures = _Mixtures.estimate(moments, variance_floor, smoothing)
        leave = np.append((n_series + 1) / (moments[..., 0].sum(axis=1) + 2), 1.0)
        self.startprob_ = np.eye(n)[0]
        self.transmat_ = np.diag(1 - leave) + np.roll(np.diag(leave), 1, axis=1)

    def _init(self, X: np.ndarray, lengths: np.ndarray) -> None:
        """Carry on from the present parameters."""

    def _compute_log_likelihood(self, X: np.ndarray) -> np.ndarray:
        densities, self._shares = self.mixtures.evaluate(X)
        return densities

    def _accumulate_sufficient_statistics(
        self, stats: dict[str, Any], X: np.ndarray, lattice: np.ndarray, posteriors: np.ndarray, *passes: Any
    ) -> None:
        super()._accumulate_sufficient_statistics(stats, X, lattice, posteriors, *passes)
        stats["moments"] = np.tensordot(self._shares * posteriors.T[:-1, None], X, axes=1)

    def _do_mstep(self, stats: dict[str, Any]) -> None:
        super()._do_mstep(stats)
        self.mixtures = _Mixtures.estimate(stats["moments"], self.variance_floor, self.smoothing)
