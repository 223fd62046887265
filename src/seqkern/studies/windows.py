"""Items as windows on recordings: tables with the columns `recording`, `start` and `end`."""

import numpy as np
lazy import pandas as pd


def time_blocks(table: pd.DataFrame, count: int, by_class: bool = False) -> np.ndarray:
    """Lay the recordings end to end, and number `count` equal runs of their windows, or of each class's windows."""
    order = np.argsort(_times(table).sum(axis=0), kind="stable")
    classes = table["label"].to_numpy(str)[order] if by_class else np.zeros(len(table))
    blocks = np.empty(len(table), int)
    for rows in (order[classes == name] for name in np.unique(classes)):
        blocks[rows] = np.arange(len(rows)) * count // len(rows)
    return blocks


def overlapping(table: pd.DataFrame, rows: np.ndarray, others: np.ndarray) -> np.ndarray:
    """Return whether each of `rows` shares any time with one of `others`."""
    starts, ends = _times(table)
    others = others[np.argsort(starts[others])]
    reach = np.r_[-np.inf, np.maximum.accumulate(ends[others])]
    return reach[np.searchsorted(starts[others], ends[rows])] > starts[rows]


def _times(table: pd.DataFrame) -> np.ndarray:
    """Return the starts and the ends on one clock, on which no two recordings meet."""
    times = table[["start", "end"]].to_numpy(float).T
    return times + (times.max() + 1) * np.unique(table["recording"].to_numpy(str), return_inverse=True)[1]
