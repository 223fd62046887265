import numpy as np
import pytest
from numpy.testing import assert_array_equal

from seqkern.data.series import as_series, joined
from seqkern.errors import InputError

FRAMES = np.arange(6.0).reshape(3, 2)


def among_many(x):
    return [FRAMES] * 299 + [x]


def test_arrays_in_the_right_form_are_not_copied():
    assert all(x is FRAMES for x in as_series(among_many(FRAMES)))


@pytest.mark.parametrize(
    "x",
    [
        FRAMES.tolist(),
        FRAMES.astype(np.int64),
        FRAMES.astype(">f8"),
        np.asfortranarray(FRAMES),
        np.repeat(FRAMES, 2, axis=0)[::2],
        np.vstack([FRAMES, [np.nan, np.nan]]),
        np.ma.masked_greater(np.vstack([FRAMES, [9, 9]]), 8),
    ],
)
def test_one_series_in_another_form_is_converted(x):
    assert_array_equal(joined(as_series(among_many(x))), np.tile(FRAMES.ravel(), 300))


@pytest.mark.parametrize(
    ("x", "fault"),
    [
        (np.array([[0.0, 1.0], [np.inf, 1.0]]), "has NaN or infinity at frame 1"),
        (np.empty((0, 2)), "has no frames"),
        (np.zeros((3, 4)), "has 4 dimensions"),
        (np.zeros((3, 2, 1)), "has shape"),
    ],
)
def test_one_faulty_series_is_named(x, fault):
    with pytest.raises(InputError, match=rf"X\[299\] {fault}"):
        as_series(among_many(x))
