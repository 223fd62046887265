"""Figures of a classification study's errors."""

import math
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from seqkern.data.results import RUN
from seqkern.plots.style import GREY, PUBLISHED, colours, display_name, natural, shortened

MOST_ANNOTATED_CLASSES, MOST_NAMED_CLASSES = 15, 100
UNEQUAL = 15  # points by which the largest class exceeds an equal share


def comparison(title: str, errors: pd.DataFrame, metrics: pd.DataFrame, published: pd.DataFrame) -> Figure:
    """Each method's test error with its interval, a panel for each feature set, above published figures."""
    published = published.reindex(columns=["method", "error_pct", "corpus", "source"]).dropna()
    errors, measure, baseline = _errors_to_show(errors, metrics, plain=len(published) > 0)
    if len(errors) == 1:
        trivial = errors.assign(method="baseline", **dict.fromkeys(["error_pct", "ci_low", "ci_high"], baseline))
        errors = pd.concat([errors, trivial])
    # An interval from few groups can be endless, so it is cut where it would dwarf the bars.
    widest = max(200, 2 * errors["error_pct"].max())
    errors = errors.assign(ci_high=errors["ci_high"].clip(upper=widest))
    sets, sources = errors.groupby("features", sort=False), published.groupby(["corpus", "source"], sort=False)
    rows = [*sets.size(), *sources.size()]
    figure = Figure(figsize=(8.5, 1.1 + 0.4 * len(rows) + 0.3 * sum(rows)))
    axes = figure.subplots(len(rows), sharex=True, squeeze=False, height_ratios=rows)[:, 0]
    colour = colours(errors["method"])
    for ax, (features, part) in zip(axes, sets, strict=False):
        _bars(ax, part, [colour[method] for method in part["method"]], part["ci_high"])
        spread = [part["error_pct"] - part["ci_low"], part["ci_high"] - part["error_pct"]]
        ax.errorbar(part["error_pct"], range(len(part)), xerr=spread, fmt="none", color="black", capsize=3, lw=1)
        ax.set_title(display_name(features), loc="left")
    for ax, ((corpus, source), part) in zip(axes[len(sets) :], sources, strict=True):
        _bars(ax, part, [colour.get(method, GREY) for method in part["method"]], part["error_pct"], **PUBLISHED)
        ax.set_title(f"Published by {source}" + f", on another corpus: {corpus}" * (corpus != title), loc="left")
    axes[-1].set_xlim(0, 1.1 * max(1, errors["ci_high"].max(), *published["error_pct"]))
    cut = f", cut at {widest:.0f}" if errors["ci_high"].max() == widest else ""
    axes[-1].set_xlabel(f"{measure} (%), with 95% interval{cut}. The trivial baseline has {baseline:.0f}.")
    figure.suptitle(title)
    return figure


def _errors_to_show(errors: pd.DataFrame, metrics: pd.DataFrame, plain: bool) -> tuple[pd.DataFrame, str, float]:
    """Return them with their name and the baseline's. Plain errors would flatter a method that ignores a rare class."""
    baselines = 100 * (1 - metrics.groupby("metric")["baseline"].first())
    if "r2" in baselines:
        return errors, "Unexplained variance", baselines["r2"]
    if plain or baselines["balanced_accuracy"] - baselines["accuracy"] < UNEQUAL:
        return errors, "Test error", baselines["accuracy"]
    rows = metrics.query("metric == 'balanced_accuracy'")
    missed = 100 * (1 - rows[["value", "ci_high", "ci_low"]].set_axis(["error_pct", "ci_low", "ci_high"], axis=1))
    return rows[RUN].join(missed), "Mean test error of the classes", baselines["balanced_accuracy"]


def _bars(ax: Axes, rows: pd.DataFrame, shades: list[str], ends: pd.Series, **look: Any) -> None:
    places = np.arange(len(rows))
    ax.barh(places, rows["error_pct"], 0.7, color=shades, **look)
    for place, error, end in zip(places, rows["error_pct"], ends, strict=True):
        ax.annotate(f"{error:.1f}", (end, place), (4, 0), textcoords="offset points", va="center")
    ax.set_yticks(places, list(map(display_name, rows["method"])))
    ax.set_ylim(len(rows) - 0.5, -0.5)
    ax.grid(axis="x")


