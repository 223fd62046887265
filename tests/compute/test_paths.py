import numpy as np
import pytest
from numpy.testing import assert_allclose
from reference import alignment as slow

from seqkern.compute.paths import dtw_path, soft_alignment
from seqkern.errors import InputError


@pytest.mark.parametrize("band", [None, 1, 2])
@pytest.mark.parametrize("lengths", [(1, 1), (1, 4), (5, 3), (5, 6)])
def test_the_path_is_a_best_one(lengths, band, walks):
    x, y = walks(lengths, 2)
    path, distance = dtw_path(x, y, band=band)
    assert list(map(tuple, path)) in slow.every_path(*lengths)
    assert slow.in_window(x, y, *path.T, band).all()
    assert_allclose(distance, slow.listed_dtw(x, y, band))
    assert_allclose(distance**2, slow.squared_distances(x, y, *path.T).sum())


@pytest.mark.parametrize("plain", [False, True])
@pytest.mark.parametrize("band", [None, 2])
@pytest.mark.parametrize("sigma", [1e-9, 0.3, 50.0])
def test_shares_agree_with_a_list_of_every_path(sigma, band, plain, walks):
    x, y = walks([5, 4], 2)
    actual = soft_alignment(x, y, sigma, band=band, plain=plain)
    assert_allclose(actual, slow.soft_alignment(x, y, sigma, band, plain), atol=1e-12)


def test_refuses_a_band_that_holds_no_path(walks):
    with pytest.raises(InputError, match="band above 3"):
        soft_alignment(*walks([2, 5]), 1.0, band=3)


def test_refuses_a_huge_table():
    with pytest.raises(InputError, match="cells"):
        dtw_path(np.zeros((6000, 1)), np.zeros((6000, 1)))
