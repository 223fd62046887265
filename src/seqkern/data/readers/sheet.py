"""A CSV or TSV file's header, and its rows from any one of them on."""

import csv
import itertools
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from seqkern.data.readers.cells import QuoteError, split_rows
from seqkern.data.readers.columns import Columns, repeated_name
from seqkern.data.readers.lines import MAX_CHARACTERS, NUMBER, TOTAL, total_error, ungrouped
from seqkern.data.readers.spans import Block, Place, Span, blocks, line_start, placed_lines
from seqkern.errors import InputError

HEADER_LINES = 100  # the header is among this many first lines
SEPARATORS = "\t;,"  # a table of one column counts as tab-separated, so its cells may hold the others
WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods", ".numbers")
SAVE_AS = 'Save it as "CSV UTF-8".'
LOOK_AHEAD, MOST_LOOK_AHEAD = 2**20, 2**25
"""The bytes that are parsed to find where a row starts: at first, and if those leave it open."""

type Row = tuple[Place, list[str]]


@dataclass(frozen=True)
class Sheet:
    """`names` has a name for each cell of the `header`, the last at `width`. The first row starts at the byte `start`.

    A row has one of the `lengths`, with nothing past `width`.
    """

    path: Path
    separator: str
    header: list[str]
    names: list[str]
    width: int
    lengths: frozenset[int]
    start: int

    @classmethod
    def open(cls, path: Path, columns: Columns, any_header: bool = False) -> Self:
        """With `any_header`, no name need be known."""
        if path.suffix.lower() in WORKBOOKS:
            raise InputError(f"{path} is a workbook, not a text table. {SAVE_AS}")
        head = list(itertools.islice(placed_lines(Span(path), SAVE_AS), HEADER_LINES))
        texts = [text for _, text in head] or [""]
        index, separator = _above_numbers(texts) if any_header else _find_header(path, texts, columns)
        rows = _rows(Span(path, head[index][0].offset), separator)
        place, header = next(rows)
        names = columns.names(header)
        if repeated := repeated_name(names):
            raise InputError(f"{place}: two columns are named {repeated}. Rename or remove one.")
        width = max(count for count, name in enumerate(names, start=1) if name)
        first = list(itertools.islice((row for row in rows if width == 1 or row[1] != header), HEADER_LINES))
        if not first:
            raise InputError(f"{path} has a header in line {place.line}, but no rows. Add the data below it.")
        # Empty cells may trail every row. After only some, they may be what a stray separator has pushed out.
        seen = {len(cells) for _, cells in first}
        lengths = {width, len(names), *(seen if len(seen) == 1 and min(seen) > width else ())}
        return cls(path, separator, header, names, width, frozenset(lengths), first[0][0].offset)

    def rows(self, start: int = 0, stop: int | None = None) -> Iterator[Row]:
        """Yield the rows that are not blank, between two offsets at which rows start."""
        row = None
        for found in _rows(Span(self.path, max(start, self.start), stop), self.separator):
            place, cells = found
            if self.width > 1 and cells == self.header:  # joined files repeat the header
                continue
            if not self._fits(cells):
                _refuse_total(place, cells)
                raise InputError(
                    f"{place}: the row has {len(cells)} cells, but the header names {self.width}. Give it one for each "
                    f"column, put a cell that holds {self.separator!r} in double quotes, or remove the row if it is a "
                    "note."
                )
            yield (row := found)
        if row and stop is None:
            _refuse_total(*row)

    def row_start(self, offset: int) -> int:
        """Return where a row starts, soon after the byte `offset`, or where the file ends.

        A line starts either a row, or within a quoted cell. Both readings are parsed until they meet, or one fails.
        That leaves a guess only for cells of megabytes that look like rows. If it is wrong, the rows before the
        offset end within a quote, and `rows` says so.
        """
        if offset <= self.start:
            return self.start
        start = line_start(self.path, offset)
        for block in blocks(Span(self.path, start), LOOK_AHEAD, SAVE_AS):
            (outside, may_be_outside), (inside, may_be_inside) = (self._starts(block, quote) for quote in ("", '"'))
            if shared := set(outside).intersection(inside):
                return block.place(min(shared)).offset
            if may_be_outside and outside and not (may_be_inside and inside):
                return block.place(outside[0]).offset
            if may_be_inside and inside and not may_be_outside:
                return block.place(inside[0]).offset
            if block.last or len(block.text) > MOST_LOOK_AHEAD or not (may_be_outside or may_be_inside):
                return block.place((max(outside, inside, key=len) or [0])[0]).offset
            block.used = 0
        return start

    def _starts(self, block: Block, quote: str) -> tuple[list[int], bool]:
        """Return the lines that start rows if `quote` comes before the block, and whether that reading holds."""
        starts = []
        try:
            for line, cells in split_rows(quote + block.text if block.text else "", self.separator):
                if (line or not quote) and any(cells):
                    starts.append(line)
                    if not self._fits(cells):
                        return starts, False
        except QuoteError as error:
            return starts + [error.line] * bool(error.line or not quote), error.unclosed and not block.last
        return starts + [block.used] * block.last, True

    def _fits(self, cells: list[str]) -> bool:
        return len(cells) == self.width or (len(cells) in self.lengths and not any(cells[self.width :]))


