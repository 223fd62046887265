"""Users' CSV and TSV tables, as people type them and as spreadsheets save them."""

import csv
import gzip
import re
import unicodedata
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from seqkern.atomic import PathLike
from seqkern.errors import InputError

MAX_BYTES = 2**30  # after unzipping
HEADER_LINES = 100  # the header is among this many first lines
SEPARATORS = "\t;,"  # a table of one column counts as tab-separated, so its cells may hold the others
WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods", ".numbers")
SAVE_AS = 'Save it as "CSV UTF-8".'
NUMBER = r"[+-]?([0-9]+[.,]?[0-9]*|[.,][0-9]+)([eE][+-]?[0-9]+)?"
THOUSANDS = r"[+-]?[1-9][0-9]{0,2}[.,][0-9]{3}"
GROUPED = re.compile(r"([+-]?[1-9][0-9]{0,2})([.,'\u2019\s])([0-9]{3}(?:\2[0-9]{3})*)((?!\2)[.,][0-9]+)?")


@dataclass(frozen=True)
class Columns:
    """The lower-case names that a reader knows. A header has all of `required`, and one or more of any `one_of`."""

    required: tuple[str, ...] = ()
    optional: tuple[str, ...] = ()
    one_of: tuple[str, ...] = ()

    def known(self, cell: str) -> str | None:
        """Return the name that a header cell spells, if any."""
        name = re.sub(r"[\s-]+", "_", cell.strip().casefold())
        return name if name in (*self.required, *self.optional, *self.one_of) else None

    def missing(self, names: set[str]) -> list[str]:
        either = [" or ".join(self.one_of)] if self.one_of and names.isdisjoint(self.one_of) else []
        return [name for name in self.required if name not in names] + either


def read_spreadsheet(path: PathLike, columns: Columns) -> pd.DataFrame:
    """Read a UTF-8 table, gzipped if named so, as NFC strings without the spaces around them.

    The index holds the line on which each row starts. Known columns get their names in `columns`, other named
    columns stay as typed, and `attrs["separator"]` is the file's separator.
    """
    lines = _read_text(Path(path)).split("\n")
    start, separator = _find_header(path, lines, columns)
    (_, header), *records = _records(path, lines, start, separator)
    names = [columns.known(cell) or cell for cell in header]
    if repeated := [name for name in pd.Index(names)[pd.Index(names).duplicated()] if name]:
        raise InputError(f"{path}, line {start + 1}: two columns are named {repeated[0]}. Rename or remove one.")
    width = max(place for place, name in enumerate(names, start=1) if name)
    rows = {line: cells for line, cells in records if width == 1 or cells != header}  # joined files repeat the header
    if not rows:
        raise InputError(f"{path} has a header in line {start + 1}, but no rows. Add the data below it.")
    # Empty cells may trail every row. After only some, they may be what a stray separator has pushed out.
    lengths = {len(cells) for cells in rows.values()}
    allowed = lengths if len(lengths) == 1 else {width, len(header)}
    for line, cells in rows.items():
        if len(cells) < width or len(cells) not in allowed or any(cells[width:]):
            raise InputError(
                f"{path}, line {line}: the row has {len(cells)} cells, but the header names {width}. Give it one for "
                f"each column, put a cell that holds {separator!r} in double quotes, or remove the row if it is a note."
            )
    data = {name: [cells[place] for cells in rows.values()] for place, name in enumerate(names) if name}
    table = pd.DataFrame(data, index=pd.Index(list(rows), name="line"), dtype=str)
    table.attrs["separator"] = separator
    return table


