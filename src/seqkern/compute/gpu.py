"""Running a recurrence over a list of pairs on an NVIDIA GPU: one thread for each pair.

A thread holds a strip of rows in registers and moves it across the table. The edge between strips is in
device memory, so a long table is filled by many short launches, and Ctrl-C is heard between them.
"""

import warnings
from functools import cache
from typing import Any

import numpy as np
from numba import cuda as _cuda
from numba import float64

from seqkern.compute.recurrences import SETTLED, Job, Recurrence, lag_limits, refine
from seqkern.compute.vector import fma

cuda: Any = _cuda  # its stubs describe Python objects, not what they mean inside a kernel

WARP = 32
BLOCK = 128  # threads
ROWS, COLUMNS = 8, 2  # the distances that a thread computes together, so that they share loads
EDGE_BYTES = 2**32
WORK_A_LAUNCH = 2**22  # cells * (dims + 30 * widths) of one thread: some tenths of a second on a busy card


class Gpu:
    """Series in device memory, ready for any recurrence. It has the interface of `cpu.Cpu`."""

    abreast = WARP
    batch = 2**19

    def __init__(self, frames: np.ndarray, starts: np.ndarray) -> None:
        self.lengths, self.dims = np.diff(starts), frames.shape[1]
        # Each WARP series in a row are interleaved, so that neighbouring threads read neighbouring words.
        ranks = np.arange(len(self.lengths))
        sizes = np.maximum.reduceat(self.lengths, ranks[::WARP]) * self.dims * WARP
        places = (np.cumsum(sizes) - sizes)[ranks // WARP] + ranks % WARP
        values = cuda.device_array(int(sizes.sum()))
        self.series = values, cuda.to_device(places), cuda.to_device(self.lengths), self.dims
        _launch(_interleave, len(ranks) * BLOCK, cuda.to_device(frames.ravel()), cuda.to_device(starts), *self.series)

    def run(self, job: Job) -> np.ndarray:
        out = np.empty((len(job.scales), len(job.first)))
        longest = self.lengths[job.second].max(initial=1)
        memory = min(EDGE_BYTES, cuda.current_context().get_memory_info().total // 4)
        count = max(memory // (16 * len(job.scales) * longest * BLOCK), 1) * BLOCK
        for start in range(0, len(job.first), count):
            out[:, start : start + count] = self._solve(job.only(slice(start, start + count)))
        return out

    def _solve(self, job: Job) -> np.ndarray:
        rule, first, second, scales, given, band = job
        n, m, widths = int(self.lengths[first].max()), int(self.lengths[second].max()), len(scales)
        pairs = [cuda.to_device(array) for array in (first, second, given, scales)]
        edges = cuda.device_array((widths * m * (1 + rule.paired), len(first)))
        out, steps = cuda.device_array((widths, len(first))), cuda.device_array((widths, len(first)))
        rows = max(WORK_A_LAUNCH // (m * (self.dims + 30 * widths) * ROWS), 1) * ROWS
        kernel, fresh, again = _sweeper(rule, widths), True, True
        while again:
            unsettled = cuda.to_device(np.zeros(1, dtype=np.int64))
            for top in range(0, n, rows):
                state = edges, out, steps, unsettled, fresh
                _launch(kernel, len(first), *self.series, *pairs, band, top, top + rows, *state)
            fresh, again = False, bool(unsettled.copy_to_host()[0])
        return out.copy_to_host()


def _launch(kernel: Any, threads: int, *arguments: Any) -> None:
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", ".*Grid size")  # a small call can't fill the card
        kernel[-(-threads // BLOCK), BLOCK](*arguments)
    cuda.synchronize()


@cuda.jit
def _interleave(frames: Any, starts: Any, values: Any, places: Any, lengths: Any, dims: int) -> None:
    series = cuda.blockIdx.x
    for index in range(cuda.threadIdx.x, lengths[series] * dims, BLOCK):
        values[places[series] + index * WARP] = frames[starts[series] * dims + index]


@cache
def _sweeper(rule: Recurrence, widths: int) -> Any:
    local, step, empty, origin, value = rule.local, rule.step, rule.empty, rule.origin, rule.value
    paired, iterated, widens, parts = rule.paired, rule.iterated, rule.widens_band, 1 + rule.paired
    tidy, height = rule.tidy, ROWS + 1
    at = np.uint64  # an unsigned index needs no test for wrapping around

    @cuda.jit
    def sweep(
        values: Any, places: Any, lengths: Any, dims: int, first: Any, second: Any, given: Any, scales: Any,
        band: int, begin: int, finish: int, edges: Any, out: Any, steps: Any, unsettled: Any, fresh: bool,
    ) -> None:  # fmt: skip
        pair = at(cuda.grid(1))
        if pair >= len(first):
            return
        x, y, n, m = places[first[pair]], places[second[pair]], lengths[first[pair]], lengths[second[pair]]
        low, high = lag_limits(n, m, band, widens)
        extra, stride = given[pair], dims * WARP
        busy = False
        for w in range(widths):
            if fresh and begin == 0:
                out[w, pair] = steps[w, pair] = 0.0
            busy |= steps[w, pair] != SETTLED
        distances = cuda.local.array((COLUMNS, ROWS), float64)
        fronts = cuda.local.array((widths, height, 2), float64)  # the column to the left, from row top - 1
        for top in range(begin, min(finish, n) if busy else 0, ROWS):
            start, end = max(0, top + low), min(m, top + ROWS + high)
            written = min(m, top + high) if top else 0  # the columns of the edge that the last strip reached
            for w in range(widths):
                for row in range(ROWS + 1):
                    fronts[w, row, 0], fronts[w, row, 1] = empty
                if top == 0:
                    fronts[w, 0, 0], fronts[w, 0, 1] = origin(extra)
                elif start > 0:
                    place = (w * m + start - 1) * parts
                    fronts[w, 0, 0], fronts[w, 0, 1] = edges[place, pair], edges[place + parts - 1, pair]
            for left in range(start, end, COLUMNS):
                for column in range(COLUMNS):
                    for row in range(ROWS):
                        distances[column, row] = 0.0
                for k in range(dims):
                    for column in range(COLUMNS):
                        b = values[at(y + min(left + column, m - 1) * stride + k * WARP)]
                        for row in range(ROWS):
                            gap = values[at(x + min(top + row, n - 1) * stride + k * WARP)] - b
                            distances[column, row] = fma(gap, gap, distances[column, row])
                for w in range(widths):
                    scale, level = scales[w], out[w, pair] if iterated else 0.0
                    for column in range(COLUMNS):
                        j = left + column
                        if j >= end:
                            break
                        place = at((w * m + j) * parts)
                        up = empty
                        if j < written:
                            up = edges[place, pair], edges[at(place + at(1)), pair] if paired else 0.0
                        for row in range(ROWS):
                            lag = j - top - row
                            distance = distances[column, row] if low <= lag <= high else np.inf
                            corner = fronts[w, row, 0], fronts[w, row, 1]
                            before = fronts[w, row + 1, 0], fronts[w, row + 1, 1]
                            fronts[w, row, 0], fronts[w, row, 1] = up
                            cost = local(distance, float(lag), scale, extra, float(band))
                            up = tidy(step(cost, up, before, corner, level))
                        fronts[w, ROWS, 0], fronts[w, ROWS, 1] = up
                        edges[place, pair] = up[0]
                        if paired:
                            edges[at(place + at(1)), pair] = up[1]
            if top + ROWS < n:
                continue
            for w in range(widths):
                cell = empty
                for row in range(1, ROWS + 1):  # constant indices keep `fronts` in registers
                    if row == n - top:
                        cell = fronts[w, row, 0], fronts[w, row, 1]
                if not iterated:
                    out[w, pair] = value(cell, extra)
                elif steps[w, pair] != SETTLED:
                    out[w, pair], steps[w, pair] = refine(out[w, pair], steps[w, pair], cell[0], cell[1])
                    if steps[w, pair] != SETTLED:
                        unsettled[0] = 1

    return sweep
