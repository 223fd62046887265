"""The dynamic program of the subsequence kernel, one string a lane.

A_l(i, j) sums decay^gaps over the pairs of equal subsequences of l letters in x[:i] and y[:j], where the gaps run
to the ends of the two prefixes. With [=] for x_i = y_j, and A_0 = 1:

    R_l(i, j) = decay R_l(i, j - 1) + [=] A_(l-1)(i - 1, j - 1)
    A_l(i, j) = decay A_l(i - 1, j) + R_l(i, j)
    K = decay^(2k) times the sum over i and j of [=] A_(k-1)(i - 1, j - 1)

Padding equals no letter and comes last, so it changes no sum.
"""

from bisect import bisect_left, bisect_right

import numpy as np

from seqkern.compute.letters import Job, encode, loop
from seqkern.compute.packed import filled, fused, if_equal, row, set_row
from seqkern.compute.threads import spread, stopped
from seqkern.compute.vector import LANES, aligned

CELL_SECONDS = 1.4e-10  # for each of the k levels
STRIP = 512 // LANES  # columns that are filled from top to bottom together, within the first cache
PADDING, NOTHING = -1, -2


def subsequence(job: Job, k: int, decay: float) -> np.ndarray:
    runs, out = encode(job.strings, 0), job.zeros()
    lengths, first = runs.lengths, job.first_column
    order = np.argsort(lengths[first:], kind="stable")  # lanes of like lengths waste little
    ranks = np.argsort(order)
    blocks = [order[start : start + LANES] for start in range(0, len(order), LANES)]
    # A unit of work is one string against one block, or a block against itself lane by lane.
    # Block b has the units bounds[b]:bounds[b + 1], which are the strings rows[tops[b]:].
    rows = order if job.square else np.arange(1 if job.diagonal else job.rows)
    tops = np.arange(len(blocks)) * LANES * job.square
    bounds = np.r_[0, np.cumsum(len(rows) - tops)]
    widths = np.array([lengths[first + block[-1]] for block in blocks])
    heights = widths if job.diagonal else np.concatenate([lengths[rows[top:]] for top in tops])

    def task(start: int, end: int, stop: np.ndarray) -> None:
        for b in range(bisect_right(bounds, start) - 1, max(1, bisect_left(bounds, end))):
            block, items = blocks[b], rows[tops[b] :][max(0, start - bounds[b]) : end - bounds[b]]
            pack = aligned(widths[b], LANES).view(np.int64)
            pack[:] = PADDING
            for lane, item in enumerate(first + block):
                pack[: lengths[item], lane] = runs.letters[runs.starts[item] :][: lengths[item]]
            sums, height = np.zeros((len(items), LANES)), widths[b] if job.diagonal else lengths[items].max(initial=0)
            tables = aligned(k * (STRIP + 1), LANES), aligned(2 * height * (k - 1), LANES)
            _fill(runs.letters, runs.starts[items], lengths[items], job.diagonal, pack, k, decay, tables, sums, stop)
            values = sums[:, : len(block)] * decay ** (2 * k)
            if job.diagonal:
                out[block, : len(items)] = values.T
            elif job.square:  # two strings of one block meet twice; keep the time when the later one is the row
                i, j = np.nonzero(ranks[items, None] >= ranks[block])
                out[np.maximum(items[i], block[j]), np.minimum(items[i], block[j])] = values[i, j]
            else:
                out[np.ix_(items, block)] = values

    spread(task, CELL_SECONDS * k * LANES * heights * np.repeat(widths, np.diff(bounds)))
    return job.finish(out)


@loop
def _fill(
    letters: np.ndarray,
    starts: np.ndarray,
    lengths: np.ndarray,
    own: bool,
    pack: np.ndarray,
    k: int,
    decay: float,
    tables: tuple,
    sums: np.ndarray,
    stop: np.ndarray,
) -> None:
    """Set `sums[s]` for string s against the lanes, or with `own`, for each lane against itself.

    `table` holds one row of each A_l, and `edges` hands R_l and A_l from one strip to the next.
    """
    if not len(pack):
        return
    table, edges = tables
    letter, real = row(pack, 0, LANES), row(table, 0, LANES)
    zero, one, factor = filled(real, 0), filled(real, 1), filled(real, decay)
    for item in range(len(sums)):
        total = zero
        for left in range(0, len(pack), STRIP):
            width = STRIP if left + STRIP < len(pack) else len(pack) - left
            for j in range(len(table)):
                set_row(table, j, one if j <= STRIP else zero)
            for i in range(len(pack) if own else lengths[item]):
                if own:
                    x = row(pack, i, LANES)
                    x = if_equal(x, filled(letter, PADDING), filled(letter, NOTHING), x)
                else:
                    x = filled(letter, letters[starts[item] + i])
                below = (k - 1) * (STRIP + 1)
                for j in range(width):
                    total = total + if_equal(row(pack, left + j, LANES), x, row(table, below + j, LANES), zero)
                for level in range(k - 1, 0, -1):  # downwards, so that the level below still holds the last row
                    here, below, edge = below, below - STRIP - 1, 2 * (i * (k - 1) + level - 1)
                    run = row(edges, edge, LANES) if left else zero
                    set_row(table, here, row(edges, edge + 1, LANES) if left else zero)
                    for j in range(width):
                        match = if_equal(row(pack, left + j, LANES), x, row(table, below + j, LANES), zero)
                        run = fused(factor, run, match)
                        set_row(table, here + 1 + j, fused(factor, row(table, here + 1 + j, LANES), run))
                    set_row(edges, edge, run)
                    set_row(edges, edge + 1, row(table, here + width, LANES))
            if stopped(stop):
                return
        set_row(sums, item, total)
