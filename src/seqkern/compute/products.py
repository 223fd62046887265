"""Inner products of sparse feature vectors.

Rare columns go through an inverted index. Frequent ones are laid out densely for a block of items at a time, so
that one vector instruction serves many pairs, in the narrowest type that holds every sum exactly. Whole numbers
thus give exact results up to 2^53, whatever else is in the batch.
"""

from dataclasses import dataclass

import numpy as np

from seqkern.compute.letters import Job, loop
from seqkern.compute.packed import BYTES, filled, fused, row, set_row
from seqkern.compute.threads import spread, stopped
from seqkern.compute.vector import aligned

PANEL = 1024  # columns that are laid out together, within the second cache
POSTING_SECONDS = 1.2e-9  # one product through the index
VECTOR_SECONDS = 3e-9  # one vector of products
LAYOUT_SECONDS = 12e-9  # clearing one column of a block
ENTRY_SECONDS = 5e-9  # putting one value into the index, or finding its list
LEAST_SAVING_SECONDS = 2e-4  # the dense route must repay its own set-up


@dataclass(frozen=True)
class Features:
    """A sparse matrix with a row for each item. Row i is `ends[i]:ends[i + 1]` of `columns` and `values`."""

    ends: np.ndarray  # int64
    columns: np.ndarray  # uint32, in any order within a row
    values: np.ndarray  # float64, not negative
    width: int
    whole: bool  # every value is a whole number

    def squared_norms(self) -> np.ndarray:
        norms = np.zeros(len(self.ends) - 1)
        _add_squares(self.ends, self.values, norms)
        return norms


