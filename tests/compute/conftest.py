import numpy as np
import pytest

from seqkern.compute import alignment
from seqkern.errors import InputError


@pytest.fixture(scope="session", params=["cpu", "cuda"])
def device(request):
    try:
        alignment.dtw([np.zeros((1, 1))], None, device=request.param)
    except InputError as error:
        pytest.skip(str(error))
    return request.param


@pytest.fixture
def walks():
    """Make seeded random walks of the given lengths, with values of about unit size."""
    rng = np.random.default_rng(0)
    return lambda lengths, dims=1: [rng.normal(size=(n, dims)).cumsum(axis=0) / np.sqrt(n) for n in lengths]
