"""The `values` of a view: a row of a table's numbers for each item, as a series of one frame."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import pandas as pd

from seqkern.atomic import PathLike
from seqkern.data.dataset import Item
from seqkern.data.joins import Join, group_key
from seqkern.data.readers.columns import Columns, column_key
from seqkern.data.readers.contents import CONTENTS
from seqkern.data.readers.entry import MARKS, Entry
from seqkern.data.readers.lines import MISSING
from seqkern.data.spreadsheet import parse_numbers, read_spreadsheet
from seqkern.errors import InputError

KEYS = ("id", "path", "group")
"""A table of its own is joined by the first of these columns that it has."""


def read_values(view: str, path: PathLike, values: Sequence[str], columns: Mapping[str, str]) -> Join:
    table, numbers = _read(path, values, columns, one_of=KEYS)
    key = next(key for key in KEYS if key in table)
    names = table[key].str.replace("\\", "/") if key == "path" else table[key]
    names = names.map(group_key) if key == "group" else names
    if len(repeated := table[key][names.duplicated()]):
        raise InputError(
            f"{path}, line {repeated.index[0]}: {repeated.iloc[0]} has a row already. Keep one, or give each its own "
            "id."
        )
    return Join(view, dict(zip(names, numbers, strict=True)), grouped=key == "group")


@dataclass
class OwnValues:
    """Numbers in the very rows that give the items."""

    view: str
    values: Sequence[str]
    columns: Mapping[str, str]
    _tables: dict[Path, dict[int, Item]] = field(default_factory=dict, init=False)

    def find(self, entry: Entry) -> Item:
        if (row := entry.row) is None:
            raise InputError(
                f"The view {self.view} is read from the table that gives the items, but {entry.id} is in none. Name "
                f"the view's table: as its `data` in a study, or as --view {self.view}=FILE to predict."
            )
        if row.path not in self._tables:
            table, numbers = _read(row.path, self.values, self.columns)
            if entry.kind == "series" and not entry.origin:
                self._check_constant(row.path, table, numbers[:, 0])
            self._tables[row.path] = dict(zip(table.index, numbers, strict=True))
        return self._tables[row.path][row.line]

    def _check_constant(self, path: Path, table: pd.DataFrame, numbers: np.ndarray) -> None:
        """A table of frames has many rows for an item."""
        _, firsts, owners = np.unique(table.get("id", [""] * len(table)), return_index=True, return_inverse=True)
        for row, column in np.argwhere(numbers != numbers[firsts[owners]])[:1]:
            raise InputError(
                f"{path}, line {table.index[row]}: {self.values[column]} changes within a series, but the view "
                f"{self.view} takes one number for each item. Leave it out of `values`."
            )


def _read(
    path: PathLike, values: Sequence[str], columns: Mapping[str, str], one_of: tuple[str, ...] = ()
) -> tuple[pd.DataFrame, np.ndarray]:
    names = tuple(map(column_key, values))
    renamed = {key: columns[key] for key in KEYS if key in columns}
    table = read_spreadsheet(path, Columns(names, (*CONTENTS, *MARKS), one_of, renamed))
    numbers = np.column_stack(
        [_numbers(path, table[name].rename(value)) for name, value in zip(names, values, strict=True)]
    )
    return table, numbers[:, None, :]


def _numbers(path: PathLike, column: pd.Series) -> pd.Series:
    given = column[(column != "") & ~column.isin(MISSING)]
    if len(given) and all(re.search(r"[^\W\d]", cell[0]) for cell in given):
        raise InputError(
            f"{path}: the column {column.name} holds categories, such as {given.iloc[0]!r}. Code them as numbers: 0 "
            "and 1 for two, or a column of 0 and 1 for each of more."
        )
    numbers = parse_numbers(path, column)
    for line in numbers.index[numbers.isna()][:1]:
        raise InputError(f"{path}, line {line}: {column.name} is empty. Fill it in, or leave it out.")
    return numbers
