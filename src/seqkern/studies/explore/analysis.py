"""What an exploring study finds in one Gram matrix."""

import numpy as np
import pandas as pd
from sklearn.metrics import silhouette_score

from seqkern.gram.geometry import feature_distances
from seqkern.methods.clustering import KernelKMeans
from seqkern.studies.pictures import Matrices, thinned
from seqkern.studies.unsupervised import agreement, clusterings, outliers, principal_plane

MOST_CLUSTERS = 10
SAMPLE = 2000
OUTSIDE = 0.05
METHODS = {"cluster": "k-means", "spectral_cluster": "spectral"}


def describe_items(table: pd.DataFrame, gram: np.ndarray, clusters: int | None, seed: int) -> pd.DataFrame:
    """Give each item its principal components, its cluster under each method, and its distance from the centre."""
    items = principal_plane(table.filter(["id", "label", "group"]), gram)
    found = clusterings(gram, clusters or best_count(gram, seed), seed)
    items = items.assign(cluster=found["k-means"] + 1, spectral_cluster=found["spectral"] + 1)
    return outliers(items, gram, OUTSIDE).sort_index()


def cluster_table(items: pd.DataFrame, gram: np.ndarray, seed: int) -> pd.DataFrame:
    """A row for each cluster: its size, its most central item, and how well the whole clustering fits."""
    rows = []
    for column in items.filter(METHODS):
        method = METHODS[column]
        fit = {"silhouette": round(_silhouette(gram, items[column].to_numpy(), seed), 4)}
        if "label" in items:
            fit["adjusted_rand_index"] = agreement(items["label"].to_numpy(str), items[column].to_numpy())
        for cluster, members in items.groupby(column).indices.items():
            central = members[np.argmin(gram.diagonal()[members] - 2 * gram[np.ix_(members, members)].mean(axis=1))]
            rows.append({"method": method, "cluster": cluster, "size": len(members), "id": items["id"][central]} | fit)
    return pd.DataFrame(rows).rename(columns={"id": "central_item"})


def outlier_table(items: pd.DataFrame) -> pd.DataFrame:
    return (
        items.query("unusual")
        .sort_values("rank")
        .filter(["rank", "id", "label", "group", "cluster", "distance", "pull"])
    )


def picture(items: pd.DataFrame, gram: np.ndarray, kernel: str) -> Matrices:
    rows = thinned(np.lexsort((items["x"], items["cluster"])))
    blocks = np.array([f"Cluster {cluster}" for cluster in items["cluster"][rows]])
    return Matrices(np.array([kernel]), blocks, gram[np.ix_(rows, rows)][None].astype(np.float32))


def _sample(count: int, seed: int) -> np.ndarray:
    return np.random.default_rng(seed).permutation(count)[:SAMPLE]


def best_count(gram: np.ndarray, seed: int) -> int:
    rows = _sample(len(gram), seed)
    part = gram[np.ix_(rows, rows)]

    def fit(count: int) -> float:
        return _silhouette(part, KernelKMeans("precomputed", count, random_state=seed).fit_predict(part), seed)

    return max(range(2, min(MOST_CLUSTERS, len(part) // 2) + 1), key=fit)


def _silhouette(gram: np.ndarray, clusters: np.ndarray, seed: int) -> float:
    rows = _sample(len(gram), seed)
    if not 1 < len(set(clusters[rows])) < len(rows):
        return 0.0
    return silhouette_score(feature_distances(gram[np.ix_(rows, rows)]), clusters[rows], metric="precomputed")
