import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=40, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def shared_data():
    """The folder of real data sets that SEQKERN_DATA names."""
    folder = os.environ.get("SEQKERN_DATA")
    if not folder:
        pytest.skip("needs the real data sets: set SEQKERN_DATA")
    return Path(folder).resolve()
