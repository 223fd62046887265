"""What can be read from one Gram matrix without labels."""

import numpy as np
import pandas as pd
from sklearn.metrics import adjusted_rand_score

from seqkern.methods.clustering import KernelKMeans, SpectralClustering
from seqkern.methods.pca import KernelPCA
from seqkern.methods.sphere import EnclosingSphere


def principal_plane(items: pd.DataFrame, gram: np.ndarray) -> pd.DataFrame:
    """Add each item's first two principal components, and the share of the variance that each holds."""
    pca = KernelPCA("precomputed", n_components=2)
    points = pca.fit_transform(gram)
    shares = 100 * pca.explained_variance_ratio_
    return items.assign(x=points[:, 0], y=points[:, 1], x_variance_pct=shares[0], y_variance_pct=shares[1])


def clusterings(gram: np.ndarray, count: int, seed: int) -> dict[str, np.ndarray]:
    methods = {"k-means": KernelKMeans, "spectral": SpectralClustering}
    return {name: cls("precomputed", count, random_state=seed).fit_predict(gram) for name, cls in methods.items()}


def agreement(truth: np.ndarray, found: np.ndarray) -> float:
    return round(adjusted_rand_score(truth, found), 4)


def outliers(items: pd.DataFrame, gram: np.ndarray, share: float) -> pd.DataFrame:
    """Add each item's distance from the centre of the sphere that leaves `share` outside, in radii."""
    sphere = EnclosingSphere("precomputed", nu=share).fit(gram)
    squares = sphere.radius_**2 - sphere.decision_function(gram, diagonal=gram.diagonal())
    distances = np.sqrt(squares.clip(0)) / (sphere.radius_ or 1)
    table = items.assign(distance=distances, outside=sphere.predict(gram, diagonal=gram.diagonal()) < 0)
    return table.sort_values("distance", ascending=False, kind="stable")
