"""What a format's reader is asked, and what it yields."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from seqkern.data.dataset import Item, Kind
from seqkern.data.series import as_series
from seqkern.errors import InputError

MARKS = ("label", "group", "split", "fold")
"""What a source may say about an item."""


@dataclass(frozen=True)
class Request:
    """The user's settings, the labels met so far, and the names of a model's dimensions, which may be empty."""

    kind: Kind | None = None
    columns: Mapping[str, str] = field(default_factory=dict)
    predicting: bool = False
    classes: frozenset[str] = frozenset()
    dimensions: tuple[str, ...] = ()

    @property
    def dims(self) -> int | None:
        return len(self.dimensions) or None


@dataclass(frozen=True)
class File:
    """A file and its name in ids. It is `listed` if a folder or manifest led to it, and `alone` if it is all."""

    path: Path
    name: str
    listed: bool = False
    alone: bool = True

    def id(self, own: str) -> str:
        """Return the id of an item that the file calls `own`."""
        return own if self.alone and not self.listed else f"{self.name}:{own}"


@dataclass(frozen=True)
class Segment:
    """A part of a recording, in seconds, yet to be read."""

    start: float | None = None
    end: float | None = None


@dataclass(slots=True)
class TableRow:
    path: Path
    line: int
    separator: str


@dataclass(slots=True)
class Entry:
    """An item, which lies at `place` in the file `path`. `origin` is the row of the manifest that lists that file.

    `row` is the row of a table that gives the item, or its first frame.
    """

    id: str
    kind: Kind
    item: Item | Segment
    path: Path
    place: str = ""
    label: str = ""
    group: str = ""
    split: str = ""
    fold: str = ""
    origin: str = ""
    dimensions: tuple[str, ...] = ()
    row: TableRow | None = None

    @property
    def where(self) -> str:
        return self.origin or (f"{self.path}, {self.place}" if self.place else str(self.path))


def no_id_error(where: object) -> InputError:
    return InputError(f"{where}: the row has no id. Give every row one, or remove the column.")


def no_items_error(path: Path) -> InputError:
    return InputError(f"{path} holds no items. Copy it again, or leave it out.")


def frames(values: np.ndarray, path: Path, item: str) -> np.ndarray:
    """Return a float64 (frames, dims) array without its padding. `item` names it in an error."""
    if values.size and np.isfinite(values).all():
        return values
    try:
        return as_series([values])[0]
    except InputError as error:
        raise InputError(str(error).replace("X[0]", f"{path}, {item}", 1)) from None
