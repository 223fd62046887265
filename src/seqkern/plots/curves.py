"""The ROC, precision-recall and calibration curves of a classification study."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from scipy.special import betaincinv

from seqkern.data.results import RUN
from seqkern.plots.style import BLUE, GREY, PALETTE, colours, display_name, shortened

DASHES = ("-", "--", "-.", ":")
MOST_NAMED = 7  # classes
UNIT = (-0.02, 1.02)


def roc(title: str, aucs: pd.DataFrame, curves: pd.DataFrame, published: pd.DataFrame) -> Figure:
    """The whole curves, and beside them the low false positive rates at which good classifiers differ."""
    runs = aucs.drop_duplicates(RUN).set_index(RUN)
    theirs = published.reindex(columns=["method", "auc", "corpus", "source"]).dropna()
    figure = Figure(figsize=(8.4, 4.4 + 0.2 * (len(runs) + len(theirs))))
    axes, looks = figure.subplots(1, 2), _looks(aucs)
    handles: list[Line2D] = []
    for run, part in curves.query("curve == 'roc'").groupby(RUN, sort=False):
        row = runs.loc[run]
        label = (
            f"{looks[run]['label']}: AUC {row['auc']:.4f} (95% interval {row['ci_low']:.4f} to {row['ci_high']:.4f})"
        )
        handles += axes[0].plot(part["x"], part["y"], **looks[run] | {"label": label})
        axes[1].plot(part["x"], part["y"], **looks[run])
    for method, auc, corpus, source in theirs.to_numpy():
        where = f" on another corpus, {corpus}" * (corpus != title)
        label = f"{display_name(method)}: AUC {auc:.4f} as published by {source}{where}"
        handles.append(Line2D([], [], ls="", label=label))
    first = runs.iloc[0]
    least = min(0.1, 1 / first["n_negative"])
    axes[1].set(xscale="log", xlim=(0.8 * least, 1.05), xlabel="False positive rate, logarithmic")
    axes[1].xaxis.set_major_formatter("{x:g}")
    axes[1].xaxis.set_minor_formatter("")
    axes[0].set(xlim=(-0.02, 1.02), xlabel="False positive rate")
    chance = np.r_[0, np.geomspace(least / 2, 1)]
    for ax in axes:
        ax.plot(chance, chance, color=GREY, lw=0.8, ls=":")
        ax.set(ylim=(-0.02, 1.02), ylabel="True positive rate")
        ax.grid()
    figure.legend(handles=handles, loc="outside lower center")
    sizes = f"{first['n_positive']:,} test items of class {shortened(first['label'])} against {first['n_negative']:,}"
    figure.suptitle(f"{title}: {sizes} others")
    return figure


def precision_recall(title: str, curves: pd.DataFrame, metrics: pd.DataFrame, classes: pd.DataFrame) -> Figure:
    """With two classes, each run's curve for the positive one. With more, each class's, and the hardest are named."""
    parts = dict(iter(curves.query("curve == 'precision-recall'").groupby([*RUN, "label"], sort=False)))
    figure = Figure(figsize=(8.4, 4.4))
    ax, points, handles = figure.subplots(), classes.set_index([*RUN, "label"]), []
    looks: dict[Any, dict[str, Any]]
    if classes["positive"].any():
        areas, runs = metrics.query("metric == 'auprc'").set_index(RUN), _looks(metrics)
        looks = {
            key: runs[key[:2]] | {"label": f"{runs[key[:2]]['label']}: {areas['value'][key[:2]]:.3f}"} for key in parts
        }
        about, legend = f"finding {shortened(classes.query('positive')['label'].iloc[0])}", "Area under the curve"
        handles.append(ax.axhline(areas["baseline"].iloc[0], color=GREY, lw=0.8, ls=":", label="Chance"))
    else:
        hardest = points["f1"][list(parts)].nsmallest(MOST_NAMED).index
        looks = {
            key: {"color": colour, "label": shortened(key[2])} for key, colour in zip(hardest, PALETTE, strict=False)
        }
        about, legend = display_name(hardest[0][0]), "The hardest classes" if len(parts) > MOST_NAMED else "Class"
    for key, part in parts.items():
        look = looks.get(key, {"color": "#C8C8C8", "lw": 0.6, "zorder": 1})
        ax.plot([0, *part["x"]], [part["y"].iloc[0], *part["y"]], drawstyle="steps-pre", **look)
        if key in looks:
            ax.plot(*points.loc[key, ["recall", "precision"]], "o", color=look["color"], mec="white", ms=7, zorder=3)
    ax.set(xlim=UNIT, ylim=UNIT, xlabel="Recall", ylabel="Precision")
    ax.grid()
    handles = [*(Line2D([], [], **look) for look in looks.values()), *handles]
    ax.legend(handles=handles, title=legend, loc="upper left", bbox_to_anchor=(1, 1), alignment="left")
    figure.suptitle(f"{title}: {about}")
    return figure


def calibration(title: str, curves: pd.DataFrame) -> Figure:
    bins = curves.query("curve == 'calibration'")
    stated, seen, sizes = (bins[name].to_numpy(float) for name in ("x", "y", "n"))
    low, high = betaincinv(seen * sizes + 0.5, (1 - seen) * sizes + 0.5, [[0.025], [0.975]])  # Jeffreys's interval
    figure = Figure(figsize=(5.6, 4.8))
    ax, label = figure.subplots(), shortened(bins["label"].iloc[0])
    ax.plot([0, 1], [0, 1], color=GREY, lw=0.8, ls=":")
    ax.errorbar(stated, seen, np.clip([seen - low, high - seen], 0, None), fmt="o", color=BLUE, lw=0.8)
    for x, y, size in zip(stated, seen, sizes, strict=True):
        ax.annotate(f"{size:,.0f}", (x, y), (5, -9), textcoords="offset points", size=7, color=GREY)
    ax.set(xlim=(-0.02, 1.1), ylim=(-0.05, 1.02), xlabel=f"Stated probability of {label or 'the likeliest class'}")
    ax.set_ylabel("Share of the items that are of that class")
    ax.grid()
    error = np.abs(stated - seen) @ sizes / sizes.sum()
    figure.suptitle(f"{title}\n{display_name(bins['method'].iloc[0])}: expected calibration error {error:.3f}")
    return figure


def _looks(table: pd.DataFrame) -> dict[Any, dict[str, Any]]:
    """Give each run its colour, dashes and name."""
    colour, sets = colours(table["method"]), list(table["features"].unique())
    return {
        (method, features): {
            "color": colour[method],
            "ls": DASHES[sets.index(features) % len(DASHES)],
            "label": display_name(method) + f", {display_name(features)}" * (len(sets) > 1),
        }
        for method, features in table[RUN].to_numpy()
    }
