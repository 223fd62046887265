import numpy as np
import pytest


@pytest.fixture
def walks():
    """Make seeded random walks of the given lengths, with values of about unit size."""
    rng = np.random.default_rng(0)
    return lambda lengths, dims=1: [rng.normal(size=(n, dims)).cumsum(axis=0) / np.sqrt(n) for n in lengths]