def parse_numbers(path: PathLike, column: pd.Series) -> pd.Series:
    """Return a column of `read_spreadsheet` as floats, with a decimal point or comma. An empty cell is NaN.

    `1,234` may be a thousand or one, and so may `1.234` between semicolons. Another cell must settle which.
    """
    cells = column[column != ""].str.replace("\N{MINUS SIGN}", "-").map(_ungrouped).astype(str)

    def refuse(faulty: pd.Series, fault: str) -> None:
        if len(faulty):
            line = faulty.index[0]
            raise InputError(f"{path}, line {line}: {column[line]!r} in the column {column.name} {fault}")

    refuse(cells[~cells.str.fullmatch(NUMBER)], "is not a number. Write it like 1234.5, with no units.")
    points, commas = (cells[cells.str.contains(mark, regex=False)] for mark in ".,")
    if len(points) and len(commas):
        refuse(min(points, commas, key=len), "has another decimal mark than other rows. Use the same in all.")
    marked = points if len(points) and column.attrs.get("separator") == ";" else commas
    if marked.str.fullmatch(THOUSANDS).all():
        refuse(marked, "may have decimals or a thousands separator. Add a 0 to the decimals, or remove the separator.")
    numbers = cells.str.replace(",", ".").astype(float)
    refuse(numbers[np.isinf(numbers)], "is too large. Rescale the column.")
    return numbers.reindex(column.index)


def _ungrouped(cell: str) -> str:
    """Remove the thousands separators that can be nothing else, as in `1,234.5` or `1 234`."""
    match = GROUPED.fullmatch(cell)
    return cell.replace(match[2], "") if match and not re.fullmatch(THOUSANDS, cell) else cell


def _read_text(path: Path) -> str:
    if path.suffix.lower() in WORKBOOKS:
        raise InputError(f"{path} is a workbook, not a text table. {SAVE_AS}")
    try:
        with gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb") as file:
            content = file.read(MAX_BYTES + 1)
    except (gzip.BadGzipFile, EOFError, zlib.error):
        raise InputError(f"{path} is cut off, or is not gzipped. Copy it again, or remove .gz from its name.") from None
    except OSError as error:
        raise InputError(f"{path} can't be opened: {error.strerror}. Check the path and its permissions.") from None
    if len(content) > MAX_BYTES:
        raise InputError(f"{path} holds more than {MAX_BYTES:,} bytes, the limit for a table. Use a part of it.")
    try:
        text = content.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        line = len(error.object[: error.end].splitlines())
        raise InputError(f"{path}, line {line}: not UTF-8, but another encoding or a workbook. {SAVE_AS}") from None
    if "\0" in text:
        raise InputError(f"{path} holds zero bytes, as UTF-16 and workbooks do, so it is not UTF-8 text. {SAVE_AS}")
    return unicodedata.normalize("NFC", text).replace("\r\n", "\n").replace("\r", "\n")


def _find_header(path: PathLike, lines: Sequence[str], columns: Columns) -> tuple[int, str]:
    """Return the first line, counted from 0, and the separator that give the most known names."""
    csv.field_size_limit(MAX_BYTES)
    found = {}
    for start, line in enumerate(lines[:HEADER_LINES]):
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
            f"{path}, line {start + 1}: the header {lines[start][:200]!r} lacks the column {', '.join(missing)}. "
            "Add it, or rename a column."
        )
    return start, separator


def _records(path: PathLike, lines: Sequence[str], start: int, separator: str) -> Iterator[tuple[int, list[str]]]:
    """Yield the line and the cells of each row that is not blank, from the header on."""
    text, space = "\n".join(lines[start:]), f"[^\\S\n{separator}]"
    if re.search(f'"((?<={space}")|{space})', text):  # the strict reader takes no spaces around a quoted cell
        quoted = f'(?<![^\n{separator}]){space}*+("(?:[^"]++|"")*+"){space}*+(?![^\n{separator}])'
        text = re.sub(quoted, r"\1", text)
    reader = csv.reader(
        (f"{row}\n" for row in text.split("\n")), delimiter=separator, skipinitialspace=True, strict=True
    )
    line = start + 1
    try:
        for row in reader:
            if any(cells := [cell.strip() for cell in row]):
                yield line, cells
            line = start + reader.line_num + 1
    except csv.Error:
        raise InputError(
            f"{path}, line {line}: a cell opens with a double quote, but doesn't end with one. Close the quote. "
            'If it is part of the text, quote the whole cell and double the quotes inside: """Yes"", she said".'
        ) from None
