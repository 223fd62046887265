"""How close a streamed study's features come to its kernels."""

import math

import pandas as pd
from matplotlib.figure import Figure

from seqkern.plots.style import BLUE, display_name


def approximation(title: str, pairs: pd.DataFrame) -> Figure:
    maps = pairs.groupby(["features", "kernel"], sort=False)
    columns = min(4, len(maps))
    rows = math.ceil(len(maps) / columns)
    figure = Figure(figsize=(max(6.4, 3.4 * columns), 5 if len(maps) == 1 else 0.4 + 3.4 * rows))
    for index, ((features, kernel), part) in enumerate(maps, 1):
        ax = figure.add_subplot(rows, columns, index)
        ax.scatter(part["exact"], part["mapped"], 4, BLUE, alpha=0.4, linewidths=0)
        ax.axline((part["exact"].mean(),) * 2, slope=1, color="black", lw=0.8)
        ax.set(xlabel="Exact kernel", ylabel="Inner product of the features")
        ax.set_title(f"{display_name(kernel)} on {display_name(features)}")
    figure.suptitle(f"{title}: the feature maps against the kernels")
    return figure
