"""Global alignment and DTW beside their peers. Each peer is given its own input format, ready made."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
from numpy.testing import assert_allclose

import seqkern as sk
from benchmarks.harness import Entry, Race, row
from benchmarks.inputs import an4_mfccs, cells, median_distance, noise, walks
from seqkern.data.series import Series

Call = Callable[[], np.ndarray]


def _tslearn(X: Series, sigma: float) -> Call:
    from tslearn.metrics import cdist_gak
    from tslearn.utils import to_time_series_dataset

    return partial(cdist_gak, to_time_series_dataset(X), sigma=sigma)


def _fdars(X: Series, sigma: float) -> Call:
    from fdars.metric import gak_gram_matrix

    return partial(gak_gram_matrix, np.array(X)[:, :, 0].copy(), sigma)


def _dtaidistance(X: Series, pruning: bool) -> Call:
    from dtaidistance import dtw, dtw_ndim

    options = {"use_c": True, "parallel": False, "use_pruning": pruning}
    if X[0].shape[1] == 1:
        return partial(dtw.distance_matrix, np.array(X)[:, :, 0].copy(), **options)
    return partial(dtw_ndim.distance_matrix, X, ndim=X[0].shape[1], **options)


def _tsdistances(X: Series) -> Call:
    from tsdistances import dtw_distance

    array = np.array(X)[:, :, 0].copy()
    return lambda: np.sqrt(dtw_distance(array, par=False))


def _aeon(X: Series) -> Call:
    from aeon.distances import dtw_pairwise_distance

    array = np.array(X).transpose(0, 2, 1).copy()
    return lambda: np.sqrt(dtw_pairwise_distance(array, n_jobs=1))


def _gak_race(title: str, X: Series, part: Series, peers: dict[str, Callable[..., Call]], target: float) -> Race:
    """Race on the Gram matrix of X, at half the median frame distance. The peers compute that of `part`."""
    sigma, few = median_distance(X) / 2, part[:6]
    log_k = sk.log_gak(few, sigma=sigma)
    unit_diagonal = np.exp(log_k - np.add.outer(log_k.diagonal(), log_k.diagonal()) / 2)
    for name, peer in peers.items():
        assert_allclose(peer(few, sigma)(), unit_diagonal, rtol=1e-8, atol=1e-300, err_msg=name)
    sk.log_gak(X[:40], sigma=sigma)
    rivals = [Entry(name, peer(part, sigma), cells(part)) for name, peer in peers.items()]
    return Race(title, Entry("seqkern", partial(sk.log_gak, X, sigma=sigma), cells(X)), rivals, target)


def _dtw_race(title: str, X: Series, part: Series, peers: dict[str, Callable[..., Call]], target: float) -> Race:
    """Race on the distance matrix of X. The peers compute that of `part`."""
    peers = peers | {
        "dtaidistance": partial(_dtaidistance, pruning=False),
        "dtaidistance, pruning": partial(_dtaidistance, pruning=True),
    }
    for name, peer in peers.items():
        assert_allclose(peer(X[:12])(), sk.dtw(X[:12]), rtol=1e-10, err_msg=name)
    rivals = [Entry(name, peer(part), cells(part, diagonal=False)) for name, peer in peers.items()]
    return Race(title, Entry("seqkern", partial(sk.dtw, X), cells(X, diagonal=False)), rivals, target)


@row
def gak_an4() -> Iterator[Race]:
    """Global alignment on the AN4 MFCCs, against tslearn."""
    X = an4_mfccs()
    yield _gak_race("1,227 series of 13 dimensions (tslearn: every 10th)", X, X[::10], {"tslearn": _tslearn}, 150)


@row
def gak_150() -> Iterator[Race]:
    """Global alignment, 1 dimension, length 150, against tslearn and fdars."""
    for make in (walks, noise):
        X, peers = make([150] * 200), {"tslearn": _tslearn, "fdars": _fdars}
        yield _gak_race(f"200 series, {make.__name__} (peers: 40)", X, X[:40], peers, 10)


@row
def gak_1000() -> Iterator[Race]:
    """Global alignment, 1 dimension, length 1,000, against tslearn and fdars."""
    X = walks([1000] * 128)
    yield _gak_race("128 walks (peers: 6)", X, X[:6], {"tslearn": _tslearn, "fdars": _fdars}, 30)


@row
def gak_pair() -> Iterator[Race]:
    """Global alignment of one pair of length 10,000, against tslearn (which needs 3 GB)."""
    from tslearn.backend import instantiate_backend
    from tslearn.metrics._gak import _log_unnormalized_gak  # its public calls overflow or fill three tables

    x, y = X = walks([10_000] * 2)
    sigma = median_distance(X) / 2
    ours = partial(sk.log_gak, [x], [y], sigma=sigma)
    theirs = partial(_log_unnormalized_gak, x, y, sigma, instantiate_backend("numpy"))
    assert_allclose(ours().item(), theirs(), rtol=1e-9)
    yield Race("two walks", Entry("seqkern", ours, 1e8), [Entry("tslearn", theirs, 1e8)], 10)


@row
def dtw_1d() -> Iterator[Race]:
    """DTW, 1 dimension, against tsdistances, dtaidistance and aeon."""
    peers = {"tsdistances": _tsdistances, "aeon": _aeon}
    for make, count, length in [(walks, 200, 150), (noise, 200, 150), (walks, 40, 1000)]:
        X, part = make([length] * count), count // 4
        yield _dtw_race(f"{count} series of length {length:,}, {make.__name__} (peers: {part})", X, X[:part], peers, 10)


@row
def dtw_an4() -> Iterator[Race]:
    """DTW on the AN4 MFCCs, against dtaidistance."""
    X = an4_mfccs()
    yield _dtw_race("1,227 series of 13 dimensions (dtaidistance: every 3rd)", X, X[::3], {}, 5)
