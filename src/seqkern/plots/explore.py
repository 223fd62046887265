"""Figures of an exploring study."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from seqkern.plots.planes import MOST_NAMES, label_components, marker_scale, scatter
from seqkern.plots.style import GREY, VERMILION

MOST_LISTED = 15


def pca(title: str, items: pd.DataFrame) -> Figure:
    """The first two principal components, by cluster and by label, where the items have those."""
    panels = {key: text for key, text in {"cluster": "By k-means cluster", "label": "By label"}.items() if key in items}
    figure = Figure(figsize=(1 + 5.4 * len(panels), 5.6))
    for ax, (column, heading) in zip(figure.subplots(1, len(panels), squeeze=False)[0], panels.items(), strict=True):
        scatter(ax, items.astype({column: str}), column)
        label_components(ax, items)
        ax.set_title(heading)
        if items[column].nunique() <= MOST_NAMES:
            columns = int(np.clip(70 // (7 + items[column].astype(str).str.len().max()), 1, 6))
            ax.legend(loc="upper center", bbox_to_anchor=(0.5, -0.12), ncols=columns, markerscale=marker_scale(items))
    figure.suptitle(f"{title}: kernel PCA")
    return figure


def outliers(title: str, items: pd.DataFrame) -> Figure:
    """How far the items lie from the centre of their enclosing sphere, and which lie furthest."""
    figure = Figure(figsize=(10.5, 4.4))
    everything, furthest = figure.subplots(1, 2)
    ranked = items.sort_values("rank")
    shades = np.where(ranked["unusual"], VERMILION, GREY)
    everything.scatter(ranked["rank"], ranked["distance"], 8, shades, linewidths=0)
    everything.axhline(1, color="black", lw=0.8)
    everything.set(title="All items", xlabel="Rank", ylabel="Distance from the centre (radii)")
    listed = ranked.head(MOST_LISTED)
    furthest.scatter(listed["distance"], range(len(listed)), 24, shades[: len(listed)])
    furthest.axvline(1, color="black", lw=0.8)
    furthest.set_yticks(range(len(listed)), [name if len(name) <= 40 else f"…{name[-39:]}" for name in listed["id"]])
    furthest.invert_yaxis()
    furthest.set(title="The most unusual", xlabel="Distance from the centre (radii)")
    furthest.grid(axis="y")
    figure.suptitle(f"{title}: the 5% of the items that are most unusual, by the sphere that holds half of them")
    return figure
