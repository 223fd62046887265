"""Canonical correlations between the languages."""

import itertools
from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd
from sklearn.model_selection import KFold
from sklearn.preprocessing import normalize

from seqkern.kernels.words import BagOfWords
from seqkern.methods.cca import KernelCCA, regularisation_curve
from seqkern.studies.parallel.corpus import Parallel

REGULARISATIONS = np.logspace(-4, 1, 11)
COMPONENTS = 100
SHOWN_COMPONENTS, SHOWN_WORDS = 5, 10
FOLDS = 5
SAMPLE = 400  # articles on which the regularisation is chosen: each value costs several eigenproblems
HELD_OUT_KERNELS = ("words", "4-mers")


def fit_cca(views: list[np.ndarray], seed: int) -> tuple[KernelCCA, pd.DataFrame]:
    settings, curve = choose_settings(views, seed)
    return KernelCCA("precomputed", **settings).fit(views), curve


def choose_settings(views: list[np.ndarray], seed: int) -> tuple[dict[str, Any], pd.DataFrame]:
    """Take the regularisation whose correlations lie furthest from those of randomly re-paired articles."""
    components = min(COMPONENTS, len(views[0]) * 2 // 3)
    rows = np.sort(np.random.default_rng(seed).permutation(len(views[0]))[:SAMPLE])
    sample = [view[np.ix_(rows, rows)] for view in views]
    real, shuffled = regularisation_curve(sample, REGULARISATIONS, n_components=components, random_state=seed)
    difference = np.linalg.norm(real - shuffled, axis=1) / np.sqrt(real.shape[1])
    curve = pd.DataFrame({"reg": REGULARISATIONS, "paired": real.mean(axis=1), "re_paired": shuffled.mean(axis=1)})
    curve = curve.assign(difference=difference, chosen=np.arange(len(curve)) == difference.argmax())
    return {"n_components": components, "reg": REGULARISATIONS[difference.argmax()]}, curve


def projection(corpus: Parallel, cca: KernelCCA) -> pd.DataFrame:
    """The first two components of every article, in each language."""
    points = np.concatenate(cca.transform(corpus.views("words")))
    return corpus.items().assign(x=points[:, 0], y=points[:, 1])


def heaviest_words(corpus: Parallel, cca: KernelCCA) -> pd.DataFrame:
    """The words with the largest weights, of either sign, in the leading components."""
    rows = []
    for language, dual in zip(corpus.languages, cca.dual_coef_, strict=True):
        features, words = BagOfWords().features(corpus.texts[corpus.rows(language)])
        weights = features.T @ (dual - dual.mean(axis=0))[:, :SHOWN_COMPONENTS]
        for component, column in enumerate(normalize(weights.T), 1):
            heaviest = np.argsort(-np.abs(column), kind="stable")[:SHOWN_WORDS]
            rows += [[component, language, rank, words[i], column[i]] for rank, i in enumerate(heaviest, 1)]
    table = pd.DataFrame(rows, columns=["component", "language", "rank", "word", "weight"])
    return table.sort_values("component", kind="stable").round(3)


def held_out(corpus: Parallel, seed: int) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Return training and held-out correlations, and how often a held-out article's translation ranks first.

    The regularisation is chosen anew on the training articles of each fold.
    """
    scores = []
    folds = list(KFold(FOLDS, shuffle=True, random_state=seed).split(np.arange(corpus.count)))
    for kernel, (fold, (train, test)) in itertools.product(HELD_OUT_KERNELS, enumerate(folds)):
        seen, unseen = ([view[np.ix_(rows, train)] for view in corpus.views(kernel)] for rows in (train, test))
        tables = score_fold(fit_cca(seen, seed)[0], corpus.languages, seen, unseen)
        scores.append([table.assign(features=kernel, fold=fold) for table in tables])
    return held_out_tables(scores)


def score_fold(cca: Any, languages: list[str], seen: list[Any], unseen: list[Any]) -> list[pd.DataFrame]:
    """Return a fitted CCA's correlations on both sides of a split, and its success in finding translations."""
    both = {"training": cca.correlations(seen), "held_out": cca.correlations(unseen)}
    points = dict(zip(languages, map(normalize, cca.transform(unseen)), strict=True))
    count, found = len(unseen[0]), []
    for source, target in itertools.permutations(points, 2):
        cosines = points[source] @ points[target].T
        first = (cosines >= cosines.diagonal()[:, None]).sum(axis=1) == 1  # a tie is a miss
        found.append([source, target, cca.reg, count, 100 * first.mean(), 100 / count])
    columns = ["language", "target", "reg", "n_test", "first_pct", "chance_pct"]
    return [pd.DataFrame(both).assign(component=lambda table: table.index + 1), pd.DataFrame(found, columns=columns)]


def held_out_tables(scores: Iterable[list[pd.DataFrame]]) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Join the results of `score_fold`, which have gained the columns `features` and `fold`."""
    correlations, found = map(pd.concat, zip(*scores, strict=True))
    means = correlations.drop(columns="fold").groupby(["features", "component"], sort=False).mean()
    return means.reset_index().round(4), found.set_index(["features", "fold"]).reset_index()
