"""The baseline: for each class, a left-to-right hidden Markov model with Gaussian mixtures."""

from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.validation import check_is_fitted

from seqkern.data.series import Series, as_series
from seqkern.features.hmm import ClassHMMs
from seqkern.features.profile import Profile
from seqkern.methods.labels import check_labels


class HMMClassifier(ClassHMMs, ClassifierMixin, BaseEstimator):
    """Assign a series to the class whose HMM, with the class's share as prior, makes it most probable.

    `ClassHMMs` describes the parameters and the models. `class_prior_` has the share of each of `classes_`.
    """

    def fit(self, X: Any, y: Any) -> Self:
        self.check_params()
        series = as_series(X)
        classes, codes, counts = np.unique(check_labels(y, len(series)), return_inverse=True, return_counts=True)
        self.classes_, self.class_prior_ = classes, counts / len(series)
        self.profile_ = Profile.of(series, X)
        self._train_chains(series, codes)
        return self

    def predict(self, X: Any) -> np.ndarray:
        best = self._log_joint(X).argmax(axis=1)
        return self.classes_[best]

    def decision_function(self, X: Any) -> np.ndarray:
        """Return log p(series, class) for each class; with two classes, the log odds of the second."""
        scores = self._log_joint(X)
        return scores[:, 1] - scores[:, 0] if scores.shape[1] == 2 else scores

    def margins(self, X: Any) -> np.ndarray:
        """Return centred scores that fall with the root of a class's gap to the best.

        An HMM takes its frames as independent, so its large gaps in log probability are far too sure.
        """
        scores = self._log_joint(X)
        roots = np.sqrt(1 + scores.max(axis=1, keepdims=True) - scores)
        return roots.mean(axis=1, keepdims=True) - roots

    def check(self, X: Any) -> Series:
        """Return new series as the model reads them."""
        return as_series(self.profile_.conform(X), dims=len(self.mean_))

    def _log_joint(self, X: Any) -> np.ndarray:
        check_is_fitted(self)
        batches = self._batches(self.check(X))
        scores = [np.column_stack([chain.log_likelihoods(rows) for chain in self._chains()]) for rows in batches]
        return np.vstack(scores) + np.log(self.class_prior_)
