"""Other data about a study's items, joined to them by id."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

import numpy as np

from seqkern.atomic import PathLike
from seqkern.data.dataset import About, Item, Kind
from seqkern.data.languages import language_code
from seqkern.data.readers.columns import Columns, column_key
from seqkern.data.readers.dispatch import read_data, read_new
from seqkern.data.readers.entry import MARKS
from seqkern.errors import InputError
from seqkern.records import read_json


@dataclass(frozen=True)
class View:
    """A feature set of some data. The study's own have no `name`. `values` are the columns of a table of numbers."""

    name: str
    about: About
    features: str
    values: Sequence[str] = ()

    @classmethod
    def from_dict(cls, stored: Mapping[str, Any]) -> Self:
        return cls(**{**stored, "about": About(**stored["about"])})

    @classmethod
    def load(cls, path: PathLike) -> Self:
        return cls.from_dict(read_json(path))

    def read_new(self, path: PathLike) -> dict[str, Item]:
        about = self.about
        if self.values:
            return read_numbers(path, self.values, about.columns)
        return dict(read_new([path], about, columns=about.columns, dimensions=about.dimensions))


def read_view(
    path: PathLike,
    values: Sequence[str] = (),
    kind: Kind | None = None,
    columns: dict[str, str] | None = None,
    language: str = "",
) -> tuple[About, dict[str, Item]]:
    """Return the items by id: rows of the columns `values`, or without any, what `read_data` finds."""
    if values:
        return About("series", Path(path).name, dimensions=values, columns=columns), read_numbers(path, values, columns)
    try:
        data = read_data(path, kind=kind, columns=columns)
    except InputError as error:
        raise InputError(f"{error} For a row of numbers an item, list the view's columns as `values`.") from None
    dimensions = data.table.attrs.get("dimensions", ())
    about = replace(data.about, language=language_code(language), dimensions=dimensions, columns=columns)
    return about, dict(zip(data.table["id"], data.items, strict=True))


def read_numbers(path: PathLike, values: Sequence[str], columns: Mapping[str, str] | None) -> dict[str, Item]:
    """Return each row's numbers as a series of one frame, under its id, or else its path."""
    from seqkern.data.spreadsheet import parse_numbers, read_spreadsheet  # pandas is slow to import

    names, renamed = [column_key(value) for value in values], dict(columns or {})
    for name in set(names) & {column_key(renamed.get(mark, mark)) for mark in MARKS}:
        raise InputError(f"{path}: the column {name} says what is to be predicted or tested. Leave it out of `values`.")
    table = read_spreadsheet(path, Columns(tuple(names), one_of=("id", "path"), renamed=renamed))
    ids = table["id"] if "id" in table else table["path"].str.replace("\\", "/")
    if len(repeated := ids[ids.duplicated()]):
        raise InputError(
            f"{path}, line {repeated.index[0]}: {repeated.iloc[0]} has a row already. Give each its own id."
        )
    numbers = np.column_stack([parse_numbers(path, table[name]) for name in names])
    for row, column in np.argwhere(np.isnan(numbers))[:1]:
        raise InputError(f"{path}, line {table.index[row]}: {values[column]} is empty. Fill it in, or leave it out.")
    return dict(zip(ids, numbers[:, None, :], strict=True))


def by_id(ids: Iterable[str], items: Mapping[str, Item], view: str) -> list[Item]:
    try:
        return [items[name] for name in ids]
    except KeyError as error:
        raise InputError(
            f"The view {view} has no item {error.args[0]}. Its ids look like {next(iter(items))}. Give both the data "
            "and the view a column id, with the same ids."
        ) from None
