"""Telling languages and labels apart with the SVM and the Fisher discriminant, both at their default settings."""

import itertools

import numpy as np
import pandas as pd
from sklearn.model_selection import StratifiedKFold

from seqkern.studies.intervals import error_interval
from seqkern.studies.learners import LEARNERS
from seqkern.studies.parallel.corpus import Parallel

METHODS = ("svm", "fda")
LANGUAGE_KERNEL = "2-mers"
TEST_SHARE = 0.2
SPLITS, NOISY_SPLITS = 100, 25
NOISE = (0.0, 0.05, 0.1, 0.2, 0.3, 0.4)


def language_errors(corpus: Parallel, seed: int) -> pd.DataFrame:
    """The first language against each other one, over random 80/20 splits of the articles."""
    rows = []
    for method, other in itertools.product(METHODS, corpus.languages[1:]):
        wrong = _language_trials(corpus, method, other, SPLITS, 0.0, seed)
        # The splits reuse the same items, so the interval counts each item once, with its own error rate.
        tested = np.isfinite(wrong).any(axis=0)
        articles = np.tile(np.arange(corpus.count), 2)
        low, high = error_interval(np.nanmean(wrong[:, tested], axis=0), articles[tested])
        error, standard_error = _mean_and_error(wrong)
        size = np.isfinite(wrong[0]).sum()
        rows.append([method, LANGUAGE_KERNEL, error, 100 * low, 100 * high, size, _pair(corpus, other), standard_error])
    columns = ["method", "features", "error_pct", "ci_low", "ci_high", "n_test", "languages", "standard_error"]
    return pd.DataFrame(rows, columns=columns).round(3)


def beside_published(errors: pd.DataFrame, published: pd.DataFrame) -> pd.DataFrame:
    keys, values = ["method", "languages"], ["error_pct", "standard_error"]
    theirs = published.reindex(columns=[*keys, *values, "corpus", "source"]).astype(dict.fromkeys(keys, str))
    return errors[keys + values].merge(theirs, how="left", on=keys, suffixes=("", "_published"))


def label_noise(corpus: Parallel, seed: int) -> pd.DataFrame:
    """The same, with a share of the training labels flipped. Test labels stay true."""
    rows = []
    for method, other, noise in itertools.product(METHODS, corpus.languages[1:], NOISE):
        wrong = _language_trials(corpus, method, other, NOISY_SPLITS, noise, seed)
        rows.append([method, _pair(corpus, other), 100 * noise, *_mean_and_error(wrong)])
    return pd.DataFrame(rows, columns=["method", "languages", "noise_pct", "error_pct", "standard_error"]).round(3)


def label_errors(corpus: Parallel, seed: int) -> pd.DataFrame:
    """Predict each article's label within each language, by stratified cross-validation."""
    labels = corpus.table["label"].iloc[: corpus.count]
    splitter = StratifiedKFold(int(np.clip(labels.value_counts().min(), 2, 5)), shuffle=True, random_state=seed)
    folds, y = list(splitter.split(labels, labels)), labels.to_numpy(str)
    rows = []
    for method, kernel, language in itertools.product(METHODS, corpus.grams, corpus.languages):
        gram = corpus.view(kernel, language)
        wrong = np.concatenate([_predict(method, gram, y, train, test) != y[test] for train, test in folds])
        percent = 100 * np.array([wrong.mean(), *error_interval(wrong, np.arange(len(wrong)))])
        rows.append([method, kernel, language, *percent, len(wrong)])
    table = pd.DataFrame(rows, columns=["method", "features", "language", "error_pct", "ci_low", "ci_high", "n_test"])
    return table.assign(majority_error_pct=100 - 100 * labels.value_counts(normalize=True).max()).round(3)


def _language_trials(corpus: Parallel, method: str, other: str, splits: int, noise: float, seed: int) -> np.ndarray:
    """Return a row for each split: 1 where an item was misclassified, 0 where not, NaN where it was not tested.

    An article and its translation stay on the same side, which balances the split.
    """
    count, rng = corpus.count, np.random.default_rng(seed)
    rows = np.r_[corpus.rows(corpus.languages[0]), corpus.rows(other)]
    gram, y = corpus.grams[LANGUAGE_KERNEL][np.ix_(rows, rows)], np.repeat([0, 1], count)
    wrong = np.full((splits, 2 * count), np.nan)
    for trial in wrong:
        parts = np.split(rng.permutation(count), [round(TEST_SHARE * count)])
        test, train = (np.r_[articles, articles + count] for articles in parts)
        noisy = y.copy()
        noisy[rng.permutation(train)[: round(noise * len(train))]] ^= 1
        trial[test] = _predict(method, gram, noisy, train, test) != y[test]
    return wrong


def _predict(method: str, gram: np.ndarray, y: np.ndarray, train: np.ndarray, test: np.ndarray) -> np.ndarray:
    columns = gram[:, train]
    return LEARNERS[method].build({}).fit(columns[train], y[train]).predict(columns[test])


def _mean_and_error(wrong: np.ndarray) -> tuple[float, float]:
    errors = 100 * np.nanmean(wrong, axis=1)
    return errors.mean(), errors.std(ddof=1) / np.sqrt(len(errors))


def _pair(corpus: Parallel, other: str) -> str:
    return f"{corpus.languages[0]} / {other}"
