"""The tables and chart of docs/speed.md, from timings: python -m benchmarks.chart TSV PNG"""

import sys

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from seqkern.plots.style import BLUE, VERMILION, save, styled


def races(path: str) -> pd.DataFrame:
    """Return a row for each race, with our time and that of the fastest rival."""
    rows = []
    for (name, title), entries in pd.read_csv(path, sep="\t").groupby(["row", "race"], sort=False):
        for _, race in entries.groupby("ratio", sort=False):
            ours, rival = race.iloc[0], race.iloc[1:].nsmallest(1, "ns_a_unit").iloc[0]
            rows.append(
                [name, title, ours["entry"], _time(ours), rival["entry"], _time(rival), *ours[["ratio", "target"]]]
            )
    return pd.DataFrame(rows, columns=["row", "race", "ours", "our time", "rival", "its time", "ratio", "target"])


def _time(entry: pd.Series) -> str:
    power = int(np.clip(np.log10(entry["ns_a_unit"]) // 3, 0, 3))
    value = float(f"{entry['ns_a_unit'] / 1000**power:.3g}")
    return f"{value:g} {['ns', 'µs', 'ms', 's'][power]} a {entry['unit']}"


def chart(table: pd.DataFrame) -> Figure:
    shown = table[table["target"] >= 2]
    figure = Figure(figsize=(9.5, 1.3 + 0.27 * len(shown)))
    ax, places = figure.subplots(), np.arange(len(shown))
    shades = np.where(shown["ratio"] >= shown["target"], BLUE, VERMILION)
    ax.barh(places, shown["ratio"] - 1, 0.7, left=1, color=shades)
    ax.scatter(shown["target"], places, 90, "black", marker="|", label="Target")
    for place, ratio, target in zip(places, shown["ratio"], shown["target"], strict=True):
        ax.annotate(f"{ratio:.3g}x", (max(ratio, target), place), (5, 0), textcoords="offset points", va="center")
    ax.set_yticks(places, shown["row"] + ": " + shown["race"].str.replace(r" \(.*", "", regex=True))
    ax.set(xscale="log", xlabel="Times as fast as the fastest peer, on one thread", ylim=(len(shown) - 0.4, -0.6))
    ax.set_xlim(0.7, 2 * shown["ratio"].max())
    ax.xaxis.set_major_formatter("{x:g}")
    ax.grid(axis="x")
    figure.legend(loc="outside lower center")
    return figure


def peer_row(race: dict) -> list[str]:
    target = "" if np.isnan(race["target"]) else f"{race['target']:g}x" + _missed(race)
    return [race["race"], race["our time"], race["rival"], f"{race['ratio']:.3g}x", target]


def own_row(race: dict) -> list[str]:
    """Where the rival is our own usual case, give the cost beside it."""
    limit = "" if np.isnan(race["target"]) else f"{1 / race['target']:.3g}" + _missed(race)
    return [f"{race['race']}: {race['ours']}", race["our time"], race["rival"], f"{1 / race['ratio']:.3g}", limit]


def _missed(race: dict) -> str:
    return ", **missed**" * (race["ratio"] < race["target"])


if __name__ == "__main__":
    table = races(sys.argv[1])
    with styled():
        save(chart(table), [sys.argv[2]])
    peered = table["ours"].str.startswith("seqkern")
    for part, cells in ((table[peered], peer_row), (table[~peered], own_row)):
        print(*(f"| `{race['row']}` | {' | '.join(cells(race))} |" for race in part.to_dict("records")), "", sep="\n")
