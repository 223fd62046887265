"""Kernel matrices as pictures."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from seqkern.plots.style import display_name, language_names
from seqkern.studies.pictures import Matrices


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


def matrices(title: str, pictures: Matrices) -> Figure:
    """Each kernel's matrix without its diagonal, which would take up the whole colour scale."""
    columns = min(3, len(pictures.kernels))
    rows = -(-len(pictures.kernels) // columns)
    figure = Figure(figsize=(max(6.4, 4.3 * columns), 5.4 if columns == 1 else 0.3 + 3.6 * rows))
    blocks = np.array([language_names(name) for name in pictures.blocks])
    for index, (kernel, gram) in enumerate(zip(pictures.kernels, pictures.grams, strict=True)):
        ax = figure.add_subplot(rows, columns, index + 1)
        gram = np.where(np.eye(len(gram)), np.nan, gram)
        draw_blocks(ax, gram, blocks, "Kernel value", top=float(np.nanquantile(gram, 0.995)))
        ax.set(title=display_name(kernel), xlabel="Items", ylabel="Items")
    figure.suptitle(f"{title}: kernel matrices without the diagonal")
    return figure
