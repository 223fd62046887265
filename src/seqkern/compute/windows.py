"""Comparing every window of one string with every window of many others, one piece of a string a lane.

Moving two windows on by a letter adds one comparison to their distance and takes one away, so a pair of windows costs
the same for any length and alphabet, and its distance fits a byte. The weight of that distance is looked up, one
byte of it at a time.
"""

from typing import Any

import numpy as np

from seqkern.compute.jit import inline
from seqkern.compute.letters import Job, Runs, loop
from seqkern.compute.packed import OPEN, SHUT, filled, if_equal, looked_up, paired, row, set_row, widened
from seqkern.compute.threads import spread, stopped
from seqkern.compute.vector import REGISTER, aligned

LANES = 64
PAIRS = LANES // 2
PIECE = (
    112  # the most windows in a piece: its tables fit the first cache, and 16 bits hold the sum of two rows of bytes
)
LONGEST = 64  # the longest window
PADDING, NOTHING, FIRST_LETTER = range(3)  # what stands outside the lanes' pieces, and outside the single piece
MASKS = REGISTER == 8  # AVX-512
ENTRIES = 16  # the distances that one table covers


def cell_seconds(farthest: int, alphabet: int) -> float:
    """Estimate the time of one pair of windows."""
    return (1e-12 if MASKS else 1.7e-12) * (farthest + (14 if alphabet + FIRST_LETTER <= 256 else 28))


