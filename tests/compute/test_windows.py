import numpy as np
import pytest
from numpy.lib.stride_tricks import sliding_window_view
from numpy.testing import assert_array_equal
from reference.strings import strings

from seqkern.compute.letters import Job, encode
from seqkern.compute.windows import PIECE, add_comparisons


def compared(job, length, weights):
    out = job.zeros()
    add_comparisons(job, encode(job.strings, length), length, weights, out)
    return job.finish(out)


def slow(x, y, length, weights):
    a, b = (sliding_window_view(np.array(list(text)), length) for text in (x, y))
    counts = np.bincount((a[:, None] != b).sum(axis=2).ravel())
    return sum(int(count) * weight for count, weight in zip(counts, weights, strict=False))


@pytest.mark.parametrize("wide", [False, True], ids=["bytes", "wide letters"])
@pytest.mark.parametrize(("length", "farthest"), [(1, 1), (2, 0), (7, 3), (30, 15), (31, 16), (64, 40), (64, 64)])
def test_weights_of_many_bytes_at_any_distance(length, farthest, wide):
    weights = np.random.default_rng(0).integers(2**30, size=farthest + 1).tolist()
    X = strings(5, "ab", (length, length + 2 * PIECE)) + ["".join(map(chr, range(50, 350)))] * wide
    expected = np.array([[slow(x, y, length, weights) for y in X] for x in X])
    assert_array_equal(compared(Job.between(X, None), length, weights), expected)
    assert_array_equal(compared(Job.between(X[:2], X), length, weights), expected[:2])
    assert_array_equal(compared(Job.within(X), length, weights), expected.diagonal())


def test_full_pieces_of_full_bytes_do_not_overflow():
    X = ["a" * (PIECE + 3)] * 2
    assert_array_equal(compared(Job.between(X, None), 4, [2**16 - 1]), np.full((2, 2), PIECE**2 * (2**16 - 1)))
