"""Items as points in a plane."""

import itertools

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from seqkern.plots.style import BLUE, GREY, VERMILION, colours, display_name, language_names, natural
from seqkern.studies.pictures import Spheres

MARKERS = "os^Dv<>PX"
MOST_NAMES = 24


def scatter(ax: Axes, points: pd.DataFrame, by: str) -> None:
    """Draw `x` against `y`, with a colour and a marker for each value of the column `by`, if it has few."""
    size = _marker_area(points)
    if by not in points or points[by].nunique() > MOST_NAMES:
        ax.scatter(points["x"], points["y"], size, GREY, alpha=0.7, linewidths=0)
        return
    names = points[by].unique() if by == "language" else sorted(points[by].unique(), key=natural)
    for (name, colour), marker in zip(colours(names).items(), itertools.cycle(MARKERS)):
        part = points[points[by] == name]
        label = f" {language_names(name) if by == 'language' else name}"  # a legend skips labels that start with _
        order = 3 - len(part) / len(points)  # small classes on top
        ax.scatter(
            part["x"], part["y"], size, colour, marker=marker, alpha=0.8, linewidths=0, label=label, zorder=order
        )


def marker_scale(points: pd.DataFrame) -> float:
    """How much a legend enlarges the markers of these points."""
    return (40 / _marker_area(points)) ** 0.5


def _marker_area(points: pd.DataFrame) -> float:
    return float(np.clip(6000 / len(points), 4, 22))


def label_components(ax: Axes, points: pd.DataFrame) -> None:
    x, y = points[["x_variance_pct", "y_variance_pct"]].iloc[0]
    ax.set(xlabel=f"Component 1 ({x:.1f}% of the variance)", ylabel=f"Component 2 ({y:.1f}%)")


def _finish(figure: Figure, title: str) -> Figure:
    handles, labels = figure.axes[0].get_legend_handles_labels()
    if handles:
        columns = int(np.clip(15 * figure.get_figwidth() // (6 + max(map(len, labels))), 1, 8))
        figure.legend(handles, labels, loc="outside lower center", ncols=columns, markerscale=1.5)
    figure.suptitle(title)
    return figure


def principal_planes(title: str, points: pd.DataFrame, by: str) -> Figure:
    kernels = points.groupby("features", sort=False)
    figure = Figure(figsize=(max(7, 3.9 * len(kernels)), 4.4 if len(kernels) > 1 else 6))
    for ax, (kernel, part) in zip(figure.subplots(1, len(kernels), squeeze=False)[0], kernels, strict=True):
        scatter(ax, part, by)
        label_components(ax, part)
        ax.set_title(display_name(kernel))
    return _finish(figure, title)


def pca_languages(title: str, points: pd.DataFrame) -> Figure:
    return principal_planes(f"{title}: kernel PCA of all articles", points, "language")


def pca_labels(title: str, points: pd.DataFrame) -> Figure:
    language = language_names(points["language"].iloc[0])
    return principal_planes(f"{title}: kernel PCA of the {language} articles", points, "label")


def cca_labels(title: str, points: pd.DataFrame) -> Figure:
    languages = points["language"].unique()
    figure = Figure(figsize=(7, 6))
    ax = figure.subplots()
    scatter(ax, points[points["language"] == languages[0]], "label")
    ax.set(xlabel="Canonical component 1", ylabel="Canonical component 2", title=display_name("words"))
    return _finish(figure, f"{title}: the {language_names(languages[0])} articles under {len(languages)}-way CCA")


def sphere(title: str, spheres: Spheres) -> Figure:
    """The smallest enclosing sphere of the same points under several kernels."""
    figure = Figure(figsize=(11.5, 7))
    axes = figure.subplots(2, len(spheres.titles) // 2, sharex=True, sharey=True)
    for ax, heading, values, outside in zip(axes.flat, spheres.titles, spheres.values, spheres.outside, strict=True):
        ax.contourf(spheres.grid, spheres.grid, values, [0, np.inf], colors=[BLUE], alpha=0.15)
        ax.contour(spheres.grid, spheres.grid, values, [0], colors=[BLUE], linewidths=1.2)
        ax.scatter(*spheres.points[~outside].T, 4, GREY, linewidths=0, label="Inside or on the sphere")
        ax.scatter(*spheres.points[outside].T, 12, VERMILION, marker="x", linewidths=0.8, label="Outside")
        ax.set(title=heading, aspect="equal", xlabel="Component 1 (scaled)", ylabel="Component 2 (scaled)")
        ax.label_outer()
    return _finish(figure, f"{title}: the smallest sphere around the articles, in their 4-mer PCA plane")
