"""Training the left-to-right HMMs."""

from typing import Any

import numpy as np
from hmmlearn.base import BaseHMM
from sklearn.cluster import KMeans
from sklearn.utils import check_random_state

from seqkern.data.series import Series
from seqkern.features.hmm import Chain, ClassHMMs, Mixtures, equal_parts, powers


def train(classes: list[Series], settings: ClassHMMs) -> list[Chain]:
    """Return a chain for each set of standardised series."""
    random = check_random_state(settings.random_state)
    return [_train(series, settings, random) for series in classes]


def _train(series: Series, settings: ClassHMMs, random: np.random.RandomState) -> Chain:
    rows = powers(series)
    states = np.concatenate([equal_parts(len(x), settings.n_states) for x in series])
    frames, frame_rows = np.vstack(series), rows[rows[:, 0] == 1]
    moments = np.zeros((settings.n_states, settings.n_mix, rows.shape[1]))
    for state in range(settings.n_states):
        clusters = _cluster(frames[states == state], settings.n_mix, random)
        moments[state] = np.eye(settings.n_mix)[clusters].T @ frame_rows[states == state]
    model = _LeftToRight(moments, len(series), settings.variance_floor, settings.smoothing)
    for _ in range(settings.n_iter):
        model.fit(rows)
    return Chain(model.startprob_, model.transmat_, model.mixtures)


def _cluster(frames: np.ndarray, most: int, random: np.random.RandomState) -> np.ndarray:
    distinct = len(np.unique(frames.round(3), axis=0))
    return KMeans(min(most, distinct), n_init=1, random_state=random).fit_predict(frames)


class _LeftToRight(BaseHMM):
    """A chain of states, closed into a ring by an exit state. `fit(powers(series))` is one round.

    Only the exit emits the row that ends a series, so every series must pass through the whole chain, and
    hmmlearn can take all of them as one sequence, with no Python loop over series.
    """

    def __init__(self, moments: np.ndarray, n_series: int, variance_floor: float, smoothing: float) -> None:
        n = len(moments) + 1
        super().__init__(n, n_iter=1, params="t")
        self.variance_floor, self.smoothing = variance_floor, smoothing
        self.mixtures = Mixtures.estimate(moments, variance_floor, smoothing)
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
        counts = stats["trans"] + (self.transmat_ > 0)  # one more of each allowed step, so that none becomes impossible
        self.transmat_ = counts / counts.sum(axis=1, keepdims=True)
        self.mixtures = Mixtures.estimate(stats["moments"], self.variance_floor, self.smoothing)
