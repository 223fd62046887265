"""Finding the series that were cut, with overlaps, from one recording."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd
from numpy.lib.stride_tricks import sliding_window_view

from seqkern.data.store import ItemStore

RUN = 8  # An overlap holds this many changes, with their values and durations, so that it is hardly chance.
MOST_ALIKE = 16  # series with the same start that are tried, which keeps the time linear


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
    heads = defaultdict(list)
    for row, x in enumerate(store):
        for frame, run in islice(_runs(x), 1):
            heads[run].append((row, frame))
    for row, x in enumerate(store):
        starts = ((other, frame - own) for frame, run in _runs(x) for other, own in heads.get(run, [])[:MOST_ALIKE])
        for other, shift in starts:
            if other == row or shift <= 0:
                continue
            (y,) = store.take([other])
            if np.array_equal(x[shift : shift + len(y)], y[: len(x) - shift]):
                yield row, other, shift
                if shift + len(y) >= len(x):
                    break  # Any later start lies within that series too, and is found from there.


def _runs(series: Any) -> Iterator[tuple[int, int]]:
    """Yield each frame at which the series changes, with a hash of the run of changes that starts there."""
    frames = np.flatnonzero((series[1:] != series[:-1]).any(axis=1)) + 1
    if len(frames) > RUN:
        changes = np.c_[series[frames[:-1]], np.diff(frames)]
        values, weights = pd.util.hash_array(changes.ravel()), pd.util.hash_array(np.arange(RUN * changes.shape[1]) + 1)
        runs = sliding_window_view(values, len(weights))[:: changes.shape[1]] @ weights
        yield from zip(frames.tolist(), runs.tolist(), strict=False)
