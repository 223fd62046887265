"""What shows in the matrices without labels: principal components, clusters and unusual articles."""

import itertools

import numpy as np
import pandas as pd

from seqkern.kernels.vectors import Gaussian, Linear, Polynomial
from seqkern.methods.sphere import EnclosingSphere
from seqkern.studies.parallel.corpus import Parallel
from seqkern.studies.pictures import Matrices, Spheres, thinned
from seqkern.studies.unsupervised import agreement, clusterings, outliers, principal_plane

PCA_KERNELS = ("2-mers", "4-mers", "words")
SPHERE_KERNEL = "4-mers"
OUTSIDE = 0.1
GRID = 120


def matrices(corpus: Parallel) -> Matrices:
    rows = thinned(np.arange(len(corpus.table)))
    grams = np.array([gram[np.ix_(rows, rows)] for gram in corpus.grams.values()], dtype=np.float32)
    return Matrices(np.array(list(corpus.grams)), corpus.table["language"].to_numpy(str)[rows], grams)


def language_pca(corpus: Parallel) -> pd.DataFrame:
    return pd.concat(principal_plane(corpus.items(), corpus.grams[k]).assign(features=k) for k in PCA_KERNELS)


def label_pca(corpus: Parallel) -> pd.DataFrame:
    first = corpus.languages[0]
    return principal_plane(corpus.items(first), corpus.view("words", first)).assign(features="words")


def clusters(corpus: Parallel, seed: int) -> pd.DataFrame:
    """How well each method recovers the languages of all items, and the labels of the first language's."""
    truths = {"language": corpus.table["language"].to_numpy(str), "label": corpus.labels}
    rows = []
    for (target, truth), kernel in itertools.product(truths.items(), corpus.grams):
        if truth is not None:
            gram = corpus.grams[kernel] if target == "language" else corpus.view(kernel, corpus.languages[0])
            for method, found in clusterings(gram, len(set(truth)), seed).items():
                rows.append([target, method, kernel, agreement(truth, found)])
    return pd.DataFrame(rows, columns=["target", "method", "features", "adjusted_rand_index"])


def unusual(corpus: Parallel) -> pd.DataFrame:
    """The most unusual tenth of each language's articles."""
    tables = [outliers(corpus.items(name), corpus.view(SPHERE_KERNEL, name), OUTSIDE) for name in corpus.languages]
    return pd.concat(tables).query("unusual").drop(columns="unusual")


def spheres(corpus: Parallel) -> Spheres:
    """Enclose the articles' first two principal components with several kernels: all of them, then nine in ten."""
    plane = principal_plane(corpus.items(), corpus.grams[SPHERE_KERNEL])[["x", "y"]].to_numpy()
    points = plane[thinned(np.arange(len(plane)))] / plane.std()
    reach = 1.3 * np.linalg.norm(points, axis=1).max()
    ticks = np.linspace(-reach, reach, GRID)
    grid = np.stack(np.meshgrid(ticks, ticks), axis=-1).reshape(-1, 2)
    kernels = {
        "Linear": Linear(),
        "Polynomial, degree 2": Polynomial(),
        "Gaussian, sigma 1": Gaussian(1.0),
        "Gaussian, sigma 0.4": Gaussian(0.4),
    }
    titles, values, outside = [], [], []
    for (nu, kind), name in itertools.product([(0.0, "hard"), (OUTSIDE, f"up to {OUTSIDE:.0%} outside")], kernels):
        sphere = EnclosingSphere(kernels[name], nu=nu).fit(points)
        titles.append(f"{name}\n{kind}")
        values.append(sphere.decision_function(grid).reshape(GRID, GRID))
        outside.append(sphere.predict(points) < 0)
    return Spheres(np.array(titles), points, ticks, np.array(values), np.array(outside))
