"""Spreading compiled work over threads, in a way that Ctrl-C can stop."""

import os
from collections.abc import Callable
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from itertools import pairwise
from typing import Any

import numpy as np
from numba import types

from seqkern.compute.jit import intrinsic
from seqkern.progress import Progress

UNIT_SECONDS = 0.002  # less work than this doesn't repay a thread
UNITS_A_THREAD = 16  # enough that the threads finish together
LONGEST_UNIT_SECONDS = 0.2


def thread_count() -> int:
    """Return the least of the CPU affinity, NUMBA_NUM_THREADS and OMP_NUM_THREADS, as they are now."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    limits = (os.environ.get(name, "").split(",")[0] for name in ("NUMBA_NUM_THREADS", "OMP_NUM_THREADS"))
    return min([cores, *(int(limit) for limit in limits if limit.strip().isdecimal() and int(limit) > 0)])


def spread(task: Callable[[int, int, np.ndarray], object], seconds: np.ndarray) -> None:
    """Call `task(start, end, stop)` on ranges of items that together cover them all.

    `seconds` is a rough guess at the time of each item. A task whose single items can take long polls
    `stopped(stop)` and returns when it is true. The first call has an empty range and runs in the calling
    thread, where compilation can be interrupted.
    """
    if not len(seconds):
        return
    stop = np.zeros(1, dtype=np.uint8)
    elapsed = seconds.cumsum()
    if elapsed[-1] < 2 * UNIT_SECONDS:
        task(0, len(seconds), stop)
        return
    threads = thread_count()
    unit = LONGEST_UNIT_SECONDS if threads == 1 else elapsed[-1] / (threads * UNITS_A_THREAD)
    unit = np.clip(unit, UNIT_SECONDS, LONGEST_UNIT_SECONDS)
    cuts = np.flatnonzero(np.diff(np.floor((elapsed - seconds / 2) / unit))) + 1
    task(0, 0, stop)
    pool = ThreadPoolExecutor(threads)
    try:
        units = pairwise([0, *cuts.tolist(), len(seconds)])
        sizes = {pool.submit(task, start, end, stop): seconds[start:end].sum() for start, end in units}
        pending = set(sizes)
        with Progress(elapsed[-1]) as progress:
            while pending:  # an endless wait would miss Ctrl-C on Windows
                done, pending = wait(pending, timeout=0.25, return_when=FIRST_EXCEPTION)
                for future in done:
                    future.result()
                progress.advance(sum(sizes[future] for future in done))
    finally:
        stop[0] = 1
        pool.shutdown(cancel_futures=True)


@intrinsic
def stopped(typing: Any, stop: Any) -> Any:
    """Read the flag of `spread` in compiled code. The load is atomic, so that it stays inside its loop."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        flag = context.make_array(stop)(context, builder, arguments[0]).data
        return builder.load_atomic(flag, "monotonic", 1)

    return types.uint8(stop), emit
