"""The k-mers that weigh most."""

import math

import matplotlib as mpl
import pandas as pd
from matplotlib.figure import Figure

from seqkern.plots.style import colours, display_name, natural, shortened

MOST_CLASSES, MOST_LETTERS = 12, 30


def kmers(title: str, table: pd.DataFrame) -> Figure:
    """A panel of bars for each class."""
    if table.empty:
        figure = Figure(figsize=(6.4, 1))
        figure.suptitle(f"{title}: no training item is long enough to hold a k-mer")
        return figure
    classes = sorted(table.groupby("label"), key=lambda pair: natural(str(pair[0])))
    colour = colours(table["label"])
    shown, columns = classes[:MOST_CLASSES], min(4, len(classes))
    rows, letters = math.ceil(len(shown) / columns), max(len(_visible(word)) for word in table["word"])
    size = max(7, columns * (2.5 + 0.08 * letters)), 0.6 + rows * (0.9 + 0.19 * table["rank"].max())
    figure = Figure(figsize=size)
    for index, (label, part) in enumerate(shown, 1):
        ax = figure.add_subplot(rows, columns, index, sharex=figure.axes[0] if index > 1 else None)
        ax.barh(part["rank"], part["weight"], 0.7, color=colour[label])
        fonts = ["DejaVu Sans Mono", *mpl.rcParams["font.family"]]
        ax.set_yticks(part["rank"], map(_visible, part["word"]), family=fonts)
        ax.set(ylim=(len(part) + 0.6, 0.4), title=f"Class {shortened(label)}", xlabel="Weight")
        ax.grid(axis="x")
    run = ", ".join(display_name(table[name].iloc[0]) for name in ("method", "features"))
    some = f", the first {len(shown)} of {len(classes)} classes" * (len(shown) < len(classes))
    figure.suptitle(f"{title}: what weighs most\n{run}{some}")
    return figure


def _visible(word: str) -> str:
    """Show spaces, which are part of a k-mer, and cut what is too long for an axis."""
    text = word.replace(" ", "\N{OPEN BOX}")
    return text if len(text) <= MOST_LETTERS else text[: MOST_LETTERS - 1] + "\N{HORIZONTAL ELLIPSIS}"
