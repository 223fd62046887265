"""Curves and bars for a parallel corpus."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from seqkern.plots.style import BLUE, GREY, PUBLISHED, VERMILION, colours, display_name, language_names


def _grouped_bars(
    ax: Axes, values: pd.DataFrame, errors: pd.DataFrame | None = None, form: str = "%.2f", **look: Any
) -> None:
    """Draw a group of bars for each row, with a bar for each column."""
    height = 0.8 / values.shape[1]
    for index, (name, colour) in enumerate(colours(values.columns).items()):
        places = np.arange(len(values)) - 0.4 + height * (index + 0.5)
        spread = None if errors is None else errors[name]
        bars = ax.barh(places, values[name], height, xerr=spread, color=colour, label=display_name(name), **look)
        ax.bar_label(bars, fmt=form, padding=3, size=8)
    ax.set_yticks(range(len(values)), values.index)
    ax.set_ylim(len(values) - 0.5, -0.5)
    ax.margins(x=0.15)
    ax.grid(axis="x")


def _wide(table: pd.DataFrame, rows: str, columns: str, values: str) -> pd.DataFrame:
    names = language_names if rows.startswith("language") else display_name
    return table.pivot_table(values, rows, columns, sort=False).rename(index=names)


def _finish(figure: Figure, title: str) -> Figure:
    handles: dict[str, Any] = {}
    for ax in figure.axes:
        for handle, label in zip(*ax.get_legend_handles_labels(), strict=True):
            handles.setdefault(label, handle)
    figure.legend(handles.values(), handles, loc="outside lower center", ncols=4)
    figure.suptitle(title)
    return figure


def language_errors(title: str, errors: pd.DataFrame, published: pd.DataFrame) -> Figure:
    tables = {title: errors}
    if "languages" in published:
        tables |= {
            f"Published by {source}\n{corpus}": part
            for (source, corpus), part in published.groupby(["source", "corpus"])
        }
    figure = Figure(figsize=(2.5 + 3.8 * len(tables), 2 + 0.55 * errors["languages"].nunique()))
    axes = figure.subplots(1, len(tables), sharex=True, squeeze=False)[0]
    for ax, (heading, table) in zip(axes, tables.items(), strict=True):
        table = table.reindex(columns=["languages", "method", "error_pct", "standard_error"]).fillna(0)
        values, spread = (_wide(table, "languages", "method", name) for name in ("error_pct", "standard_error"))
        _grouped_bars(ax, values, spread, **(PUBLISHED if ax is not axes[0] else {}))
        ax.set(title=heading, xlabel="Test error (%), with its standard error")
    axes[0].set_xlim(0, max(1, *(1.25 * table["error_pct"].max() for table in tables.values())))
    return _finish(figure, "Telling two languages apart by 2-mers")


def label_noise(title: str, table: pd.DataFrame) -> Figure:
    pairs = table.groupby("languages", sort=False)
    figure = Figure(figsize=(max(6.4, 1 + 3 * len(pairs)), 3.7))
    colour = colours(table["method"])
    for ax, (pair, part) in zip(figure.subplots(1, len(pairs), sharey=True, squeeze=False)[0], pairs, strict=True):
        for method, curve in part.groupby("method", sort=False):
            points = curve[["noise_pct", "error_pct", "standard_error"]].to_numpy().T
            ax.errorbar(*points, fmt="o-", ms=4, color=colour[method], label=display_name(method))
        ax.set(title=language_names(pair), xlabel="Training labels flipped (%)", ylabel="Test error (%)")
        ax.label_outer()
        ax.grid()
    return _finish(figure, f"{title}: error against label noise, with 2-mers")


def label_errors(title: str, table: pd.DataFrame) -> Figure:
    figure = Figure(figsize=(7, 4.2))
    ax = figure.subplots()
    _grouped_bars(ax, _wide(table, "features", "method", "error_pct"), form="%.1f")
    ax.axvline(table["majority_error_pct"].iloc[0], color=GREY, ls="--", label="Always the largest class")
    ax.set_xlabel("Cross-validated error (%), averaged over the languages")
    return _finish(figure, f"{title}: predicting an article's label")


def clusters(title: str, table: pd.DataFrame) -> Figure:
    targets = table.groupby("target", sort=False)
    figure = Figure(figsize=(2.5 + 3.8 * len(targets), 4.2))
    axes = figure.subplots(1, len(targets), sharex=True, sharey=True, squeeze=False)[0]
    for ax, (target, part) in zip(axes, targets, strict=True):
        _grouped_bars(ax, _wide(part, "features", "method", "adjusted_rand_index"))
        ax.set(title=f"By {target}", xlabel="Adjusted Rand index (0 is chance, 1 is exact)")
    axes[0].set_xlim(min(0, 2 * table["adjusted_rand_index"].min()), 1.12)
    return _finish(figure, f"{title}: k-means against spectral clustering")


def cca_regularisation(title: str, curve: pd.DataFrame) -> Figure:
    figure = Figure(figsize=(7, 4.2))
    ax = figure.subplots()
    ax.plot(curve["reg"], curve["paired"], "o-", ms=4, color=BLUE, label="Translations")
    ax.plot(curve["reg"], curve["re_paired"], "s-", ms=4, color=GREY, label="Randomly re-paired")
    ax.plot(curve["reg"], curve["difference"], "^-", ms=4, color=VERMILION, label="Root-mean-square difference")
    ax.axvline(curve.loc[curve["chosen"], "reg"].iloc[0], color="black", ls=":", label="Chosen")
    ax.set(xscale="log", xlabel="Regularisation", ylabel="Regularised correlation, mean over components")
    ax.xaxis.set_major_formatter("{x:g}")
    ax.grid()
    return _finish(figure, f"{title}: choosing CCA's regularisation on words")


def cca_held_out(title: str, correlations: pd.DataFrame, translations: pd.DataFrame) -> Figure:
    figure = Figure(figsize=(10.5, 4.4))
    curves, bars = figure.subplots(1, 2)
    for kernel, colour in colours(correlations["features"]).items():
        part = correlations[correlations["features"] == kernel]
        for column, name, line in (("held_out", "held out", "-"), ("training", "training", ":")):
            curves.plot(part["component"], part[column], line, color=colour, label=f"{display_name(kernel)}, {name}")
    curves.set(xlabel="Component", ylabel="Correlation, mean over pairs of languages", title="Canonical correlations")
    curves.grid()
    _grouped_bars(bars, _wide(translations, "language", "features", "first_pct"), form="%.1f")
    bars.axvline(translations["chance_pct"].mean(), color="black", ls="--", lw=0.8)
    bars.set(xlabel="Translation ranked first (%), with chance dashed", ylabel="Language of the query", xlim=(0, 112))
    bars.set_title(f"Finding a translation among {translations['n_test'].max()} held-out articles")
    return _finish(figure, f"{title}: CCA on articles that it has not seen")
