"""Figures that show how the global alignment kernel works."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LogNorm
from matplotlib.figure import Figure

from seqkern.plots.matrices import draw_blocks
from seqkern.plots.style import BLUE, VERMILION
from seqkern.studies.pictures import Alignment, Conditioning

MOST_DIMENSIONS = 13
LEAST_SHARE = 1e-6


def alignment(title: str, pair: Alignment) -> Figure:
    """The best path of one pair over the soft alignment, with the two series along the axes."""
    figure = Figure(figsize=(6.4, 5.6))
    axes = figure.subplot_mosaic([["x", "table"], [".", "y"]], width_ratios=[1, 4], height_ratios=[4, 1])
    table = axes["table"]
    shades = LogNorm(LEAST_SHARE, 1)
    image = table.imshow(pair.shares.clip(LEAST_SHARE), origin="lower", cmap="Blues", aspect="auto", norm=shades)
    table.plot(pair.path[:, 1], pair.path[:, 0], color=VERMILION, label="Best path (DTW)")
    table.legend(loc="upper left")
    table.tick_params(labelbottom=False, labelleft=False)
    axes["x"].sharey(table)
    axes["y"].sharex(table)
    _series(axes["x"], pair.x, upright=True)
    _series(axes["y"], pair.y, upright=False)
    axes["x"].set(ylabel=f"Frame of {pair.ids[0]}", xlabel="Dimension" if pair.x.shape[1] > 1 else "Value")
    axes["y"].set(xlabel=f"Frame of {pair.ids[1]}", ylabel="Dimension" if pair.y.shape[1] > 1 else "Value")
    figure.colorbar(image, ax=table, label="Share of K that passes through the cell", format="%g")
    figure.suptitle(f"{title}: two items of class {pair.label}, aligned")
    return figure


def _series(ax: Axes, series: np.ndarray, upright: bool) -> None:
    values = series[:, :MOST_DIMENSIONS]
    if values.shape[1] > 1:
        ax.imshow(values if upright else values.T, origin="lower", aspect="auto", cmap="RdBu_r", vmin=-3, vmax=3)
    else:
        line = range(len(values)), values[:, 0]
        ax.plot(*(line[::-1] if upright else line), color=BLUE)


def conditioning(title: str, gram: Conditioning) -> Figure:
    """The training matrix at the chosen width, before and after conditioning."""
    figure = Figure(figsize=(12, 3.9))
    panels = [
        ("Raw", gram.log, "log K"),
        ("Before: K with a unit diagonal", gram.unit, "Kernel value"),
        (f"After: {gram.conditioning}", gram.conditioned, "Kernel value"),
    ]
    for ax, (heading, matrix, legend) in zip(figure.subplots(1, 3), panels, strict=True):
        draw_blocks(ax, matrix, gram.labels, legend)
        ax.set(title=heading, xlabel="Training items, by class", ylabel="Training items, by class")
    figure.suptitle(f"{title}: the global alignment kernel at the chosen width")
    return figure
