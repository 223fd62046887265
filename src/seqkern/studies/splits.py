"""Outer splits, which test, and inner folds, which select."""

from __future__ import annotations

import re
import warnings
from collections.abc import Collection
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np
import scipy

from seqkern.atomic import PathLike
from seqkern.errors import InputError
from seqkern.records import read_json, write_json

if TYPE_CHECKING:
    import pandas as pd

ALL = "all"
"""The split that trains on every item and tests on none."""


@dataclass(frozen=True)
class Split:
    name: str
    train: np.ndarray
    test: np.ndarray


def outer_splits(table: pd.DataFrame, folds: int, seed: int, stratified: bool = True) -> list[Split]:
    """Use the table's `split` or `fold` column. Without one, use stratified folds that keep groups whole.

    Our own folds, outer and inner, also keep equal items together. Unless `stratified`, labels are numbers.
    """
    check_labelled(table.columns)
    classes = table["label"].value_counts()
    check_classes(classes.index)
    if not stratified:
        table, classes = table.assign(label="all"), None
    if "split" in table:
        splits = [_holding_out("holdout", table["split"] == "test")]
    elif "fold" in table:
        values = sorted(set(table["fold"]), key=lambda value: (len(value), value))
        plain = all(re.fullmatch(r"[a-z0-9_]+", value) for value in values)  # fit to name a file
        splits = [_holding_out(f"fold-{v if plain else i}", table["fold"] == v) for i, v in enumerate(values)]
    else:
        if len(table) < 2 * folds and classes is None:
            raise InputError(f"There are {len(table)} items, too few for {folds} folds. Add items, or lower `folds`.")
        if classes is not None and classes.min() < folds:
            raise InputError(
                f"Class {classes.idxmin()!r} has {classes.min()} items, fewer than the {folds} folds. "
                f"Add items{', lower `folds`' if classes.min() > 3 else ''} or leave the class out."
            )
        splits = _stratified(table, np.arange(len(table)), folds, seed, grouped=_count_groups(table) > 1)
    for split in splits:
        check_sides(split.name, table["label"].iloc[split.train], table["label"].iloc[split.test])
    return splits


def article_splits(table: pd.DataFrame, folds: int, seed: int) -> list[Split]:
    """Random folds of a parallel corpus, which keep an article's translations and copies together."""
    units = _units(table, list(table.filter(["group", "original"])))
    units = np.arange(len(table)) if units is None else units
    places = np.random.default_rng(seed).permutation(units.max() + 1)[units] % folds
    return [_holding_out(f"fold-{fold}", places == fold) for fold in np.unique(places)]


def inner_splits(table: pd.DataFrame, split: Split, folds: int, seed: int, stratified: bool = True) -> list[Split]:
    """Divide the training part, keeping groups apart if the outer split does. Indices refer to the whole table."""
    table = table if stratified else table.assign(label="all")
    train = table.iloc[split.train]
    classes = train["label"].value_counts()
    if classes.min() < 2:
        raise InputError(
            f"Class {classes.idxmin()!r} has one item in the training part of {split.name}, too few to "
            "cross-validate. Add items, or leave the class out."
        )
    grouped = _count_groups(train) > 1 and not shared_groups(table, split)
    inner = _stratified(table, split.train, min(folds, classes.min()), seed, grouped)
    if stratified and any(table["label"].iloc[fold.train].nunique() < 2 for fold in inner):
        raise InputError(
            f"The training part of {split.name} has too few groups to cross-validate: a fold would train on one "
            "class. Add groups, or leave out the `group` column."
        )
    return inner


def targets_of(table: pd.DataFrame, task: str) -> np.ndarray:
    """Return the labels as a task's learners take them."""
    return table["label"].to_numpy(float if task == "regress" else str)


def shared_groups(table: pd.DataFrame, split: Split) -> set[str]:
    """Return the groups with items on both sides of a split."""
    if "group" not in table:
        return set()
    return set(table["group"].iloc[split.train]) & set(table["group"].iloc[split.test])


def save_splits(path: PathLike, splits: list[Split], count: int) -> None:
    write_json(path, {"items": count, "tests": {split.name: split.test.tolist() for split in splits}})


def load_splits(path: PathLike) -> dict[str, Split]:
    """Return the outer splits by name, and `ALL` after them."""
    stored = read_json(path)
    tests = stored["tests"] | {ALL: []}
    return {name: _holding_out(name, np.isin(np.arange(stored["items"]), test)) for name, test in tests.items()}


def _holding_out(name: str, held: pd.Series | np.ndarray) -> Split:
    return Split(name, np.flatnonzero(~held), np.flatnonzero(held))


def _count_groups(table: pd.DataFrame) -> int:
    return table["group"].nunique() if "group" in table else 0


def _stratified(table: pd.DataFrame, rows: np.ndarray, folds: int, seed: int, grouped: bool) -> list[Split]:
    from sklearn.model_selection import StratifiedGroupKFold, StratifiedKFold  # most jobs only load splits

    part = table.iloc[rows]
    units = _units(part, ["group"] * grouped + ["original"] * ("original" in part))
    if units is None:
        splitter = StratifiedKFold(folds, shuffle=True, random_state=seed)
    elif units.max() == 0:
        raise InputError("Equal items tie all the groups together, so no fold can be held out. Remove the copies.")
    else:
        splitter = StratifiedGroupKFold(min(folds, units.max() + 1), shuffle=True, random_state=seed)
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "The least populated class")
        parts = list(splitter.split(rows, part["label"], units))
    return [Split(f"fold-{i}", rows[train], rows[test]) for i, (train, test) in enumerate(parts) if len(test)]


def _units(table: pd.DataFrame, columns: list[str]) -> np.ndarray | None:
    """Number the items so that those linked by an equal value in any of `columns` have the same number."""
    if not columns:
        return None
    rows = np.arange(len(table))
    codes = [np.unique(table[name].to_numpy(str), return_index=True, return_inverse=True)[1:] for name in columns]
    ends = np.tile(rows, len(columns)), np.concatenate([firsts[inverse] for firsts, inverse in codes])
    links = scipy.sparse.coo_array((np.ones(len(ends[0])), ends), shape=(len(rows), len(rows)))
    count, components = scipy.sparse.csgraph.connected_components(links, directed=False)
    if len(columns) == 1:  # numbered by name, so that the folds don't depend on the order of the rows
        components = codes[0][1]
    return components if count < len(rows) else None


def check_labelled(columns: Collection[str]) -> None:
    if "label" not in columns:
        raise InputError("The data have no labels. Add a `label` column or a folder a class, or use `task: explore`.")


def check_classes(labels: Collection[str]) -> None:
    if len(labels) < 2:
        raise InputError(f"Every item has the label {next(iter(labels))!r}. Learning needs two classes or values.")


def check_sides(split: str, trained: Collection[str], tested: Collection[str]) -> None:
    """Take the labels on each side of a split."""
    if not (len(trained) and len(tested)):
        side = "test" if len(trained) else "training"
        raise InputError(f"{split} has no {side} items. Mark some, or leave out the `split` or `fold` column.")
    if unseen := sorted(set(tested) - set(trained)):
        others = f" So it is with {', '.join(map(repr, unseen[1:20]))}." * (len(unseen) > 1)
        raise InputError(
            f"Class {unseen[0]!r} is tested in {split} but has no training items there.{others} Check its spelling, "
            "spread it over more groups or folds, or leave it out."
        )