def width(title: str, widths: pd.DataFrame, errors: pd.DataFrame) -> Figure:
    """Inner and test error against the kernel's width, with methods that have no width as level lines."""
    sets = widths.groupby("features", sort=False)
    figure = Figure(figsize=(max(6.4, 1 + 3.8 * len(sets)), 4.2))
    axes = figure.subplots(1, len(sets), sharey=True, squeeze=False)[0]
    colour = colours(errors["method"])
    for ax, (features, part) in zip(axes, sets, strict=True):
        for method, error in errors.loc[errors["features"] == features, ["method", "error_pct"]].to_numpy():
            curve = part[part["method"] == method].sort_values("width")
            if curve.empty:
                ax.axhline(error, color=colour[method])
            else:
                ax.plot(curve["width"], curve["error_pct"], "o-", ms=4, color=colour[method])
                ax.plot(curve["width"], curve["inner_error_pct"], ":", color=colour[method])
        ax.set(xscale="log", title=display_name(features), xlabel="Kernel width (median distances)")
        ticks = 2.0 ** np.unique(np.log2(part["width"]).round())
        ax.set_xticks(ticks, [f"{tick:g}" for tick in ticks])
        ax.minorticks_off()
        ax.grid()
    axes[0].set_ylabel("Unexplained variance (%)" if "r2" in errors else "Error (%)")
    low, high = widths["error_pct"].min(), widths["error_pct"].max()
    if high > 5 * max(low, 2):
        axes[0].set_yscale("symlog", linthresh=2, linscale=0.3)
        levels, limits = [0, 2, 5, 10, 20, 50, 100], axes[0].get_ylim()
        axes[0].set_yticks(levels, map(str, levels))
        axes[0].set(ylabel=f"{axes[0].get_ylabel()}, logarithmic above 2", ylim=limits)
    axes[0].set_ylim(bottom=max(0, axes[0].get_ylim()[0]))
    shown = errors.loc[errors["features"].isin(widths["features"]), "method"].unique()
    handles = [Patch(color=colour[method], label=display_name(method)) for method in shown]
    lines = [Line2D([], [], color="black", ls=ls, label=name) for ls, name in (("-", "Test"), (":", "Inner folds"))]
    figure.legend(handles=[*handles, *lines], loc="outside lower center", ncols=3)
    figure.suptitle(f"{title}: error against kernel width")
    return figure


def confusion(title: str, table: pd.DataFrame, model: pd.DataFrame) -> Figure:
    """A matrix of counts, shaded by their share of the true class. With many classes, only the saved run has one."""
    classes = sorted({*table["label"], *table["predicted"]}, key=natural)
    if len(classes) > MOST_ANNOTATED_CLASSES:
        table = table.merge(model[RUN])
    runs, step = table.groupby(["features", "method"], sort=False), math.ceil(len(classes) / MOST_NAMED_CLASSES)
    names, columns = list(map(shortened, classes[::step])), min(4, table["method"].nunique())
    side = 0.9 + 0.075 * max(map(len, names)) + max(0.22 * np.clip(len(names), 9, 20), 0.135 * len(names))
    rows = math.ceil(len(runs) / columns)
    figure = Figure(figsize=(1.2 + side * columns, 0.4 + (side + 0.2) * rows))
    for index, ((features, method), part) in enumerate(runs):
        ax = figure.add_subplot(rows, columns, index + 1)
        counts = part.pivot_table("n", "label", "predicted", "sum", 0).reindex(classes, columns=classes, fill_value=0)
        shares = 100 * counts.to_numpy() / np.maximum(1, counts.to_numpy().sum(axis=1, keepdims=True))
        image = ax.imshow(shares, cmap="Blues", vmin=0, vmax=100)
        if len(classes) <= MOST_ANNOTATED_CLASSES:
            for i, j in zip(*np.nonzero(shares), strict=True):
                ink = "white" if shares[i, j] > 55 else "black"
                ax.text(j, i, counts.iat[i, j], ha="center", va="center", size=7, color=ink)
        ax.set_xticks(range(0, len(classes), step), names, size=8, rotation=90 * (max(map(len, names)) > 2))
        ax.set_yticks(range(0, len(classes), step), names, size=8)
        ax.set(
            title=f"{display_name(method)}\n{display_name(features)}",
            xlabel="Predicted class",
            ylabel="True class",
        )
    figure.colorbar(image, ax=figure.axes, label="Share of the true class (%)", shrink=0.7, aspect=25)
    figure.suptitle(f"{title}: test items")
    return figure
