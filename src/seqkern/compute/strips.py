"""The one loop that fills every alignment table on the CPU.

A vector holds a strip of consecutive rows from each of several pairs, the lowest row first. Each row runs one
column behind the row above, so the lanes of a step don't depend on each other:

    row i      . . . d        at step t the top row is in column t,
    row i + 1  . . c          and the cells above a, b and c are the
    row i + 2  . b            previous step's b, c and d
    row i + 3  a

Only the lowest row is written out, as the edge above the next strip, so memory is linear in length. With one
pair a vector, the same code is the route for a lone long pair, and its arithmetic is the same bit for bit.
"""

from functools import cache
from typing import Any, NamedTuple

import numpy as np

from seqkern.compute.jit import inline, jit
from seqkern.compute.recurrences import SETTLED, UNTIDY_STEPS, Recurrence, lag_limits, refine
from seqkern.compute.threads import stopped
from seqkern.compute.vector import LANES, REGISTER, aligned, fma, if_less, load, slide, splat, store

CHUNK = UNTIDY_STEPS  # steps whose distances are computed together, and then used for every width
DIMS_A_PASS = 40  # each has its own row of ys, and many more rows outgrow the first-level cache and TLB
KEPT_COSTS = 2**20  # an iterated recurrence keeps up to this many local costs, and else computes them again
LAG, LOW, HIGH, GIVEN = range(4)


class Scratch(NamedTuple):
    """One thread's memory. A slot is the place of one pair in the vector."""

    xs: np.ndarray  # (strips, dims, lanes)
    ys: np.ndarray  # (dims, padded columns * slots), infinite before the first column
    held: np.ndarray  # (slots,): the first frames of the series that are in ys
    ends: np.ndarray  # (slots, 2): the last row and column
    lanes: np.ndarray  # (4, lanes): LAG, LOW, HIGH and GIVEN
    distances: np.ndarray  # (steps of a chunk, lanes)
    costs: np.ndarray  # (widths, steps of a table or chunk, staged terms, lanes)
    edges: np.ndarray  # (widths, 2, padded columns * slots): the row above the strip
    fronts: np.ndarray  # (widths, 4, lanes): the left and corner cells, between chunks
    last: np.ndarray  # (widths, slots, 2): the last cell
    levels: np.ndarray  # (widths, lanes)
    steps: np.ndarray  # (widths, slots): of the best path so far, or SETTLED
    busy: np.ndarray  # (widths,): whether any slot has yet to settle


def vector_size(rule: Recurrence, slots: int) -> int:
    """Return the lanes of a vector. Only AVX, with its 16 registers, is known to gain from half as many."""
    return LANES // 2 if rule.halved and slots == REGISTER == 4 else LANES


