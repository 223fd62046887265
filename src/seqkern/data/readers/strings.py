"""Files of many strings, which can be read from any item on."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Protocol

from seqkern.data.dataset import Kind
from seqkern.data.readers.entry import Entry, File, Request, TableRow
from seqkern.data.readers.spans import Place


@dataclass(slots=True)
class Record:
    """A string, its own `id` if it has one, and a cell for each of `MARKS`."""

    place: Place
    id: str
    text: str
    marks: tuple[str, ...]


class Strings(Protocol):
    @property
    def kind(self) -> Kind: ...

    def records(self, start: int = 0, stop: int | None = None) -> Iterator[Record]:
        """Yield the items between two offsets that `record_start` gave."""

    def record_start(self, offset: int) -> int:
        """Return where an item starts, soon after the byte `offset`, or where the file ends."""


def read_strings(file: File, strings: Strings, separator: str = "") -> Iterator[Entry]:
    """Only a table has a `separator`."""
    for count, record in enumerate(strings.records(), start=1):
        entry = as_entry(record, file.id(record.id) if record.id else f"{file.name}:{count}", strings.kind)
        if separator:
            entry.row = TableRow(file.path, record.place.line, separator)
        yield entry


def as_entry(record: Record, name: str, kind: Kind) -> Entry:
    label, group, split, fold = record.marks
    return Entry(
        name, kind, record.text, record.place.span.path, f"line {record.place.line}", label, group, split, fold
    )


def string_column(names: Sequence[str], request: Request) -> str | None:
    wanted = ("sequence", "text") if request.kind == "biosequence" else ("text", "sequence")
    return next((name for name in wanted if name in names), None)


def kind_of_column(column: str) -> Kind:
    return "biosequence" if column == "sequence" else "text"
