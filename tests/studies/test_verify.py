import shutil
from pathlib import Path

import pytest

from seqkern.data.results import read_table, write_table
from seqkern.studies.verify import TOLERANCES, differences

REFERENCE = Path(__file__).parents[2] / "results/reference"
ERRORS = REFERENCE / "an4-eset/errors.tsv"


def test_every_tolerance_applies_to_a_committed_table(tmp_path):
    for name in TOLERANCES:
        (path, *_) = REFERENCE.glob(f"*/{name}")
        assert differences(Path(shutil.copy(path, tmp_path)), path) == []


@pytest.mark.parametrize(
    ("change", "found"),
    [
        (lambda table: table.assign(error_pct=table["error_pct"] + 0.1), None),
        (lambda table: table.assign(error_pct=table["error_pct"] + 1), "line 2: error_pct is"),
        (lambda table: table.assign(error_pct=float("nan")), "error_pct is nan"),
        (lambda table: table.assign(n_test=1226), "n_test"),
        (lambda table: table[1:], "other rows"),
    ],
)
def test_a_difference_is_named(change, found, tmp_path):
    write_table(tmp_path / "errors.tsv", change(read_table(ERRORS)))
    lines = differences(tmp_path / "errors.tsv", ERRORS)
    assert found in lines[0] if found else lines == []
