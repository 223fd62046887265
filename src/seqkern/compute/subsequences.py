"""The dynamic program of the subsequence kernel, one string a lane.

A_l(i, j) sums decay^gaps over the pairs of equal subsequences of l letters in x[:i] and y[:j], where the gaps run
to the ends of the two prefixes. With [=] for x_i = y_j, and A_0 = 1:

    R_l(i, j) = decay R_l(i, j - 1) + [=] A_(l-1)(i - 1, j - 1)
    A_l(i, j) = decay A_l(i - 1, j) + R_l(i, j)
    K = decay^(2k) times the sum over i and j of [=] A_(k-1)(i - 1, j - 1)

Padding equals no letter and comes last, so it changes no sum.
"""

import numpy as np

from seqkern.compute.letters import Job, encode, loop
from seqkern.compute.packed import filled, if_equal, row, set_row
from seqkern.compute.threads import spread, stopped
from seqkern.compute.vector import LANES, aligned

CELL_SECONDS = 1e-10  # for each of the k levels
PADDING, NOTHING = -1, -2


def subsequence(job: Job, k: int, decay: float) -> np.ndarray:
    runs, out = encode(job.strings, 0), job.zeros()
    lengths, first = runs.lengths, job.first_column
    order = np.argsort(lengths[first:], kind="stable")  # lanes of like lengths waste little
    blocks = [order[start : start + LANES] for start in range(0, len(order), LANES)]
    # A unit of work is one string against one block, or a block against itself lane by lane.
    rows = order if job.square else np.arange(1 if job.diagonal else job.rows)
    tops = np.arange(len(blocks)) * LANES * job.square
    bounds = np.r_[0, np.cumsum(len(rows) - tops)]
    widths = np.array([lengths[first + block[-1]] for block in blocks])
    heights = widths if job.diagonal else np.concatenate([lengths[rows[top:]] for top in tops])

    def task(start: int, end: int, stop: np.ndarray) -> None:
        for b in range(np.searchsorted(bounds, start, "right") - 1, max(1, np.searchsorted(bounds, end))):
            block, items = blocks[b], rows[tops[b] :][max(0, start - bounds[b]) : end - bounds[b]]
            pack = aligned(widths[b], LANES).view(np.int64)
            pack[:] = PADDING
            for lane, item in enumerate(first + block):
                pack[: lengths[item], lane] = runs.letters[runs.starts[item] :][: lengths[item]]
            sums, table = np.zeros((len(items), LANES)), aligned(k * (widths[b] + 1), LANES)
            _fill(runs.letters, runs.starts[items], lengths[items], job.diagonal, pack, k, decay, table, sums, stop)
            values = sums[:, : len(block)] * decay ** (2 * k)
            if job.diagonal:
                out[block, : len(items)] = values.T
            elif job.square:  # two strings of one block meet twice; keep the time when the later one is the row
                i, j = np.nonzero(ranks[items, None] >= ranks[block])
                out[np.maximum(items[i], block[j]), np.minimum(items[i], block[j])] = values[i, j]
            else:
                out[np.ix_(items, block)] = values

    ranks = np.argsort(order)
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
    table: np.ndarray,
    sums: np.ndarray,
    stop: np.ndarray,
) -> None:
    """Set `sums[s]` for string s against the lanes, or with `own`, for each lane against itself."""
    width, real = len(pack), row(table, 0, LANES)
    if not width:
        return
    letter = row(pack, 0, LANES)
    zero, one, factor = filled(real, 0), filled(real, 1), filled(real, decay)
    for item in range(len(sums)):
        for j in range(len(table)):
            set_row(table, j, one if j <= width else zero)
        total = zero
        for i in range(width if own else lengths[item]):
            if own:
                x = row(pack, i, LANES)
                x = if_equal(x, filled(letter, PADDING), filled(letter, NOTHING), x)
            else:
                x = filled(letter, letters[starts[item] + i])
            matches = zero
            for j in range(width):
                matches = matches + if_equal(row(pack, j, LANES), x, row(table, (k - 1) * (width + 1) + j, LANES), zero)
            total = total + matches
            for level in range(k - 1, 0, -1):  # downwards, so that the level below still holds the last row
                below, here, run = (level - 1) * (width + 1), level * (width + 1) + 1, zero
                for j in range(width):
                    run = factor * run + if_equal(row(pack, j, LANES), x, row(table, below + j, LANES), zero)
                    set_row(table, here + j, factor * row(table, here + j, LANES) + run)
            if stopped(stop):
                return
        set_row(sums, item, total)
