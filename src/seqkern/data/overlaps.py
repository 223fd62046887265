"""Finding the series that were cut, with overlaps, from one recording."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from numpy.lib.stride_tricks import sliding_window_view

from seqkern.data.store import ItemStore

RUN, VARIED = 10, 8  # An overlap starts with this many frames, of which this many differ, so that it can't be chance.


def with_recordings(table: pd.DataFrame, store: ItemStore) -> pd.DataFrame:
    """If any series overlap, add `recording`, the id of the first in a chain, and `start` and `end` in frames."""
    links: list[list[tuple[int, int]]] = [[] for _ in range(len(store))]
    for earlier, later, shift in _overlaps(store):
        links[earlier].append((later, shift))
        links[later].append((earlier, -shift))
    if not any(links):
        return table
    firsts, starts = np.full(len(store), -1), np.zeros(len(store), int)
    for first in (row for row in range(len(store)) if firsts[row] < 0):
        firsts[first], chain = first, [first]
        for row in chain:
            for other, shift in links[row]:
                if firsts[other] < 0:
                    firsts[other], starts[other] = first, starts[row] + shift
                    chain.append(other)
        starts[chain] -= starts[chain].min()
    return table.assign(recording=table["id"].to_numpy()[firsts], start=starts, end=starts + store.sizes).astype(str)


def _overlaps(store: ItemStore) -> Iterator[tuple[int, int, int]]:
    """Yield a series, one that starts within it, and the frame at which it does."""
    heads = ((row, x[:RUN]) for row, x in enumerate(store) if len(x) >= RUN)
    rows = {_runs(head)[0]: row for row, head in heads if len(np.unique(head, axis=0)) >= VARIED}
    for row, x in enumerate(store):
        for shift, other in enumerate(map(rows.get, _runs(x)[1:] if len(x) > RUN else ()), start=1):
            if other in (None, row):
                continue
            (y,) = store.take([other])
            if np.array_equal(x[shift : shift + len(y)], y[: len(x) - shift]):
                yield row, other, shift
                if shift + len(y) >= len(x):
                    break  # Any later start lies within that series too, and is found from there.


def _runs(series: Any) -> list[int]:
    """Return a hash of each run of frames."""
    values = pd.util.hash_array(series.ravel())
    weights = pd.util.hash_array(np.arange(1, RUN * series.shape[1] + 1))
    return (sliding_window_view(values, len(weights))[:: series.shape[1]] @ weights).tolist()