def add_products(job: Job, features: Features, out: np.ndarray, scale: float = 1.0) -> None:
    """Add `scale` times the inner products that the job asks for to `out`."""
    norms = features.squared_norms()
    if job.diagonal:
        out[:, 0] += scale * norms
        return
    ends, first = features.ends, job.first_column
    in_columns = _frequencies(features, first, len(norms))
    in_rows = in_columns if job.square else _frequencies(features, 0, job.rows)
    bound = np.sqrt(norms[: job.rows].max() * norms[first:].max()) if features.whole else np.inf  # Cauchy-Schwarz
    kind = np.dtype(np.uint16 if bound < 2**16 - 1 else np.float32 if bound < 2**24 - 1 else np.float64)
    blocks, share = -(-job.columns * kind.itemsize // BYTES), 0.5 if job.square else 1.0

    indexed = in_rows * (share * POSTING_SECONDS * in_columns)
    saving = indexed - blocks * (share * VECTOR_SECONDS * in_rows + LAYOUT_SECONDS)
    frequent = saving > 0
    if saving[frequent].sum() > LEAST_SAVING_SECONDS:
        _add_frequent(job, features, frequent, kind, out, scale)
        indexed[frequent] = 0

    bounds = np.zeros(features.width + 2, np.int64)
    np.cumsum(in_columns * (indexed > 0), out=bounds[2:])
    index = bounds, np.empty(bounds[-1], np.uint32), np.empty(bounds[-1])
    matrix = ends, features.columns, features.values
    _invert(matrix, first, indexed > 0, index)
    sizes = ends[1 : job.rows + 1] - ends[: job.rows]
    spread(
        lambda start, end, stop: _add_indexed(matrix, index, job.square, scale, out, start, end, stop),
        sizes * (ENTRY_SECONDS + indexed.sum() / max(1, ends[job.rows])),
    )


def _frequencies(features: Features, start: int, end: int) -> np.ndarray:
    """Return how many of these items have each column."""
    counts = np.zeros(features.width, np.int64)
    _tally(features.columns[features.ends[start] : features.ends[end]], counts)
    return counts


def _add_frequent(
    job: Job, features: Features, frequent: np.ndarray, kind: np.dtype, out: np.ndarray, scale: float
) -> None:
    places = np.where(frequent, np.cumsum(frequent) - 1, -1).astype(np.int32)
    panels, lanes = int(places.max()) // PANEL + 1, BYTES // kind.itemsize
    height = min(PANEL, int(places.max()) + 1)
    source = features.ends, features.columns, features.values
    ends = np.zeros((panels, len(features.ends)), np.int64)
    _count_by_panel(source, places, ends)
    starts = np.cumsum(ends).reshape(ends.shape) - ends
    matrix = starts, np.empty(ends.sum(), np.uint16), np.empty(ends.sum(), kind)
    _sort_by_panel(source, places, matrix)

    def task(start: int, end: int, stop: np.ndarray) -> None:
        panel = aligned(height + 1, BYTES // 8).view(kind)
        _add_blocks(matrix, job.first_column, job.square, scale, panel, out, start, end, stop)

    sizes, first_rows = starts.sum(axis=0), np.arange(0, job.columns, lanes) * job.square
    spread(task, VECTOR_SECONDS * (sizes[job.rows] - sizes[first_rows]) + LAYOUT_SECONDS * height * panels)


@loop
def _add_squares(ends: np.ndarray, values: np.ndarray, norms: np.ndarray) -> None:
    for item in range(len(norms)):
        total = 0.0
        for at in range(ends[item], ends[item + 1]):
            total += values[np.uint64(at)] * values[np.uint64(at)]
        norms[item] = total


@loop
def _tally(columns: np.ndarray, counts: np.ndarray) -> None:
    for at in range(len(columns)):
        counts[columns[at]] += 1


@loop
def _invert(matrix: tuple, first: int, wanted: np.ndarray, index: tuple) -> None:
    """List the items from `first` on that have each wanted column. Column c ends up at `bounds[c]:bounds[c + 1]`."""
    (ends, columns, values), (bounds, items, weights) = matrix, index
    for item in range(first, len(ends) - 1):
        for at in range(ends[item], ends[item + 1]):
            if wanted[columns[at]]:
                place = bounds[columns[at] + 1]
                items[place], weights[place] = item - first, values[at]
                bounds[columns[at] + 1] = place + 1


@loop
def _add_indexed(
    matrix: tuple, index: tuple, square: bool, scale: float, out: np.ndarray, start: int, end: int, stop: np.ndarray
) -> None:
    (ends, columns, values), (bounds, items, weights) = matrix, index
    for item in range(start, end):
        last = item if square else out.shape[1]
        for at in range(ends[item], ends[item + 1]):
            value, place, finish = scale * values[at], bounds[columns[at]], bounds[columns[at] + 1]
            while place < finish and items[np.uint64(place)] <= last:
                out[item, items[np.uint64(place)]] += value * weights[np.uint64(place)]
                place += 1
        if stopped(stop):
            return


@loop
def _count_by_panel(matrix: tuple, places: np.ndarray, counts: np.ndarray) -> None:
    ends, columns, _ = matrix
    for item in range(len(ends) - 1):
        for at in range(ends[item], ends[item + 1]):
            place = places[columns[np.uint64(at)]]
            counts[np.uint32(place * (place > 0)) // PANEL, item + 1] += place >= 0


@loop
def _sort_by_panel(matrix: tuple, places: np.ndarray, panels: tuple) -> None:
    """Copy the columns that have a place. Item i's part of panel p ends up at `bounds[p, i]:bounds[p, i + 1]`."""
    (ends, columns, values), (bounds, new_columns, new_values) = matrix, panels
    for item in range(len(ends) - 1):
        for at in range(ends[item], ends[item + 1]):
            place = places[columns[np.uint64(at)]]
            if place >= 0:
                to = bounds[place // PANEL, item + 1]
                new_columns[np.uint64(to)], new_values[np.uint64(to)] = place % PANEL, values[np.uint64(at)]
                bounds[place // PANEL, item + 1] = to + 1


@loop
def _add_blocks(
    matrix: tuple,
    first: int,
    square: bool,
    scale: float,
    panel: np.ndarray,
    out: np.ndarray,
    start: int,
    end: int,
    stop: np.ndarray,
) -> None:
    """`panel[c]` holds column c of a block of items. Its last row receives the sums."""
    bounds, columns, values = matrix
    lanes, zero, sums = panel.shape[1], filled(row(panel, 0, None), 0), len(panel) - 1
    for block in range(start, end):
        left = block * lanes
        size = lanes if left + lanes < out.shape[1] else out.shape[1] - left
        for part in range(len(bounds)):
            for column in range(sums):
                set_row(panel, column, zero)
            for lane in range(size):
                for at in range(bounds[part, first + left + lane], bounds[part, first + left + lane + 1]):
                    panel[columns[np.uint64(at)], lane] = values[np.uint64(at)]
            for item in range(left if square else 0, len(out)):
                if bounds[part, item] == bounds[part, item + 1]:
                    continue
                total = zero
                for at in range(bounds[part, item], bounds[part, item + 1]):
                    total = fused(filled(zero, values[np.uint64(at)]), row(panel, columns[np.uint64(at)], None), total)
                set_row(panel, sums, total)
                for lane in range(size):
                    out[item, np.uint64(left + lane)] += scale * panel[sums, lane]
            if stopped(stop):
                return