def add_comparisons(job: Job, runs: Runs, length: int, weights: list[int], out: np.ndarray) -> None:
    """Add `weights[d]` to `out` for each pair of windows at a distance d that has a weight."""
    starts, sizes, owners = _pieces(runs, length)
    bounds = np.searchsorted(owners, np.arange(runs.items + 1))
    first = int(bounds[job.first_column])
    if first == len(starts):
        return
    blocks, height = -(-(len(starts) - first) // LANES), length + int(sizes[first:].max())
    letters = (runs.letters + FIRST_LETTER).astype(np.min_scalar_type(runs.alphabet + FIRST_LETTER - 1))
    packs = _zeros(blocks * height, letters.dtype)
    gates = _zeros(blocks * height, np.uint8)
    gates[:] = SHUT
    _pack(letters, starts[first:], sizes[first:], length, height, packs, gates)
    digits = _digits(weights)

    begin, end = bounds[: job.rows], bounds[1 : job.rows + 1]
    lowest = begin // LANES if job.diagonal else np.zeros_like(begin)
    highest = -(-end // LANES) if job.diagonal or job.square else np.full_like(begin, blocks)
    pieces = letters, starts, sizes, bounds
    lanes = packs, gates, height, sizes[first:], owners[first:] - job.first_column, lowest, highest

    def task(start: int, end: int, stop: np.ndarray) -> None:
        scratch = _zeros(height + PIECE + length, np.uint8), _zeros(height, np.uint8), _zeros(len(digits[0]), np.uint32)
        _compare(pieces, lanes, scratch, length, digits, job.diagonal, out, start, end, stop)

    cells = np.bincount(owners, sizes, runs.items)[: job.rows] * (highest - lowest) * LANES * (height - length)
    spread(task, cells * cell_seconds(len(weights) - 1, runs.alphabet))


def _zeros(rows: int, kind: np.typing.DTypeLike) -> np.ndarray:
    array = aligned(rows, LANES * np.dtype(kind).itemsize // 8).view(kind)
    array[:] = 0
    return array


def _digits(weights: list[int]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Split the weights into tables of bytes. Return the tables, their first distances and their place values.

    The first table starts at distance 0, and its place value is 1.
    """
    tables, nearest, units = [], [], []
    for start in range(0, len(weights), ENTRIES):
        part = (weights + [0] * ENTRIES)[start : start + ENTRIES]
        for shift in range(0, max(part).bit_length() or 1, 8):
            tables.append([weight >> shift & 255 for weight in part] * (LANES // ENTRIES))
            nearest.append(start)
            units.append(2.0**shift)
    return np.array(tables, np.uint8), np.array(nearest), np.array(units)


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
    letters: np.ndarray,
    starts: np.ndarray,
    sizes: np.ndarray,
    length: int,
    height: int,
    packs: np.ndarray,
    gates: np.ndarray,
) -> None:
    """Put each piece in its lane, behind `length` rows of padding, and open the gates where its windows end."""
    for piece in range(len(starts)):
        top, lane = piece // LANES * height + length, piece % LANES
        for i in range(sizes[piece]):
            packs[top + i, lane] = letters[starts[piece] + i]
        for i in range(length - 1, sizes[piece]):
            gates[top + i, lane] = OPEN


@loop
def _compare(
    pieces: tuple,
    lanes: tuple,
    scratch: tuple,
    length: int,
    digits: tuple,
    diagonal: bool,
    out: np.ndarray,
    start: int,
    end: int,
    stop: np.ndarray,
) -> None:
    letters, starts, sizes, bounds = pieces
    packs, gates, height, lane_sizes, lane_owners, lowest, highest = lanes
    units, totals = digits[2], scratch[2]
    for item in range(start, end):
        for block in range(lowest[item], highest[item]):
            first, top = block * LANES, block * height
            used = LANES if first + LANES < len(lane_sizes) else len(lane_sizes) - first
            longest = lane_sizes[first]
            for lane in range(first, first + used):
                longest = lane_sizes[lane] if lane_sizes[lane] > longest else longest
            for piece in range(bounds[item], bounds[item + 1]):
                single, many = (letters, starts[piece], sizes[piece]), (packs, gates, top, longest)
                _tally(single, many, length, digits, scratch)
                for lane in range(used):
                    total, owner, place = 0.0, lane_owners[first + lane], np.uint64(lane % 2 * PAIRS + lane // 2)
                    for digit in range(len(units)):
                        total += units[digit] * totals[digit, place]
                    if not diagonal or owner == item:
                        out[item, np.uint64(0 if diagonal else owner)] += total
                if stopped(stop):
                    return


@loop
def _tally(single: tuple, many: tuple, length: int, digits: tuple, scratch: tuple) -> None:
    """Set `totals[t]` to each lane's sum of table t over all pairs of windows, with the even lanes first.

    After step i, `distances[size - i + j]` belongs to the windows that end at letter i of the single piece and
    letter j of the lanes. The padding in front of both agrees with nothing, so the first windows need no special
    case. Two steps share each pass, and so its reads. `between` keeps the distances of the first.
    """
    (letters, start, size), (packs, gates, top, longest) = single, many
    (tables, nearest, units), (distances, between, totals) = digits, scratch
    letter, byte = row(packs, 0, LANES), row(tables, 0, LANES)
    zero, apart = filled(byte, 0), filled(byte, length)
    one = filled(byte, units[0] if MASKS else 1)  # LLVM adds under a mask only what it can't see to be 1
    for j in range(size + longest + 1):
        set_row(distances, j, apart)
    for digit in range(len(tables)):
        set_row(totals, digit, filled(row(totals, 0, LANES), 0))
    for i in range(-(size % 2), size, 2):
        entering, leaving = _two(letters, start, i, letter), _two(letters, start, i - length, letter)
        previous, sums, wanted = apart, (paired(zero), paired(zero)), _wanted(tables, 0, i - length + 1)
        lead = length - 1 if i + 2 >= length else longest  # no pair of whole windows ends before this letter
        for j in range(lead):
            previous = _move(packs, top + j, length, entering, leaving, one, previous, distances, size - i + j)[0]
        for j in range(lead, longest):
            first, second = _move(packs, top + j, length, entering, leaving, one, previous, distances, size - i + j)
            set_row(between, j, first)
            previous, sums = first, _plus(sums, wanted, first, second, row(gates, top + length + j, LANES))
        _carry(sums, totals, 0)
        for digit in range(1, len(tables)):
            sums, wanted = (paired(zero), paired(zero)), _wanted(tables, digit, i - length + 1)
            base = filled(byte, nearest[digit])
            for j in range(lead, longest):
                first, second = row(between, j, LANES) - base, row(distances, size - i - 1 + j, LANES) - base
                sums = _plus(sums, wanted, first, second, row(gates, top + length + j, LANES))
            _carry(sums, totals, digit)


@inline
def _move(
    packs: np.ndarray,
    at: int,
    length: int,
    entering: tuple,
    leaving: tuple,
    one: Any,
    previous: Any,
    distances: np.ndarray,
    slot: int,
) -> tuple:
    """Return both steps' distances at one letter of the lanes. The second goes on from the `previous` first."""
    last, before, zero = row(packs, at + length, LANES), row(packs, at, LANES), filled(one, 0)
    first = row(distances, slot, LANES) - if_equal(last, entering[0], one, zero)
    second = previous - if_equal(last, entering[1], one, zero) + if_equal(before, leaving[1], one, zero)
    set_row(distances, slot - 1, second)
    return first + if_equal(before, leaving[0], one, zero), second


@inline
def _two(letters: np.ndarray, start: int, i: int, like: Any) -> tuple:
    """Return letters i and i + 1 of the piece at `start`, each in every lane."""
    first, second = letters[start + i] if i >= 0 else NOTHING, letters[start + i + 1] if i >= -1 else NOTHING
    return filled(like, first), filled(like, second)


@inline
def _wanted(tables: np.ndarray, digit: int, window: int) -> tuple:
    """Return the table for this window of the single piece and for the next, or zeros in front of its first."""
    table = row(tables, digit, LANES)
    return table if window >= 0 else filled(table, 0), table if window >= -1 else filled(table, 0)


@inline
def _plus(sums: tuple, tables: tuple, first: Any, second: Any, gate: Any) -> tuple:
    """Sum the bytes in pairs, as 16-bit numbers, and the odd ones alone too. That is quicker than widening them."""
    a, b = paired(looked_up(tables[0], first, gate)), paired(looked_up(tables[1], second, gate))
    return sums[0] + (a + b), sums[1] + ((a >> filled(a, 8)) + (b >> filled(b, 8)))


@inline
def _carry(sums: tuple, totals: np.ndarray, digit: int) -> None:
    """Add the sums of `_plus` to `totals[digit]`."""
    (both, odd), evens, odds = sums, row(totals, 2 * digit, PAIRS), row(totals, 2 * digit + 1, PAIRS)
    set_row(totals, 2 * digit, evens + widened(both - (odd << filled(odd, 8)), evens))
    set_row(totals, 2 * digit + 1, odds + widened(odd, odds))
