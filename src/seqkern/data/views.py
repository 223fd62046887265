"""Other data about a study's items."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

lazy import pandas as pd

from seqkern.atomic import PathLike
from seqkern.data.dataset import About, Item, Kind
from seqkern.data.joins import Join
from seqkern.data.languages import language_code
from seqkern.data.readers.columns import column_key
from seqkern.data.readers.dispatch import checked_request, data_name, read_data, read_new, read_parts
from seqkern.data.readers.entry import MARKS, Entry
from seqkern.errors import InputError
from seqkern.records import read_json
lazy from seqkern.data.values import OwnValues, read_values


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

    def finder(self, path: PathLike | None, predicted: Sequence[PathLike]) -> Callable[[Entry], Item]:
        """Return what finds the view of an item to predict: in `path`, or else in the `predicted` tables."""
        about, columns = self.about, self.about.columns or {}
        if not self.values:
            items = read_new([path] if path else predicted, about, columns=columns, dimensions=about.dimensions)
            return Join(self.name, dict(items)).find
        if path:
            return read_values(self.name, path, self.values, columns).find
        return OwnValues(self.name, self.values, columns).find


@dataclass(frozen=True)
class Source:
    """The keys that say how to read a study's data, or a view's."""

    data: str | None = None
    test: str | None = None
    kind: Kind | None = None
    columns: dict[str, str] | None = None
    language: str | None = None
    sample_rate: int | None = None

    @property
    def paths(self) -> list[Path]:
        return [Path(path).expanduser() for path in (self.data, self.test) if path]


def read_view(
    name: str, view: Source, values: Sequence[str], study: Source, table: pd.DataFrame
) -> tuple[About, list[Item]]:
    """Return an item for each row of the study's `table`: the columns `values`, or else what `read_data` finds."""
    path, theirs = (view.paths or study.paths)[0], checked_request(None, study.columns).columns
    own = path.resolve() in map(Path.resolve, study.paths)
    shared = {key: typed for key, typed in theirs.items() if own or (values and key == "group")}
    columns = shared | dict(checked_request(None, view.columns).columns)
    marks = [*MARKS, *(names[mark] for names in (theirs, columns) for mark in MARKS if mark in names)]
    about = About("series", data_name(path), dimensions=values, columns=columns or None)
    _refuse_marks(name, values, marks)
    if not view.data:
        entries = read_parts(path, study.test and study.paths[1], checked_request(study.kind, theirs))
        return about, list(map(OwnValues(name, values, columns).find, entries))
    if values:
        join = read_values(name, path, values, columns)
    else:
        if own:
            _refuse_marks(name, [columns[key] for key in ("text", "sequence") if key in columns], marks)
        about, join = _read_items(name, path, replace(view, columns=about.columns))
        _refuse_marks(name, about.dimensions, marks)
    return about, list(map(join.exact, table["id"], table.get("group", [""] * len(table)), strict=True))


def _read_items(name: str, path: Path, view: Source) -> tuple[About, Join]:
    try:
        data = read_data(path, kind=view.kind, columns=view.columns, sample_rate=view.sample_rate)
    except InputError as error:
        raise InputError(f"{error} For a row of numbers an item, list the view's columns as `values`.") from None
    dimensions = data.table.attrs.get("dimensions", ())
    language = language_code(view.language or "")
    about = replace(data.about, language=language, dimensions=dimensions, columns=view.columns)
    return about, Join(name, dict(zip(data.table["id"], data.items, strict=True)))


def _refuse_marks(view: str, read: Iterable[str], marks: Iterable[str]) -> None:
    keys = set(map(column_key, marks))
    if column := next((column for column in read if column_key(column) in keys), None):
        raise InputError(
            f"The view {view} reads the column {column}, which says what is to be predicted or tested. Leave it out "
            "of the view, or rename it if it holds something else."
        )
