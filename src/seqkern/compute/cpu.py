"""Running a recurrence over a list of pairs on the CPU: which share a vector, and which thread takes them."""

import numpy as np

from seqkern.compute.jit import inline, jit
from seqkern.compute.recurrences import Job
from seqkern.compute.strips import scratch, sweeper
from seqkern.compute.threads import spread
from seqkern.compute.vector import LANES, REGISTER

SLOTS = REGISTER
WORTH_A_LONE_ROUTE = 20_000  # steps saved; below this, short series never have to compile that route


class Cpu:
    """Series, ready for any recurrence. It is quickest when each run of `abreast` pairs shares its first."""

    abreast = SLOTS
    batch = 2**18  # pairs; threads wait for each other and for the caller at the end of each batch

    def __init__(self, frames: np.ndarray, lengths: np.ndarray) -> None:
        self.frames, self.lengths, self.starts = frames, lengths, np.zeros(len(lengths) + 1, dtype=np.int64)
        lengths.cumsum(out=self.starts[1:])

    def run(self, job: Job) -> np.ndarray:
        count = len(job.first)
        together, alone = np.empty(-(-count // SLOTS)), np.empty(count)
        if not _count_steps(self.lengths, job.first, job.second, job.band, together, alone):
            return self._fill(job, SLOTS, together)
        out, lone = np.empty((len(job.scales), count)), np.repeat(together == 0, SLOTS)[:count]
        out[:, ~lone] = self._fill(job.only(~lone), SLOTS, together[together > 0])
        out[:, lone] = self._fill(job.only(lone), 1, alone[lone])
        return out

    def _fill(self, job: Job, slots: int, steps: np.ndarray) -> np.ndarray:
        """Run the job with `slots` pairs in a vector. Each such group takes about so many `steps`."""
        rule, first, second, scales, given, band = job
        dims, sweep, out = self.frames.shape[1], sweeper(rule, slots), np.empty((len(scales), len(first)))

        def task(start: int, end: int, stop: np.ndarray) -> None:
            start, end = start * slots, min(end * slots, len(first))
            n, m = _longest(self.lengths, first[start:end]), _longest(self.lengths, second[start:end])
            work = scratch(rule, slots, n, m, dims, len(scales))
            sweep(self.frames, self.starts, first, second, scales, given, band, out, start, end, work, stop)

        spread(task, steps * (1e-9 * (3 * dims + len(scales) * (50 if rule.iterated else 20))))
        return out


@jit
def _longest(lengths: np.ndarray, series: np.ndarray) -> int:
    most = 1
    for index in series:
        most = max(most, lengths[index])
    return most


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