def scratch(rule: Recurrence, slots: int, n: int, m: int, dims: int, widths: int) -> Scratch:
    """Return memory for tables of up to n rows and m columns."""
    size = vector_size(rule, slots)
    rows = size // slots
    strips = -(-n // rows)
    padded = ((m + 3 * rows + 2) * slots // 16 + 1) * 16 + 8  # an odd number of cache lines, to use all its sets
    kept = max(CHUNK, min(strips * (m + rows), KEPT_COSTS // (widths * size))) if rule.iterated else CHUNK
    ys = aligned(dims, padded)
    ys[:] = np.inf
    return Scratch(
        xs=aligned(strips, dims, size),
        ys=ys,
        held=np.full(slots, -1),
        ends=np.empty((slots, 2), dtype=np.int64),
        lanes=aligned(4, size),
        distances=aligned(CHUNK, size),
        costs=aligned(widths if rule.iterated else 1, kept, rule.staged, size),
        edges=aligned(widths, 2, padded),
        fronts=aligned(widths, 4, size),
        last=np.empty((widths, slots, 2)),
        levels=aligned(widths, size),
        steps=np.empty((widths, slots)),
        busy=np.empty(widths, dtype=bool),
    )


@cache
def _packer(slots: int, size: int) -> Any:
    rows = size // slots

    @inline
    def pack(frames: Any, starts: Any, first: Any, second: Any, group: int, n: int, m: int, work: Scratch) -> None:
        """Lay out a group's frames. A short series repeats its last frame, which no earlier cell reads."""
        xs, ys, held, dims = work.xs, work.ys, work.held, frames.shape[1]
        shared = ready = True
        for slot in range(slots):
            pair = min(group + slot, len(first) - 1)
            shared &= first[pair] == first[group]
            ready &= held[slot] == starts[second[pair]]
            held[slot] = starts[second[pair]]
        for slot in range(1 if shared else slots):
            x = starts[first[min(group + slot, len(first) - 1)]]
            for i in range((n + rows - 1) // rows * rows):
                frame, lane = x + min(i, work.ends[slot, 0]), (rows - 1 - i % rows) * slots + slot
                for k in range(dims):
                    value = splat(frames[np.uintp(frame), k], size)
                    if shared:
                        store(xs, (i // rows, k, lane), value, slots)
                    else:
                        store(xs, (i // rows, k, lane), value, 1)
        for j in range(0 if ready else m):
            for slot in range(slots):  # side by side, so that the waits for their memory overlap
                frame = held[slot] + min(j, work.ends[slot, 1])
                for k in range(dims):
                    store(ys, (k, (rows + j) * slots + slot), splat(frames[np.uintp(frame), k], size), 1)

    return pack


@cache
def _measurer(slots: int, size: int) -> Any:
    together = 2 * LANES // size

    @inline
    def gaps(xs: Any, ys: Any, strip: int, k: int, at: int) -> Any:
        """Return x - y in dimension k, for four steps. The compiler drops those that go unused."""
        x, a, c = load(xs, (strip, k, 0), size), load(ys, (k, at), size), load(ys, (k, at + 2 * slots), size)
        if together == 4:  # two registers a vector, so the steps between need no loads
            b, d = slide(a, c, slots), slide(c, load(ys, (k, at + 4 * slots), size), slots)
        else:
            b = d = load(ys, (k, at + slots), size)
        return x - a, x - b, x - c, x - d

    @inline
    def add_squares(xs: Any, ys: Any, strip: int, start: int, end: int, distances: Any, first: int) -> None:
        """Take one pass over the steps, with the dimensions from `first` on, eight registers at a time."""
        for block in range((end - start + together - 1) // together):
            t = block * together
            at = (start + t + 1) * slots
            e, f, g, h = gaps(xs, ys, strip, first, at)
            a, b, c, d = e * e, f * f, g * g, h * h
            if first:
                a, b = fma(e, e, load(distances, (t, 0), size)), fma(f, f, load(distances, (t + 1, 0), size))
                c, d = fma(g, g, load(distances, (t + 2, 0), size)), fma(h, h, load(distances, (t + 3, 0), size))
            for k in range(first + 1, min(first + DIMS_A_PASS, len(ys))):
                e, f, g, h = gaps(xs, ys, strip, k, at)
                a, b, c, d = fma(e, e, a), fma(f, f, b), fma(g, g, c), fma(h, h, d)
            store(distances, (t, 0), a, size)
            store(distances, (t + 1, 0), b, size)
            if together == 4:
                store(distances, (t + 2, 0), c, size)
                store(distances, (t + 3, 0), d, size)

    @inline
    def measure(xs: Any, ys: Any, strip: int, start: int, end: int, distances: Any) -> None:
        """Write the squared distances of steps `start` to `end`."""
        add_squares(xs, ys, strip, start, end, distances, 0)  # apart, so that it compiles without the test of `first`
        for first in range(DIMS_A_PASS, len(ys), DIMS_A_PASS):
            add_squares(xs, ys, strip, start, end, distances, first)

    return measure


@cache
def _masker(size: int) -> Any:
    @inline
    def mask(distances: Any, count: int, lanes: Any, shift: int) -> None:
        """Make the distances outside each pair's band infinite."""
        for t in range(count):
            lag = load(lanes, (LAG, 0), size) + (shift + t)
            distance = if_less(lag, load(lanes, (LOW, 0), size), np.inf, load(distances, (t, 0), size))
            store(distances, (t, 0), if_less(load(lanes, (HIGH, 0), size), lag, np.inf, distance), size)

    return mask


def _advancer(rule: Recurrence, slots: int) -> Any:
    size = vector_size(rule, slots)
    rows, local, step, paired, iterated = size // slots, rule.local, rule.step, rule.paired, rule.iterated
    tidy, untidy = rule.tidy, rule.tidy is not Recurrence.tidy
    staged = rule.staged if iterated or size == LANES else 0  # half a vector has the registers for a whole cell

    @inline
    def advance(
        work: Scratch, w: int, top: int, start: int, end: int, scale: float, band: int, at: int, fresh: bool
    ) -> None:
        """Take steps `start` to `end` of width w, in the strip whose first row is `top`."""
        edges, fronts, lanes, distances, costs = work.edges, work.fronts, work.lanes, work.distances, work.costs
        lags, given, level = load(lanes, (LAG, 0), size), load(lanes, (GIVEN, 0), size), load(work.levels, (w, 0), size)
        kept = w if iterated else 0
        for t in range(end - start if staged and fresh else 0):
            terms = local(load(distances, (t, 0), size), lags + (start + t - top), scale, given, float(band))
            for term in range(staged):
                store(costs, (kept, at + t, term, 0), terms[term], size)
        for place in range((start + rows) * slots, (end + rows) * slots if untidy else 0, size):
            cell = tidy((load(edges, (w, 0, place), size), load(edges, (w, 1, place), size)))
            store(edges, (w, 0, place), cell[0], size)
            store(edges, (w, 1, place), cell[1], size)
        left = tidy((load(fronts, (w, 0, 0), size), load(fronts, (w, 1, 0), size)))
        corner = tidy((load(fronts, (w, 2, 0), size), load(fronts, (w, 3, 0), size)))
        for t in range(end - start):
            above = (start + t + rows) * slots
            up = (
                slide(left[0], load(edges, (w, 0, above), size), slots),
                slide(left[1], load(edges, (w, 1, above), size), slots),
            )
            if staged:
                terms = load(costs, (kept, at + t, 0, 0), size), load(costs, (kept, at + t, staged - 1, 0), size)
            else:
                terms = local(load(distances, (t, 0), size), lags + (start + t - top), scale, given, float(band))
            cell = step(terms, up, left, corner, level)
            left, corner = cell, up
            store(edges, (w, 0, (start + t + 1) * slots), cell[0], slots)
            if paired:
                store(edges, (w, 1, (start + t + 1) * slots), cell[1], slots)
        store(fronts, (w, 0, 0), left[0], size)
        store(fronts, (w, 2, 0), corner[0], size)
        if paired:
            store(fronts, (w, 1, 0), left[1], size)
            store(fronts, (w, 3, 0), corner[1], size)

    return advance


@cache
def sweeper(rule: Recurrence, slots: int) -> Any:
    """Return the compiled loop for one recurrence, with `slots` pairs in a vector."""
    size = vector_size(rule, slots)
    rows, advance = size // slots, _advancer(rule, slots)
    pack, measure, mask = _packer(slots, size), _measurer(slots, size), _masker(size)
    empty, origin, value = rule.empty, rule.origin, rule.value
    parts, iterated, widens = 1 + rule.paired, rule.iterated, rule.widens_band

    def sweep(
        frames: Any, starts: Any, first: Any, second: Any, scales: Any, given: Any, band: int, out: Any,
        begin: int, finish: int, work: Scratch, stop: Any,
    ) -> None:  # fmt: skip
        ends, lanes, edges, fronts, last = work.ends, work.lanes, work.edges, work.fronts, work.last
        levels, steps, busy = work.levels, work.steps, work.busy
        for group in range(begin, finish, slots):
            n = m = low = high = 0
            for slot in range(slots):
                pair = min(group + slot, len(first) - 1)
                height = starts[first[pair] + 1] - starts[first[pair]]
                width = starts[second[pair] + 1] - starts[second[pair]]
                least, most = lag_limits(height, width, band, widens)
                ends[slot, 0], ends[slot, 1] = height - 1, width - 1
                n, m, low, high = max(n, height), max(m, width), min(low, least), max(high, most)
                for row in range(rows):
                    lane = row * slots + slot
                    lanes[LAG, lane], lanes[GIVEN, lane] = 2 * (row + 1 - rows), given[pair]
                    lanes[LOW, lane], lanes[HIGH, lane] = least, most
            pack(frames, starts, first, second, group, n, m, work)
            for w in range(len(scales)):
                busy[w] = True
                store(levels, (w, 0), splat(0.0, size), size)
                store(steps, (w, 0), splat(0.0, size), slots)
            table = (n + rows - 1) // rows * (min(m, high - low + rows) + rows)
            keep = iterated and table <= work.costs.shape[1]
            fresh = again = True
            while again:
                for w in range(len(scales)):
                    for part in range(parts if busy[w] else 0):
                        for column in range(m + 2 * rows):
                            store(edges, (w, part, column * slots), splat(empty[part], size), slots)
                        for slot in range(slots):
                            edges[w, part, (rows - 1) * slots + slot] = origin(lanes[GIVEN, slot])[part]
                at = 0
                for top in range(0, n, rows):
                    if stopped(stop):
                        return
                    start, limit = max(0, top + low), min(m, top + rows + high) + rows - 1
                    for w in range(len(scales)):
                        for part in range(parts):
                            corner = load(edges, (w, part, (start + rows - 1) * slots), size)
                            store(fronts, (w, part, 0), splat(empty[part], size), size)
                            store(fronts, (w, 2 + part, 0), slide(splat(empty[part], size), corner, slots), size)
                    while start < limit:
                        end = min(start + CHUNK, limit)
                        for slot in range(slots):
                            row = ends[slot, 0] - top
                            if 0 <= row < rows and ends[slot, 1] + row >= start:
                                end = min(end, ends[slot, 1] + row + 1)
                        if fresh:
                            measure(work.xs, work.ys, top // rows, start, end, work.distances)
                            if band < max(n, m):
                                mask(work.distances, end - start, lanes, start - top)
                        for w in range(len(scales)):
                            if busy[w]:
                                advance(work, w, top, start, end, scales[w], band, at, fresh)
                        for slot in range(slots):
                            row = ends[slot, 0] - top
                            if 0 <= row < rows and ends[slot, 1] + row + 1 == end:
                                for w in range(len(scales)):
                                    for part in range(parts):
                                        last[w, slot, part] = fronts[w, part, (rows - 1 - row) * slots + slot]
                        at += end - start if keep else 0
                        start = end
                again, fresh = False, not keep
                for w in range(len(scales)):
                    busy[w] = False
                    for slot in range(min(slots, len(first) - group)):
                        cell = last[w, slot, 0], last[w, slot, 1]
                        if not iterated:
                            out[w, group + slot] = value(cell, lanes[GIVEN, slot])
                        elif steps[w, slot] != SETTLED:
                            level, steps[w, slot] = refine(levels[w, slot], steps[w, slot], cell[0], cell[1])
                            out[w, group + slot] = level
                            for row in range(rows):
                                levels[w, row * slots + slot] = level
                            if steps[w, slot] != SETTLED:
                                busy[w] = again = True

    return jit(sweep, variant=f"_{rule.name}_{slots}", allocates=False)
