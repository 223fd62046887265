"""Folds and units of overlapping windows."""

import numpy as np
import pandas as pd
import pytest
from reference.leaks import saved_table, windows

from seqkern.config import Study
from seqkern.data.dataset import About, Dataset
from seqkern.data.store import ItemStore
from seqkern.errors import InputError
from seqkern.studies import units
from seqkern.studies.planning import Planner
from seqkern.studies.splits import inner_splits, load_splits, outer_splits, save_splits, shared_groups
from seqkern.studies.supervised.planning import split_notes


def drawn(table, stratified=True):
    """Return the outer and the inner folds, having checked each pair of windows for a leak."""
    outer = outer_splits(table, 5, 0, stratified)
    inner = [fold for split in outer for fold in inner_splits(table, split, 5, 0, stratified)]
    names, starts, ends = table["recording"].to_numpy(str), *table[["start", "end"]].to_numpy(float).T
    overlap = (names[:, None] == names) & (starts[:, None] < ends) & (ends[:, None] > starts)
    assert sorted(np.concatenate([split.test for split in outer])) == list(range(len(table)))
    for split in outer + inner:
        assert not overlap[np.ix_(split.train, split.test)].any()
        assert overlap[np.ix_(split.left_out, split.test)].any(axis=1).all()
        assert not stratified or set(table["label"][split.train]) == set(table["label"])
    return outer, inner


def count_units(table, splits):
    return len(set(units.tested_units(pd.concat(table.iloc[split.test].assign(split=split.name) for split in splits))))


def notes(folder, table, splits):
    planner = Planner(Study("s", "classify", 0), About("audio", ""), table, ItemStore(folder / "items"), splits)
    return " ".join(split_notes(planner))


@pytest.mark.parametrize("stratified", [True, False])
def test_recordings_stay_whole_however_their_paths_are_spelt(tmp_path, stratified):
    (tmp_path / "sub").mkdir()
    paths = [f"{'sub/../' * (row % 2)}{row // 10}.wav" for row in range(120)]
    table = saved_table(tmp_path, windows(tmp_path, [1, 2] * 6, 10, path=paths))
    outer, inner = drawn(table, stratified)
    assert not any(set(split.train // 10) & set(split.test // 10) for split in outer + inner)
    assert count_units(table, outer) == 12
    assert "block" not in notes(tmp_path, table, outer)


@pytest.mark.parametrize(
    ("recordings", "labels"),
    [
        (1, list("ab") * 60),
        (1, ["a"] * 60 + ["b"] * 60),
        (1, ["a"] * 50 + ["b"] * 20 + ["a"] * 50),
        (3, np.repeat(list("abc"), 40)),
        (6, np.repeat(list("ababac"), 20)),
    ],
)
def test_too_few_recordings_are_cut_into_blocks(tmp_path, recordings, labels):
    table = saved_table(tmp_path, windows(tmp_path, range(recordings), 120 // recordings, label=labels))
    outer, _ = drawn(table)
    assert all(set(table["label"][split.test]) == set(labels) for split in outer)
    assert 5 <= count_units(table, outer) <= 20
    assert "blocks of time" in notes(tmp_path, table, outer)
    save_splits(tmp_path / "splits", outer, len(table))
    assert all(np.array_equal(load_splits(tmp_path / "splits")[split.name].train, split.train) for split in outer)


def test_a_regression_on_one_recording_has_blocks(tmp_path):
    table = saved_table(tmp_path, windows(tmp_path, [0], 100, label=range(100)))
    assert [split.test.tolist() for split in drawn(table, False)[0]] == np.arange(100).reshape(5, 20).tolist()


def test_inner_folds_alone_may_need_blocks(tmp_path):
    table = saved_table(tmp_path, windows(tmp_path, "abcabc", 20))
    outer, inner = drawn(table)
    assert not any(shared_groups(table, split, "recording") for split in outer)
    assert any(len(split.left_out) for split in inner)
    assert "Inner folds have too few recordings" in notes(tmp_path, table, outer)


@pytest.mark.parametrize(("recordings", "group_size", "count"), [(12, 20, 6), (12, 5, 12), (1, 20, 5)])
def test_groups_and_recordings_combine(tmp_path, recordings, group_size, count):
    columns = {"group": np.arange(120) // group_size, "label": list("ab") * 60}
    table = saved_table(tmp_path, windows(tmp_path, range(recordings), 120 // recordings, **columns))
    outer, inner = drawn(table)
    assert not any(shared_groups(table, split) for split in outer + inner)
    assert any(shared_groups(table, split, "recording") for split in outer) == (recordings == 1)
    assert count_units(table, outer) == count


def test_a_lone_tested_recording_counts_by_block(tmp_path):
    columns = {"label": list("ab") * 40, "split": ["train"] * 40 + ["test"] * 40}
    table = saved_table(tmp_path, windows(tmp_path, range(2), 40, **columns))
    assert count_units(table, outer_splits(table, 5, 0)) == 5


def test_a_class_whose_windows_all_overlap_is_refused(tmp_path):
    with pytest.raises(InputError, match="none is left to train on"):
        outer_splits(saved_table(tmp_path, windows(tmp_path, "ab", 5)), 5, 0)


def test_series_that_were_cut_beforehand_are_linked_by_their_content(tmp_path):
    rng = np.random.default_rng(0)
    recordings, order = rng.normal(size=(6, 200, 2)), rng.permutation(60)
    series = [recordings[row // 10, 15 * (row % 10) :][:40] for row in order] + [np.zeros((40, 2)), np.zeros((30, 2))]
    table = pd.DataFrame({"id": [*order, 60, 61]}).astype(str)
    found = saved_table(tmp_path, Dataset(About("series", ""), table, series))
    assert found["recording"].nunique() == 8
    assert (found["recording"][:60].astype(int) // 10).tolist() == (order // 10).tolist()
    assert found["start"][:60].astype(int).tolist() == (15 * (order % 10)).tolist()


def test_windows_of_a_coarse_sensor_are_linked_too(tmp_path):
    recordings = np.round(0.6 * np.random.default_rng(0).normal(size=(12, 130, 1)).cumsum(axis=1))
    series = [recording[start : start + 80] for recording in recordings for start in range(0, 55, 5)]
    table = pd.DataFrame({"id": range(len(series))}).astype(str)
    assert saved_table(tmp_path, Dataset(About("series", ""), table, series))["recording"].nunique() == 12
