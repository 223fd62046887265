import numpy as np
import pandas as pd
import pytest

from seqkern.data.dataset import About, Dataset
from seqkern.data.results import read_table
from seqkern.errors import InputError
from seqkern.studies.saving import save_dataset
from seqkern.studies.splits import Split, inner_splits, load_splits, outer_splits, save_splits, shared_groups

TABLE = pd.DataFrame({"label": list("abc") * 40, "group": np.repeat(list("pqrstuvwxy"), 12)})


def test_default_folds_test_each_item_once_and_keep_groups_apart():
    splits = outer_splits(TABLE, 5, seed=0)
    assert sorted(np.concatenate([split.test for split in splits])) == list(range(120))
    for split in splits:
        inner = inner_splits(TABLE, split, 4, seed=0)
        assert sorted(np.concatenate([fold.test for fold in inner])) == list(split.train)
        assert not any(shared_groups(TABLE, fold) for fold in [split, *inner])
        assert not any(set(fold.train) & set(split.test) for fold in inner)


def test_inner_folds_share_groups_where_the_outer_split_does():
    table = TABLE.assign(split=np.where(np.arange(120) % 12 < 3, "test", "train"))
    (split,) = outer_splits(table, 5, seed=0)
    assert len(shared_groups(table, split)) == 10
    assert all(shared_groups(table, fold) for fold in inner_splits(table, split, 5, seed=0))


def test_given_folds_are_used_and_stored(tmp_path):
    save_splits(tmp_path / "s.json", outer_splits(TABLE.assign(fold=["10"] * 60 + ["9"] * 60), 5, seed=0), 120)
    splits = load_splits(tmp_path / "s.json")
    assert {name: list(split.test) for name, split in splits.items()} == {
        "fold-9": list(range(60, 120)),
        "fold-10": list(range(60)),
        "all": [],
    }


@pytest.mark.parametrize(
    ("table", "message"),
    [
        (TABLE.assign(label="a"), "two classes"),
        (TABLE.assign(label=["rare"] * 3 + ["a"] * 117), "'rare' has 3 items, fewer than the 5 folds"),
        (TABLE.assign(split="train"), "no test items"),
        (TABLE.assign(split=["test", "train", "train"] * 40), "'a' is tested in holdout but has no training"),
    ],
)
def test_data_that_cannot_be_split_are_refused(table, message):
    with pytest.raises(InputError, match=message):
        outer_splits(table, 5, seed=0)


def test_the_only_item_of_a_class_is_never_held_out():
    table = pd.DataFrame({"label": list("aaabbbc")})
    folds = inner_splits(table, Split("all", np.arange(7), np.arange(0)), 5, seed=0)
    assert sorted(np.concatenate([fold.test for fold in folds])) == list(range(6))
    assert all(6 in fold.train for fold in folds)
    assert inner_splits(table, Split("few", np.array([0, 1, 3]), np.arange(0)), 5, seed=0) == []


@pytest.mark.parametrize("columns", [["label"], ["label", "group"]])
def test_equal_items_stay_in_one_fold(columns, tmp_path):
    texts = [f"text {i % 12 if i < 24 else i - i % 2}" for i in range(120)]
    dataset = Dataset(About("text", ""), TABLE[columns].assign(id=list(map(str, range(120)))), texts)
    save_dataset(dataset, tmp_path / "items", tmp_path / "table", tmp_path / "about")
    table = read_table(tmp_path / "table")
    for split in outer_splits(table, 3, seed=0):
        for fold in [split, *inner_splits(table, split, 3, seed=0)]:
            assert not {texts[i] for i in fold.train} & {texts[i] for i in fold.test}
            assert not shared_groups(table, fold)
