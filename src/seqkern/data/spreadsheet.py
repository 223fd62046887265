"""Users' CSV and TSV tables, as people type them and as spreadsheets save them."""

import contextlib
import itertools
import re
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from seqkern.atomic import PathLike
from seqkern.data.readers.columns import Columns
from seqkern.data.readers.lines import NUMBER, THOUSANDS, ungrouped
from seqkern.data.readers.sheet import Sheet
from seqkern.errors import InputError

BLOCK_CELLS = 200_000


def read_spreadsheet(path: PathLike, columns: Columns) -> pd.DataFrame:
    """Read a UTF-8 table, gzipped if named so, as NFC strings without the spaces around them.

    The index holds the line on which each row starts. Known columns get their names in `columns`, other named
    columns stay as typed, and `attrs["separator"]` is the file's separator.
    """
    return pd.concat(read_blocks(Sheet.open(Path(path), columns)))


def read_blocks(sheet: Sheet) -> Iterator[pd.DataFrame]:
    """Yield the table of `read_spreadsheet` a block of rows at a time."""
    records = ((place.line, cells) for place, cells in sheet.rows())
    size = max(100, BLOCK_CELLS // sheet.width)
    rows = dict(itertools.islice(records, size))
    # The last rows join the block before them: a few alone may not show their decimal mark.
    while len(following := dict(itertools.islice(records, size))) == size:
        yield _block(sheet, rows)
        rows = following
    yield _block(sheet, rows | following)


def _block(sheet: Sheet, rows: dict[int, list[str]]) -> pd.DataFrame:
    data = {name: [cells[place] for cells in rows.values()] for place, name in enumerate(sheet.names) if name}
    table = pd.DataFrame(data, index=pd.Index(list(rows), name="line"), dtype=str)
    table.attrs["separator"] = sheet.separator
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
    cells = column[column != ""].str.replace("\N{MINUS SIGN}", "-").map(ungrouped).astype(str)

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
