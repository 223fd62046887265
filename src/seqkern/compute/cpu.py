"""Running a recurrence over a list of pairs on the CPU: which share a vector, and which thread takes them."""

import numpy as np

from seqkern.compute.jit import inline, jit
from seqkern.compute.recurrences import Recurrence
from seqkern.compute.strips import scratch, sweeper
from seqkern.compute.threads import spread
from seqkern.compute.vector import LANES, REGISTER

SLOTS = REGISTER
WORTH_A_LONE_ROUTE = 20_000  # steps saved; below this, short series never have to compile that route


class Cpu:
    """Series, ready for any recurrence. It is quickest when each run of `abreast` pairs shares its first."""

    abreast = SLOTS
    batch = 2**16

    def __init__(self, frames: np.ndarray, starts: np.ndarray) -> None:
        self.frames, self.starts, self.lengths = frames, starts, np.diff(starts)

    def run(
        self,
        rule: Recurrence,
        first: np.ndarray,
        second: np.ndarray,
        scales: np.ndarray,
        given: np.ndarray,
        band: int,
    ) -> np.ndarray:
        """Return the value of each pair of series at each scale, with shape (scales, pairs)."""
        dims = self.frames.shape[1]
        out = np.empty((len(scales), len(first)))

        def fill(slots: int, pairs: slice | np.ndarray, steps: np.ndarray) -> np.ndarray:
            xs, ys, extras, sweep = first[pairs], second[pairs], given[pairs], sweeper(rule, slots)
            values = np.empty((len(scales), len(xs)))

            def task(start: int, end: int, stop: np.ndarray) -> None:
                start, end = start * slots, min(end * slots, len(xs))
                n, m = (int(self.lengths[side[start:end]].max(initial=1)) for side in (xs, ys))
                work = scratch(rule, slots, n, m, dims, len(scales))
                sweep(self.frames, self.starts, xs, ys, scales, extras, band, values, start, end, work, stop)

            spread(task, steps * 1e-9 * (dims + len(scales) * (25 if rule.iterated else 10)))
            return values

        together, alone = np.empty(-(-len(first) // SLOTS)), np.empty(len(first))
        if not _count_steps(self.lengths, first, second, band, together, alone):
            return fill(SLOTS, slice(None), together)
        lone = np.repeat(together == 0, SLOTS)[: len(first)]
        out[:, ~lone] = fill(SLOTS, ~lone, together[together > 0])
        out[:, lone] = fill(1, lone, alone[lone])
        return out


@inline
def _steps(n: int, m: int, band: int, rows: int) -> int:
    return (n + rows - 1) // rows * (min(m, 2 * band + abs(n - m) + rows) + rows)


@jit
def _count_steps(
    lengths: np.ndarray, first: np.ndarray, second: np.ndarray, band: int, together: np.ndarray, alone: np.ndarray
) -> bool:
    """Write the steps of each pair alone and of each group together, or 0 for a group that is better apart.

    Return whether there is such a group.
    """
    any_apart = False
    for group in range(len(together)):
        n = m = spread = apart = 0
        for pair in range(group * SLOTS, min((group + 1) * SLOTS, len(first))):
            height, width = lengths[first[pair]], lengths[second[pair]]
            n, m, spread = max(n, height), max(m, width), max(spread, abs(height - width))
            alone[pair] = steps = _steps(height, width, band, LANES)
            apart += steps
        together[group] = _steps(n, m, band + spread // 2, LANES // SLOTS)
        if together[group] > 1.3 * apart + WORTH_A_LONE_ROUTE:
            together[group], any_apart = 0, True
    return any_apart
