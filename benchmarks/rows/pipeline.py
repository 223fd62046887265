"""From recordings to predictions: the steps around the kernels."""

import tempfile
from collections.abc import Iterator
from functools import cache, partial
from pathlib import Path

import numpy as np
from numpy.testing import assert_allclose

import seqkern as sk
from benchmarks.harness import Entry, Race, row
from benchmarks.inputs import an4_mfccs, cells
from seqkern.data.corpora import an4


@cache
def _first_fold() -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return AN4's labels, and the training and test items of its first fold."""
    table = an4.segments()
    return table["label"].to_numpy(str), np.flatnonzero(table["fold"] != "0"), np.flatnonzero(table["fold"] == "0")


@row
def fit_predict() -> Iterator[Race]:
    """Fit and predict with defaults on AN4, against tslearn's TimeSeriesSVC. Work is counted in table cells."""
    from tslearn.svm import TimeSeriesSVC
    from tslearn.utils import to_time_series_dataset

    (y, train, test), X = _first_fold(), an4_mfccs()
    A, B = [X[i] for i in train], [X[i] for i in test]
    few_a, few_b = A[::5], B[::5]
    padded_a, padded_b = np.split(to_time_series_dataset(few_a + few_b), [len(few_a)])

    def ours() -> np.ndarray:
        return sk.KernelSVC(sk.GlobalAlignment()).fit(A, y[train]).predict(B)

    assert np.mean(ours() != y[test]) < 0.15
    TimeSeriesSVC().fit(padded_a[:20], y[train][::5][:20])
    theirs = Entry(
        "tslearn",
        lambda: TimeSeriesSVC().fit(padded_a, y[train][::5]).predict(padded_b),
        cells(few_a) + cells(few_a, few_b),
    )
    yield Race(
        "first fold, 13 dimensions (tslearn: every 5th)", Entry("seqkern", ours, cells(A) + cells(A, B)), [theirs], 50
    )


@row
def mfcc() -> Iterator[Race]:
    """MFCCs of the AN4 letters, against the library whose pieces we use."""
    from python_speech_features import mfcc as theirs

    with tempfile.TemporaryDirectory() as folder:
        waveforms = list(an4.load(Path(folder)).items)
    calls = {"seqkern": sk.mfcc, "python_speech_features": partial(theirs, winfunc=np.hamming)}
    assert_allclose(*(call(waveforms[0].astype(float), 16_000) for call in calls.values()), atol=1e-9)
    ours, peer = (
        Entry(name, lambda call=call: [call(w, 16_000) for w in waveforms], len(waveforms))
        for name, call in calls.items()
    )
    yield Race("1,227 letters", ours, [peer], 2, "letter")


@row
def hmm() -> Iterator[Race]:
    """Training an HMM of 6 states and 5 mixtures for 10 rounds, against hmmlearn's stock GMMHMM."""
    from hmmlearn.hmm import GMMHMM

    (y, train, _), X = _first_fold(), an4_mfccs(deltas=True)
    rows = [i for i in train if y[i] in "BD"]
    classes = [[X[i] for i in rows if y[i] == label] for label in "BD"]

    def theirs() -> None:
        for series in classes:
            GMMHMM(6, 5, n_iter=10, tol=-np.inf, random_state=0).fit(np.concatenate(series), list(map(len, series)))

    ours = Entry("seqkern", partial(sk.HMMClassifier().fit, [X[i] for i in rows], y[rows]), len(rows))
    yield Race(f"{len(rows)} letters of two classes", ours, [Entry("hmmlearn", theirs, len(rows))], 2, "letter")
