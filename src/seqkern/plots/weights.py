"""The weights of combined kernels."""

import pandas as pd
from matplotlib.figure import Figure

from seqkern.plots.style import BLUE, display_name


def weights(title: str, table: pd.DataFrame) -> Figure:
    runs = table.groupby(["features", "method"], sort=False)
    figure = Figure(figsize=(max(6.4, 4 * len(runs)), 1.6 + 0.45 * runs["kernel"].nunique().max()))
    for ax, ((features, method), part) in zip(figure.subplots(1, len(runs), squeeze=False)[0], runs, strict=True):
        means = part.groupby("kernel", sort=False)["weight"].mean()
        ax.barh(range(len(means)), means, 0.65, color=BLUE, alpha=0.6)
        ax.scatter(part["weight"], means.index.get_indexer(part["kernel"]), 12, "black")
        ax.set_yticks(range(len(means)), means.index)
        ax.invert_yaxis()
        ax.set(title=f"{display_name(method)}\n{display_name(features)}", xlabel="Weight, with a dot for each split")
        ax.set_xlim(0, 1.05 * max(1, part["weight"].max()))
        ax.grid(axis="x")
    figure.suptitle(f"{title}: the weights of the kernels")
    return figure
