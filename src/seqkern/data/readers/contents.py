"""What a table holds, as far as its first lines tell."""

import itertools
import os
import re
import unicodedata
from collections.abc import Mapping
from pathlib import Path

from seqkern.data.readers.columns import Columns, column_key
from seqkern.data.readers.entry import MARKS, File, Request
from seqkern.data.readers.lines import read_lines
from seqkern.data.readers.sheet import HEADER_LINES, WORKBOOKS, Sheet

CONTENTS = ("path", "text", "sequence", "id")
OPTIONAL = (*MARKS, "start", "end", "time")
_NUMERIC = re.compile(r"(?:[-+.,;\s\d\"?\N{MINUS SIGN}]|(?<=\d)e|nan?|inf)*+", re.IGNORECASE)


def open_sheet(file: File, request: Request) -> Sheet:
    return Sheet.open(file.path, table_columns(request.columns, strict=not (request.predicting or file.listed)))


def listed_files(path: Path, columns: Mapping[str, str]) -> list[Path]:
    """Return the files that a table lists."""
    if not has_contents(path, columns, ("path",)):
        return []
    sheet = Sheet.open(path, table_columns(columns, strict=False))
    if "path" not in sheet.names:
        return []
    column = sheet.names.index("path")
    strings = "text" in sheet.names or "sequence" in sheet.names
    if strings and not os.path.isfile(listed_path(path, next(sheet.rows())[1][column])):  # noqa: PTH113
        return []  # it can't be read as a manifest, and may be a corpus too large to go through
    return [listed_path(path, cell) for cell in dict.fromkeys(cells[column] for _, cells in sheet.rows()) if cell]


def listed_path(manifest: Path, cell: str) -> Path:
    path = manifest.parent / cell.replace("\\", "/")
    if cell.isascii() or path.exists():
        return path
    return manifest.parent / unicodedata.normalize("NFD", cell.replace("\\", "/"))  # as macOS names files


def holds_strings(path: Path, columns: Mapping[str, str]) -> bool:
    """Whether a table has texts or sequences, and is no manifest."""
    return has_contents(path, columns, ("text", "sequence")) and not has_contents(path, columns, ("path",))


def table_columns(renamed: Mapping[str, str], strict: bool) -> Columns:
    theirs = {name: typed for name, typed in renamed.items() if name != "values"}
    required = tuple(name for name in theirs if name != "time") if strict else ()
    return Columns(required, OPTIONAL, CONTENTS, theirs)


def head_lines(path: Path) -> list[str]:
    return [text for _, text in itertools.islice(read_lines(path), HEADER_LINES)]


def is_numeric(text: str) -> bool:
    return bool(_NUMERIC.fullmatch(text))


def has_contents(path: Path, renamed: Mapping[str, str], names: tuple[str, ...] = CONTENTS) -> bool:
    """Whether a line near the top names one of the columns, and is no series with such a label."""
    if path.suffix.lower() in WORKBOOKS:
        return True  # so that the spreadsheet's reader explains
    wanted = {*names, *(column_key(renamed[name]) for name in names if name in renamed)}
    for text in head_lines(path):
        cells = re.split(r"[\t;,]", text.replace('"', ""), maxsplit=1000)
        if len(cells) > 2 and is_numeric(text.partition("\t")[2] or "-x"):
            continue
        if not wanted.isdisjoint(map(column_key, cells)):
            return True
    return False
