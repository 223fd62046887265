"""Comparing every window of one string with every window of many others, one piece of a string a lane.

Moving two windows on by a letter adds one comparison to their count of agreeing letters and takes one away, so a
pair of windows costs the same for any length and alphabet, and its count fits a byte.
"""

import numpy as np

from seqkern.compute.letters import Job, Runs, loop
from seqkern.compute.packed import filled, if_equal, row, set_row, widened
from seqkern.compute.threads import spread, stopped
from seqkern.compute.vector import aligned

LANES = 64
PIECE = 112  # the most windows in a piece: its tables fit the first cache, and a byte can count along a row
LONGEST = 64  # the longest window
PADDING, NOTHING, FIRST_LETTER = range(3)  # what stands outside the lanes' pieces, and outside the single piece
NO_WINDOW = 255


def cell_seconds(farthest: int, alphabet: int) -> float:
    """Estimate the time of one pair of windows."""
    return 5e-12 * (farthest + (8 if alphabet + FIRST_LETTER <= 256 else 16))


def add_comparisons(job: Job, runs: Runs, length: int, weights: np.ndarray, out: np.ndarray) -> None:
    """Add `weights[d]` to `out` for each pair of windows at a distance d that has a weight."""
    starts, sizes, owners = _pieces(runs, length)
    bounds = np.searchsorted(owners, np.arange(runs.items + 1))
    first = int(bounds[job.first_column])
    if first == len(starts):
        return
    blocks, height = -(-(len(starts) - first) // LANES), length + int(sizes[first:].max())
    letters = (runs.letters + FIRST_LETTER).astype(np.min_scalar_type(runs.alphabet + FIRST_LETTER - 1))
    packs = _zeros(blocks * height, letters.dtype)
    _pack(letters, starts[first:], sizes[first:], length, height, packs)

    begin, end = bounds[: job.rows], bounds[1 : job.rows + 1]
    lowest = begin // LANES if job.diagonal else np.zeros_like(begin)
    highest = -(-end // LANES) if job.diagonal or job.square else np.full_like(begin, blocks)
    pieces = letters, starts, sizes, bounds
    lanes = packs, height, sizes[first:], owners[first:] - job.first_column, lowest, highest

    def task(start: int, end: int, stop: np.ndarray) -> None:
        tables = _zeros(height + PIECE + length, np.uint8), _zeros(height, np.uint8), _zeros(len(weights), np.uint32)
        _compare(pieces, lanes, tables, length, weights, job.diagonal, out, start, end, stop)

    cells = np.bincount(owners, sizes, runs.items)[: job.rows] * (highest - lowest) * LANES * (height - length)
    spread(task, cells * cell_seconds(len(weights) - 1, runs.alphabet))


def _zeros(rows: int, kind: np.typing.DTypeLike) -> np.ndarray:
    array = aligned(rows, LANES * np.dtype(kind).itemsize // 8).view(kind)
    array[:] = 0
    return array


def _pieces(runs: Runs, length: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Cut each run's windows into even parts. Return the parts' starts, numbers of letters and owners."""
    windows = runs.lengths - length + 1
    parts = -(-windows // PIECE)
    run = np.repeat(np.arange(len(parts)), parts)
    part = np.arange(len(run)) - (np.cumsum(parts) - parts)[run]
    begin, end = part * windows[run] // parts[run], (part + 1) * windows[run] // parts[run]
    return runs.starts[run] + begin, end - begin + length - 1, runs.owners[run]


@loop
def _pack(
    letters: np.ndarray, starts: np.ndarray, sizes: np.ndarray, lead: int, height: int, packs: np.ndarray
) -> None:
    for piece in range(len(starts)):
        for i in range(sizes[piece]):
            packs[piece // LANES * height + lead + i, piece % LANES] = letters[starts[piece] + i]


@loop
def _compare(
    pieces: tuple,
    lanes: tuple,
    tables: tuple,
    length: int,
    weights: np.ndarray,
    diagonal: bool,
    out: np.ndarray,
    start: int,
    end: int,
    stop: np.ndarray,
) -> None:
    letters, starts, sizes, bounds = pieces
    packs, height, lane_sizes, lane_owners, lowest, highest = lanes
    totals = tables[2]
    for item in range(start, end):
        for block in range(lowest[item], highest[item]):
            first, longest = block * LANES, 0
            used = LANES if first + LANES < len(lane_sizes) else len(lane_sizes) - first
            for lane in range(first, first + used):
                longest = lane_sizes[lane] if lane_sizes[lane] > longest else longest
            for piece in range(bounds[item], bounds[item + 1]):
                _tally(letters, starts[piece], sizes[piece], packs, block * height, longest, length, tables)
                for lane in range(used):
                    total, owner = 0.0, lane_owners[first + lane]
                    for distance in range(len(weights)):
                        total += weights[distance] * totals[distance, lane]
                    if not diagonal or owner == item:
                        out[item, 0 if diagonal else owner] += total
                if stopped(stop):
                    return


@loop
def _tally(
    letters: np.ndarray, start: int, size: int, packs: np.ndarray, top: int, longest: int, length: int, tables: tuple
) -> None:
    """Set `totals[d]` to each lane's number of windows at distance d from a window of the piece at `start`.

    After step i, `agreeing[size - i + j]` belongs to the windows that end at letter i of the piece and letter j
    of the lanes. The padding in front of the lanes agrees with nothing, so the first windows need no special case.
    """
    agreeing, current, totals = tables
    letter, byte, word = row(packs, 0, LANES), row(current, 0, LANES), row(totals, 0, LANES)
    zero, one, padding, absent = filled(byte, 0), filled(byte, 1), filled(letter, PADDING), filled(byte, NO_WINDOW)
    for j in range(size + longest):
        set_row(agreeing, j, zero)
    for distance in range(len(totals)):
        set_row(totals, distance, filled(word, 0))
    for i in range(size):
        entering = filled(letter, letters[start + i])
        leaving = filled(letter, letters[start + i - length] if i >= length else NOTHING)
        for j in range(longest):
            last = row(packs, top + length + j, LANES)
            count = row(agreeing, size - i + j, LANES) + if_equal(last, entering, one, zero)
            count = count - if_equal(row(packs, top + j, LANES), leaving, one, zero)
            set_row(agreeing, size - i + j, count)
            set_row(current, j, if_equal(last, padding, absent, count))
        for distance in range(len(totals) if i >= length - 1 else 0):
            wanted, found = filled(byte, length - distance), zero
            for j in range(length - 1, longest):
                found = found + if_equal(row(current, j, LANES), wanted, one, zero)
            set_row(totals, distance, row(totals, distance, LANES) + widened(found, word))
