import _thread
import threading

import numpy as np
import pytest

from seqkern.compute import alignment, threads


@pytest.mark.parametrize(
    ("numba", "omp", "count"), [("", "", 8), ("3", "", 3), ("5", "2,1", 2), ("64", "0", 8), ("x", " 4", 4)]
)
def test_the_count_is_the_least_limit(numba, omp, count, monkeypatch):
    monkeypatch.setattr("os.sched_getaffinity", lambda process: range(8), raising=False)
    monkeypatch.setenv("NUMBA_NUM_THREADS", numba)
    monkeypatch.setenv("OMP_NUM_THREADS", omp)
    assert threads.thread_count() == count


def test_every_item_is_done_once(monkeypatch):
    monkeypatch.setattr(threads, "thread_count", lambda: 3)
    done = []
    threads.spread(lambda start, end, stop: done.extend(range(start, end)), np.geomspace(1e-6, 1, 500))
    assert sorted(done) == list(range(500))


def test_a_tiny_call_stays_in_the_calling_thread():
    seen = []
    threads.spread(lambda *unit: seen.append(threading.current_thread()), np.full(10, 1e-6))
    assert seen == [threading.current_thread()]


def test_an_error_in_a_worker_reaches_the_caller():
    with pytest.raises(ZeroDivisionError):
        threads.spread(lambda start, end, stop: 1 / (end - 5), np.ones(10))


def test_ctrl_c_stops_a_pair_that_would_take_hours(walks):
    alignment.dtw(walks([3000]), None)  # compiles the route
    huge, before = walks([5_000_000]), threading.active_count()
    timer = threading.Timer(0.5, _thread.interrupt_main)
    with pytest.raises(KeyboardInterrupt):
        timer.start()
        alignment.dtw(huge, None)
    timer.join()
    assert threading.active_count() == before
