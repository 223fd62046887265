"""A feature map held against the exact kernel."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy.linalg import subspace_angles

from seqkern.data.dataset import Item
from seqkern.methods.pca import KernelPCA

MOST_ITEMS = 500
SHOWN_PAIRS = 1500


@dataclass(frozen=True)
class Approximation:
    """One row of measures, and some pairs' exact and mapped values."""

    measures: pd.DataFrame
    pairs: pd.DataFrame

    @classmethod
    def of(cls, feature_map: Any, items: list[Item], **names: str) -> Self:
        """`relative_error` is in the Frobenius norm, off the diagonal. `pca_cosine` is the planes' lesser one."""
        items = items[:MOST_ITEMS]
        features, exact = feature_map.transform(items), feature_map.kernel_(items)
        mapped, apart = features @ features.T, np.triu_indices(len(items), 1)
        pairs = pd.DataFrame({"exact": exact[apart], "mapped": mapped[apart]})
        gaps = (pairs["mapped"] - pairs["exact"]).abs()
        planes = [KernelPCA("precomputed").fit_transform(gram) for gram in (exact, mapped)]
        angles = subspace_angles(*planes) if all(plane.any() for plane in planes) else [np.nan]
        measures = {
            "map": feature_map.description_,
            "columns": feature_map.columns_,
            "n_sample": len(items),
            "relative_error": np.linalg.norm(gaps) / (np.linalg.norm(pairs["exact"]) or 1),
            "largest_error": gaps.max(),
            "pca_cosine": np.cos(np.max(angles)),
        }
        shown = pairs.sample(min(len(pairs), SHOWN_PAIRS), random_state=0)
        return cls(pd.DataFrame([names | measures]).round(4), shown.assign(**names))


def relative_error(feature_map: Any, items: list[Item]) -> float:
    return float(Approximation.of(feature_map, items).measures["relative_error"].item())


def in_words(measures: pd.DataFrame) -> list[str]:
    """Give the worst split's error for each map."""
    worst = measures.loc[measures.groupby(["features", "kernel"], sort=False)["relative_error"].idxmax()]
    return [
        f"Kernel {row.kernel} on {row.features}: {row.map} in {row.columns:,} columns"
        f"{', with a sketch for those that the sample lacked' * row.map.startswith('exact')}. On a sample of "
        f"{row.n_sample:,} items, they differ from the exact kernel by {100 * row.relative_error:.2g}%."
        for row in worst.itertuples()
    ]
