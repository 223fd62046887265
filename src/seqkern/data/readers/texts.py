"""CSV and TSV tables with a text or a sequence a row."""

import operator
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Self

from seqkern.data.dataset import Kind
from seqkern.data.readers.entry import MARKS, Request, no_id_error
from seqkern.data.readers.sheet import Sheet
from seqkern.data.readers.strings import Record, kind_of_column, string_column
from seqkern.errors import InputError


@dataclass(frozen=True)
class TextTable:
    sheet: Sheet
    column: str

    @classmethod
    def of(cls, sheet: Sheet, request: Request) -> Self | None:
        """Return nothing if the table is to be read as a manifest, or as frames."""
        column = string_column(sheet.names, request)
        if column and "path" in sheet.names and request.kind is None:
            raise InputError(
                f"{sheet.path} has both path and {column}. Say which to read, as `kind: audio` or `kind: text`."
            )
        listing = "path" in sheet.names and request.kind in ("audio", "series")
        return cls(sheet, column) if column and not listing else None

    @property
    def kind(self) -> Kind:
        return kind_of_column(self.column)

    def records(self, start: int = 0, stop: int | None = None) -> Iterator[Record]:
        names = self.sheet.names
        own, text, *others = (names.index(name) if name in names else -1 for name in ("id", self.column, *MARKS))
        marks = operator.itemgetter(*others)
        for place, cells in self.sheet.rows(start, stop):
            if own >= 0 and not cells[own]:
                raise no_id_error(place)
            cells.append("")  # the cell of every column that is absent
            yield Record(place, cells[own], cells[text], marks(cells))

    def record_start(self, offset: int) -> int:
        return self.sheet.row_start(offset)
