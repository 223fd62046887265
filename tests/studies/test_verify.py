import shutil
from pathlib import Path

import pandas as pd
import pytest

from seqkern.data.results import read_table, write_table
from seqkern.studies.verify import differences, verify

REFERENCE = Path(__file__).parents[2] / "results/reference"
ERRORS = REFERENCE / "an4-eset/errors.tsv"


def test_every_file_counts_in_both_directions(tmp_path):
    results = shutil.copytree(REFERENCE, tmp_path / "results")
    names = [path.relative_to(results) for path in results.rglob("*.*")]
    assert verify(results, names, REFERENCE) == []
    assert "was not made" in verify(results, names[1:], REFERENCE)[0]
    assert "is missing" in verify(results, [*names, Path("new.tsv")], REFERENCE)[0]
    assert "holds no results" in verify(results, [], tmp_path / "nowhere")[0]
    tables = [name for name in names if name.suffix == ".tsv"]
    for name in tables:
        (results / name).write_text("garbage\n")
    assert len(verify(results, names, REFERENCE)) == len(tables)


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


@pytest.mark.parametrize(
    ("words", "weights", "found"),
    [
        ("bacd", [0.9, 0.899, 0.5, 0.499], None),
        ("abde", [0.9, 0.899, 0.5, 0.499], None),
        ("aecd", [0.9, 0.899, 0.5, 0.499], "lacks 'b'"),
        ("abcd", [0.9, 0.8, 0.5, 0.499], "weight is 0.8"),
    ],
)
def test_only_near_ties_may_change_a_ranking(words, weights, found, tmp_path):
    table = pd.DataFrame({"label": "1", "rank": range(4), "word": list("abcd"), "weight": [0.9, 0.899, 0.5, 0.499]})
    write_table(tmp_path / "old.tsv", table)
    write_table(tmp_path / "kmers.tsv", table.assign(word=list(words), weight=weights))
    lines = differences(tmp_path / "kmers.tsv", tmp_path / "old.tsv")
    assert found in lines[0] if found else lines == []


@pytest.mark.parametrize(("moved", "count"), [(3, 0), (40, 1)])
def test_a_few_items_may_move_to_a_new_cell_of_the_confusion_table(tmp_path, moved, count):
    reference = REFERENCE / "an4-eset/confusion.tsv"
    table = read_table(reference)
    row = table["n"].idxmax()
    table.loc[len(table)] = table.loc[row].to_dict() | {"predicted": "?", "n": moved}
    table.loc[row, "n"] -= moved
    write_table(tmp_path / reference.name, table)
    assert len(differences(tmp_path / reference.name, reference)) == count
