"""Users' CSV and TSV tables, as people type them and as spreadsheets save them."""

import contextlib
import csv
import itertools
import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
import pandas as pd

from seqkern.atomic import PathLike
from seqkern.data.readers.lines import MAX_CHARACTERS, THOUSANDS, TOTAL, read_text, total_error
from seqkern.errors import InputError

BLOCK_CELLS = 200_000
HEADER_LINES = 100  # the header is among this many first lines
SEPARATORS = "\t;,"  # a table of one column counts as tab-separated, so its cells may hold the others
WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods", ".numbers")
SAVE_AS = 'Save it as "CSV UTF-8".'
NUMBER = r"[+-]?([0-9]+[.,]?[0-9]*|[.,][0-9]+)([eE][+-]?[0-9]+)?"
LINE = re.compile(r".*\n|.+")
GROUPED = re.compile(r"([+-]?[1-9][0-9]{0,2})([.,'\u2019\s])([0-9]{3}(?:\2[0-9]{3})*)((?!\2)[.,][0-9]+)?")


@dataclass(frozen=True)
class Columns:
    """The lower-case names that a reader knows. A header has all of `required`, and one or more of any `one_of`.

    `renamed` maps those names to the ones that the user has instead.
    """

    required: tuple[str, ...] = ()
    optional: tuple[str, ...] = ()
    one_of: tuple[str, ...] = ()
    renamed: Mapping[str, str] = field(default_factory=dict)

    def known(self, cell: str) -> str | None:
        """Return the name that a header cell spells, if any."""
        name = column_key(cell)
        for ours, theirs in self.renamed.items():
            if column_key(theirs) == name:
                return ours
        return name if name in (*self.required, *self.optional, *self.one_of) else None

    def missing(self, names: set[str]) -> list[str]:
        either = [" or ".join(self.one_of)] if self.one_of and names.isdisjoint(self.one_of) else []
        return [self.renamed.get(name, name) for name in self.required if name not in names] + either


def column_key(cell: str) -> str:
    """Return a column's name without the differences of case and spacing."""
    return re.sub(r"[\s-]+", "_", unicodedata.normalize("NFC", cell).strip().casefold())


def read_spreadsheet(path: PathLike, columns: Columns) -> pd.DataFrame:
    """Read a UTF-8 table, gzipped if named so, as NFC strings without the spaces around them.

    The index holds the line on which each row starts. Known columns get their names in `columns`, other named
    columns stay as typed, and `attrs["separator"]` is the file's separator.
    """
    return pd.concat(read_blocks(path, columns))


def read_blocks(path: PathLike, columns: Columns, any_header: bool = False) -> Iterator[pd.DataFrame]:
    """Yield the table of `read_spreadsheet` a block of rows at a time. With `any_header`, no name need be known."""
    if Path(path).suffix.lower() in WORKBOOKS:
        raise InputError(f"{path} is a workbook, not a text table. {SAVE_AS}")
    text = read_text(Path(path), SAVE_AS)
    head = [line[0] for line in itertools.islice(LINE.finditer(text), HEADER_LINES)] or [""]
    csv.field_size_limit(MAX_CHARACTERS)
    start, separator = _above_numbers(head) if any_header else _find_header(path, head, columns)
    text = text[sum(map(len, head[:start])) :]
    records = _records(path, text, start, separator)
    _, header = next(records)
    names = _names(header, columns)
    if repeated := [name for name in pd.Index(names)[pd.Index(names).duplicated()] if name]:
        raise InputError(f"{path}, line {start + 1}: two columns are named {repeated[0]}. Rename or remove one.")
    width = max(place for place, name in enumerate(names, start=1) if name)
    records = (record for record in records if width == 1 or record[1] != header)  # joined files repeat the header
    size = max(100, BLOCK_CELLS // width)
    rows = dict(itertools.islice(records, size))
    if not rows:
        raise InputError(f"{path} has a header in line {start + 1}, but no rows. Add the data below it.")
    # The last rows join the block before them: a few alone may not show their decimal mark.
    while len(following := dict(itertools.islice(records, size))) == size:
        yield _block(path, rows, names, width, separator)
        rows = following
    rows |= following
    _refuse_total(path, *next(reversed(rows.items())))
    yield _block(path, rows, names, width, separator)


def _names(header: list[str], columns: Columns) -> list[str]:
    """Name the columns. One that has our name gives way to the column that the user named in its place."""
    keys = set(map(column_key, header))
    taken = {ours for ours, theirs in columns.renamed.items() if column_key(theirs) in keys}
    taken -= set(map(column_key, columns.renamed.values()))
    return [f"{cell} (unused)" if column_key(cell) in taken else columns.known(cell) or cell for cell in header]


def _refuse_total(path: PathLike, line: int, cells: list[str]) -> None:
    words = [cell for cell in cells if cell and not re.fullmatch(NUMBER, _ungrouped(cell))]
    if len(words) == 1 and TOTAL.fullmatch(words[0]):
        raise total_error(path, line, words[0])


def _block(path: PathLike, rows: dict[int, list[str]], names: list[str], width: int, separator: str) -> pd.DataFrame:
    # Empty cells may trail every row. After only some, they may be what a stray separator has pushed out.
    lengths = {len(cells) for cells in rows.values()}
    allowed = lengths if len(lengths) == 1 else {width, len(names)}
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
    plain = column.tolist()
    if column.attrs.get("separator") != ";" and not re.search(r"[^0-9.eE+-]", "".join(plain)):
        with contextlib.suppress(ValueError):  # the usual case, several times quicker
            if np.isfinite(values := np.array(plain, dtype=np.float64)).all():
                return pd.Series(values, index=column.index, name=column.name)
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


def _above_numbers(lines: Sequence[str]) -> tuple[int, str]:
    """Return the last filled line before the first that holds a number, and its separator."""
    filled = [index for index, line in enumerate(lines) if line.strip(SEPARATORS + '" \n')]
    numeric = re.compile(r"(^|[\t;,])[\s\"]*[-+.,]?\d[^\t;,A-Za-z]*([eE][-+]?\d+)?[\s\"]*($|[\t;,])")
    start = next((above for above, below in itertools.pairwise(filled) if numeric.search(lines[below])), filled[0])
    return start, next((mark for mark in SEPARATORS if mark in lines[start]), "\t")


def _find_header(path: PathLike, lines: Sequence[str], columns: Columns) -> tuple[int, str]:
    """Return the first line, counted from 0, and the separator that give the most known names."""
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


def _records(path: PathLike, text: str, start: int, separator: str) -> Iterator[tuple[int, list[str]]]:
    """Yield the line and the cells of each row that is not blank, from the header on."""
    space = f"[^\\S\n{separator}]"
    if re.search(f'"((?<={space}")|{space})', text):  # the strict reader takes no spaces around a quoted cell
        quoted = f'(?<![^\n{separator}]){space}*+("(?:[^"]++|"")*+"){space}*+(?![^\n{separator}])'
        text = re.sub(quoted, r"\1", text)
    reader = csv.reader(
        (row[0] for row in LINE.finditer(text)), delimiter=separator, skipinitialspace=True, strict=True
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
