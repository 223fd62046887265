"""The k-mers that weigh most in a fitted SVM or Fisher discriminant.

A class has the weight vector w = sum_i a_i phi(x_i) over the support, and a window u weighs <w, phi(u)>: its decision
value as a string of its own, without the intercept. For the spectrum and for words, that is the feature's weight.
"""

from typing import Any

import numpy as np
import pandas as pd
from sklearn.utils import gen_batches

from seqkern.kernels.words import BagOfWords
from seqkern.studies.classify.kmer_weights import weigh_windows, weigh_words

RANKS = 20
MOST_WINDOWS, MOST_WINDOW_LETTERS = 2_000_000, 2**25
CLASSES_AT_ONCE = 16


def kmers_table(estimator: Any, train: list[str], seed: int) -> pd.DataFrame:
    """Rank the windows or words of the training strings for each class. Equal weights go in alphabetical order."""
    kernel, support, rows = estimator.kernel_, estimator.support_items_, []
    coefficients = class_coefficients(estimator)
    if isinstance(kernel, BagOfWords):
        words, weigh = sorted({word for x in train for word in x.split()}), weigh_words
    else:
        words, weigh = distinct_windows(train, int(getattr(kernel, "g", None) or kernel.k), seed), weigh_windows
    for batch in gen_batches(len(estimator.classes_), CLASSES_AT_ONCE) if words else ():
        weights = weigh(kernel, words, support, coefficients[:, batch]).round(12) + 0.0  # no tie breaks, no -0
        for label, column in zip(estimator.classes_[batch], weights.T, strict=True):
            best = np.argsort(-column, kind="stable")[:RANKS]
            rows += [(label, rank, _escaped(words[index]), column[index]) for rank, index in enumerate(best, 1)]
    return pd.DataFrame(rows, columns=["label", "rank", "word", "weight"])


def _escaped(word: str) -> str:
    """A line break or another invisible letter would be lost in a table, or break its row."""
    return "".join(c if c.isprintable() and c != "\\" else ascii(c)[1:-1] for c in word)


def class_coefficients(estimator: Any) -> np.ndarray:
    """Return a column of a_i for each class: the mean of its decision functions against each other class."""
    count = len(estimator.classes_)
    if not hasattr(estimator, "n_support_"):
        own = estimator.dual_coef_ @ estimator.centroids_.T
        return (count * own - own.sum(axis=1, keepdims=True)) / (count - 1)
    if estimator.n_support_ is None:  # A row favours the earlier of its pair of classes, or the later of only two.
        earlier, later = np.eye(count)[np.array(np.triu_indices(count, 1))]
        return estimator.dual_coef_.T @ (earlier - later) / (-1 if count == 2 else count - 1)
    # A support vector has a coefficient for each other class, in order. It pulls for its own, and against that one.
    own = np.repeat(np.eye(count, dtype=bool), estimator.n_support_, axis=0)
    pulls, coefficients = np.abs(estimator.dual_coef_).T, np.empty(own.shape)
    coefficients[own], coefficients[~own] = pulls.sum(axis=1), -pulls.ravel()
    return coefficients / (count - 1)


def distinct_windows(strings: list[str], length: int, seed: int) -> list[str]:
    """Return the windows in order: all of them, or where they are too many, those at a random sample of places."""
    counts = np.array([max(0, len(x) - length + 1) for x in strings])
    ends, most = np.cumsum(counts), min(MOST_WINDOWS, MOST_WINDOW_LETTERS // length)
    places = np.arange(ends[-1]) if ends[-1] <= most else np.random.default_rng(seed).integers(ends[-1], size=most)
    owners = np.searchsorted(ends, places, side="right")
    starts = places - (ends - counts)[owners]
    return sorted({strings[i][j : j + length] for i, j in zip(owners.tolist(), starts.tolist(), strict=True)})
