"""ROC curves of a study with two classes."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from seqkern.plots.style import GREY, colours, display_name
from seqkern.studies.classify.auc import roc_curve
from seqkern.studies.classify.tables import RUN

DASHES = ("-", "--", "-.", ":")


def roc(title: str, predictions: pd.DataFrame, aucs: pd.DataFrame, published: pd.DataFrame) -> Figure:
    """The whole curves, and beside them the low false positive rates at which good classifiers differ."""
    runs, sets = aucs.drop_duplicates(RUN).set_index(RUN), list(aucs["features"].unique())
    theirs = published.reindex(columns=["method", "auc", "corpus", "source"]).dropna()
    figure = Figure(figsize=(8.4, 4.4 + 0.2 * (len(runs) + len(theirs))))
    axes, colour = figure.subplots(1, 2), colours(aucs["method"])
    handles: list[Line2D] = []
    for (method, features), part in predictions.groupby(RUN, sort=False):
        row, curve = runs.loc[method, features], roc_curve(part)
        name = display_name(method) + f", {display_name(features)}" * (len(sets) > 1)
        label = f"{name}: AUC {row['auc']:.4f} (95% interval {row['ci_low']:.4f} to {row['ci_high']:.4f})"
        look = {"color": colour[method], "ls": DASHES[sets.index(features) % len(DASHES)], "label": label}
        handles += axes[0].plot(*curve, **look)
        axes[1].plot(*curve, **look)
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
    figure.suptitle(
        f"{title}: {first['n_positive']:,} test items of class {first['label']} against {first['n_negative']:,} others"
    )
    return figure
