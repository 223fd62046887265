"""Kernel matrices as pictures."""

import numpy as np
from matplotlib.axes import Axes


def draw_blocks(ax: Axes, matrix: np.ndarray, names: np.ndarray, legend: str, top: float | None = None) -> None:
    """Draw a matrix whose items are sorted by `names`, with each run of one name marked on the axes."""
    finite = matrix[np.isfinite(matrix)]
    image = ax.imshow(matrix, cmap="viridis", vmin=finite.min(), vmax=top or finite.max(), interpolation="antialiased")
    starts = np.flatnonzero(np.r_[True, names[1:] != names[:-1]])
    edges = np.r_[starts, len(names)] - 0.5
    step = -(-len(starts) // 20)
    centres, labels = ((edges[1:] + edges[:-1]) / 2)[::step], names[starts][::step]
    ax.set_xticks(centres, labels, rotation=90 * (sum(map(len, labels)) > 30))
    ax.set_yticks(centres, labels)
    ax.set_xticks(edges, minor=True)
    ax.set_yticks(edges, minor=True)
    ax.tick_params(which="major", length=0)
    ax.tick_params(which="minor", length=4)
    ax.figure.colorbar(image, ax=ax, label=legend, shrink=0.75)
