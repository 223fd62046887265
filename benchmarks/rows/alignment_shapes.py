"""The alignment routines on awkward inputs and on other hardware, beside their own usual case."""

import os
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any
from unittest import mock

import numba
import numpy as np
from numpy.testing import assert_array_equal

import seqkern as sk
from benchmarks.harness import Entry, Race, row
from benchmarks.inputs import an4_mfccs, cells, median_distance, noise, walks
from seqkern.compute import alignment
from seqkern.compute.vector import LANES, fma, load, store
from seqkern.data.series import Series


def _warm(name: str, call: Callable[[], Any], work: float) -> Entry:
    call()
    return Entry(name, call, work)


def _gak(name: str, X: Series, Y: Series | None = None, width: Any = 0.5) -> Entry:
    """Time log_gak, at `width` times the median frame distance."""
    return _warm(name, partial(sk.log_gak, X, Y, sigma=width * median_distance(Y or X)), cells(X, Y))


@row
def widths() -> Iterator[Race]:
    """A sweep of eight widths against one, and a narrow width against a usual one."""
    X, sweep = an4_mfccs(deltas=True)[::6], 2.0 ** np.arange(-3, 5)
    sigmas = sweep * median_distance(X)
    assert_array_equal(sk.log_gak(X[:20], sigma=sigmas), [sk.log_gak(X[:20], sigma=s) for s in sigmas])
    usual = _gak("one width, 1/2 the median distance", X)
    yield Race("AN4, 39 dimensions", _gak("eight widths, 1/8 to 16", X, width=sweep), [usual], 1 / 4)
    for width in (1 / 8, 1 / 16, 1 / 1000):
        yield Race("a narrow width", _gak(f"{width:g} of the median distance", X, width=width), [usual])


@row
def shapes() -> Iterator[Race]:
    """Few series, one query, uneven lengths and a band, against the usual time a cell."""
    X = an4_mfccs()
    usual = _gak("AN4, 409 series", X[::3])
    yield Race("few series", _gak("20 series", X[::62]), [usual], 1 / 2)
    yield Race("one query", _gak("1 against 1,227", X[:1], X), [usual], 1 / 2)
    uneven = _gak("60 walks of lengths 5 to 3,000", walks(np.geomspace(5, 3000, 60).astype(int)))
    X = walks([1000] * 32)
    usual = _gak("32 walks of length 1,000", X)
    yield Race("uneven lengths", uneven, [usual], 1 / 2)
    for band in (20, 100):
        inside = cells(X) * (1 - (1000 - band) * (1001 - band) / 1e6)
        call = partial(sk.log_gak, X, sigma=median_distance(X) / 2, band=band)
        yield Race("the cells inside a band", _warm(f"band {band}", call, inside), [usual], 1 / 2)


@row
def dimensions() -> Iterator[Race]:
    """The time a cell from 1 to 100 dimensions, which should grow no faster than linearly."""
    one = _gak("1 dimension", noise([50] * 150))
    for dims in (10, 39, 100):
        yield Race("length 50", _gak(f"{dims} dimensions", noise([50] * 150, dims)), [one], 1 / dims)


@row
def path_means() -> Iterator[Race]:
    """The two DTW kernels, which have no peer, against the distance and the global alignment kernel."""
    X = an4_mfccs(deltas=True)[::6]
    sweep, work = 2.0 ** np.arange(-3, 3), cells(X)
    least = _warm("least mean cost", partial(alignment.least_mean_cost, X, None), work)
    yield Race("AN4, 39 dimensions", least, [_warm("DTW", partial(sk.dtw, X), work)])
    best = partial(alignment.log_best_mean_similarity, X, None, sweep * median_distance(X))
    yield Race("six widths", _warm("best mean similarity", best, work), [_gak("log_gak", X, width=sweep)])


@numba.njit
def _multiply_add(repeats: int, sums: np.ndarray) -> None:
    """Keep twelve registers of independent sums going, which is enough to fill the multiply-add units."""
    a, b, c = load(sums, (0, 0), LANES), load(sums, (1, 0), LANES), load(sums, (2, 0), LANES)
    factor = sums[3, 0]
    for _ in range(repeats):
        a, b, c = fma(a, factor, factor), fma(b, factor, factor), fma(c, factor, factor)
    store(sums, (0, 0), a + b + c, LANES)


@row
def peak() -> Iterator[Race]:
    """The share of one core's peak rate in 39 dimensions, at 3 flops a cell and dimension, and 2 a multiply-add."""
    # The exponential, the recurrence and the cells that pad a vector take time, but are not counted.
    X, repeats = an4_mfccs(deltas=True)[::2], 10**7
    sums = np.linspace(0.1, 0.9, 4 * LANES).reshape(4, LANES)
    limit = _warm("multiply-adds alone", partial(_multiply_add, repeats, sums), 2 * 3 * LANES * repeats)
    gak, operations = partial(sk.log_gak, X, sigma=median_distance(X) / 2), 3 * 39 * cells(X)
    for name, call in [("log_gak", gak), ("dtw", partial(sk.dtw, X))]:
        yield Race(f"{name} on 614 series of AN4", _warm(name, call, operations), [limit], 1 / 2, "flop")


@row
def threads() -> Iterator[Race]:
    """Two threads against one."""
    one = _gak("one thread", an4_mfccs())
    two = mock.patch.dict(os.environ, OMP_NUM_THREADS="2")(one.call)
    assert_array_equal(two(), one.call())
    yield Race("log_gak on AN4", Entry("two threads", two, one.work), [one], 1.8)