def _rows(span: Span, separator: str) -> Iterator[Row]:
    for block in blocks(span, remedy=SAVE_AS):
        try:
            for line, cells in split_rows(block.text, separator):
                if any(cells):
                    yield block.place(line), cells
        except QuoteError as error:
            block.used = error.line
            if error.unclosed and block.last and span.stop is not None:
                raise uncut_error(block.place(error.line)) from None
            if block.last or not error.unclosed:
                raise InputError(
                    f"{block.place(error.line)}: a cell opens with a double quote, but doesn't end with one. Close the "
                    "quote. If it is part of the text, quote the whole cell and double the quotes inside: "
                    '"""Yes"", she said".'
                ) from None


def uncut_error(where: object) -> InputError:
    return InputError(
        f"{where}: a cell opens with a double quote, and is still open where the file was cut into parts. If the "
        "closing quote is missing, add it. If the cell holds many lines that look like rows, save the table as "
        "JSON Lines."
    )


def _refuse_total(place: Place, cells: list[str]) -> None:
    words = [cell for cell in cells if cell and not re.fullmatch(NUMBER, ungrouped(cell))]
    if len(words) == 1 and TOTAL.fullmatch(words[0]):
        raise total_error(place.span.path, place.line, words[0])


def _above_numbers(lines: Sequence[str]) -> tuple[int, str]:
    """Return the last filled line before the first that holds a number, and its separator."""
    filled = [index for index, line in enumerate(lines) if line.strip(SEPARATORS + '" \n')]
    numeric = re.compile(r"(^|[\t;,])[\s\"]*[-+.,]?\d[^\t;,A-Za-z]*([eE][-+]?\d+)?[\s\"]*($|[\t;,])")
    start = next((above for above, below in itertools.pairwise(filled) if numeric.search(lines[below])), filled[0])
    return start, next((mark for mark in SEPARATORS if mark in lines[start]), "\t")


def _find_header(path: Path, lines: Sequence[str], columns: Columns) -> tuple[int, str]:
    """Return the first line, counted from 0, and the separator that give the most known names."""
    csv.field_size_limit(MAX_CHARACTERS)
    found = {}
    for start, line in enumerate(lines):
        for separator in SEPARATORS:
            cells = next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])
            found[start, separator] = set(filter(None, map(columns.known, set(cells))))
    start, separator = max(found, key=lambda key: (not columns.missing(found[key]), len(found[key])))
    if not found[start, separator]:
        raise InputError(
            f"{path} has no header. Start it with a row of column names, separated by commas, semicolons or tabs: "
            f"{', '.join(columns.missing(set()) or columns.optional)}."
        )
    if missing := columns.missing(found[start, separator]):
        raise InputError(
            f"{path}, line {start + 1}: the header {lines[start].rstrip()[:200]!r} lacks the column "
            f"{', '.join(missing)}. Add it, or rename a column."
        )
    return start, separator
