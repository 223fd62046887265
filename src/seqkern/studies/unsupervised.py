"""What can be read from one Gram matrix without labels."""

from typing import Any

import numpy as np
import pandas as pd
from sklearn.metrics import adjusted_rand_score

from seqkern.methods.clustering import KernelKMeans, SpectralClustering
from seqkern.methods.pca import KernelPCA
from seqkern.methods.sphere import EnclosingSphere


def principal_plane(items: pd.DataFrame, gram: np.ndarray) -> pd.DataFrame:
    """Add each item's first two principal components, and the share of the variance that each holds."""
    pca = KernelPCA("precomputed", n_components=2)
    return in_plane(items, pca.fit_transform(gram), pca)


def in_plane(items: pd.DataFrame, points: np.ndarray, pca: Any) -> pd.DataFrame:
    shares = 100 * pca.explained_variance_ratio_
    return items.assign(x=points[:, 0], y=points[:, 1], x_variance_pct=shares[0], y_variance_pct=shares[1])


def clusterings(gram: np.ndarray, count: int, seed: int) -> dict[str, np.ndarray]:
    methods = {"k-means": KernelKMeans, "spectral": SpectralClustering}
    return {name: cls("precomputed", count, random_state=seed).fit_predict(gram) for name, cls in methods.items()}


def agreement(truth: np.ndarray, found: np.ndarray) -> float:
    return round(adjusted_rand_score(truth, found), 4)


def outliers(items: pd.DataFrame, gram: np.ndarray, share: float) -> pd.DataFrame:
    """Rank the items, the most unusual first, by the smallest sphere that holds half of them, and mark `share`.

    `distance` is from its centre, in radii. In many dimensions many items lie on the sphere itself. Those rank by
    `pull`, their weight in the centre, where the mean is 1.
    """
    sphere = EnclosingSphere("precomputed", nu=0.5).fit(gram)
    squares = -sphere.score_samples(gram, diagonal=gram.diagonal())
    pull = np.zeros(len(gram))
    pull[sphere.support_] = len(gram) * sphere.dual_coef_
    table = items.assign(distance=(np.sqrt(squares.clip(0)) / (sphere.radius_ or 1)).round(4), pull=pull.round(3))
    ranked = table.sort_values(["distance", "pull"], ascending=False, kind="stable")
    return ranked.assign(rank=np.arange(len(gram)) + 1, unusual=np.arange(len(gram)) < share * len(gram))
