"""CSV and TSV files, told apart by their first lines."""

import re
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from seqkern.data.readers.columns import Columns, column_key
from seqkern.data.readers.contents import has_contents, head_lines, is_numeric, open_sheet, table_columns
from seqkern.data.readers.entry import MARKS, Entry, File, Request, frames
from seqkern.data.readers.lines import read_lines, read_numbers
from seqkern.data.readers.long import is_time, read_long
from seqkern.data.readers.manifest import Reader, read_manifest
from seqkern.data.readers.sheet import Sheet
from seqkern.data.readers.strings import read_strings
from seqkern.data.readers.texts import TextTable
from seqkern.data.readers.ucr import read_ucr
from seqkern.data.spreadsheet import read_blocks
from seqkern.errors import InputError


def read_table(file: File, request: Request, read_file: Reader) -> Iterator[Entry]:
    """Read a manifest, whose files go to `read_file`, or a table of texts or of frames, or UCR's rows."""
    path = file.path
    strings = request.predicting and request.kind in ("text", "biosequence")
    if strings and not has_contents(path, request.columns, ("path", "text", "sequence")):
        ours = "text" if request.kind == "text" else "sequence"
        raise InputError(
            f"{path} has no column {request.columns.get(ours, ours)}, and the model was trained on {request.kind} "
            "data. Give that name to the column to predict, or use a model of this kind of data."
        )
    if not has_contents(path, request.columns):
        if not file.listed and (request.dims or 1) == 1 and _is_ucr(path, request):
            return read_ucr(file, request)
        if file.listed or (request.predicting and request.kind == "series"):
            return _read_one_series(file, request)
    sheet = open_sheet(file, request)
    if texts := TextTable.of(sheet, request):
        return read_strings(file, texts, sheet.separator)
    if "path" not in sheet.names:
        return read_long(file, read_blocks(sheet), request)
    if file.listed:
        raise InputError(f"{path} is a manifest among the data. Name that file itself as the data, or move it away.")
    return read_manifest(file, read_blocks(sheet), request, read_file)


def _is_ucr(path: Path, request: Request) -> bool:
    """Whether a .tsv file has a series a row, under no header but UCR's optional one."""
    if ".tsv" not in map(str.lower, path.suffixes[-2:]):
        return False
    rows = [text.split("\t") for text in head_lines(path) if "\t" in text.strip()]
    if not rows:
        return not request.predicting  # one column is one series, and too little for a study
    cells = list(filter(None, map(str.strip, rows[0][1:])))
    if column_key(rows[0][0]) in ("label", "class", "target"):
        return _names_frames(path, cells, table_columns(request.columns, strict=False))
    numeric = 2 * sum(map(is_numeric, cells)) > len(cells)
    if numeric and all(is_numeric(row[0]) and not "".join(row[2:]).strip() for row in rows):
        raise InputError(
            f"{path} has two columns, which may be the times and values of one series, or a series a row. "
            "Start it with a row of names, such as time and value, and add a column id if it holds several series."
        )
    return numeric


def _names_frames(path: Path, names: list[str], columns: Columns) -> bool:
    """Whether the names after `label` are those of a row's frames, and not those of a long table."""
    if len(names) == 1 or sum(is_time(name) or columns.known(name) == "time" for name in names) == 1:
        return False
    unnumbered = [name for name in names if not re.search(r"\d", name)]
    if odd := [name for name in names if columns.known(name) in MARKS] or (unnumbered != names and unnumbered):
        raise InputError(
            f"{path}: the column {odd[0]} seems to be no frame, but a row holds only a label and a series' frames. "
            "Remove it, or save a long table, with a frame a row and columns such as id, label, group and value."
        )
    return True


def _read_one_series(file: File, request: Request) -> Iterator[Entry]:
    path, head = file.path, head_lines(file.path)
    if not head:
        raise InputError(f"{path} is empty. Copy it again, or leave it out.")
    if not is_numeric(head[0]) or re.fullmatch(r"[\t;,]0([\t;,]\d+)*", head[0]):  # the latter as pandas saves
        sheet = Sheet.open(path, table_columns(request.columns, strict=False), any_header=True)
        return read_long(file, read_blocks(sheet), request)
    separator = next((mark for mark in "\t;," if mark in head[0]), None)
    if re.match(r"0[\t;,]1([\t;,]2([\t;,]\d+)*)?$", head[0]) and "." in "".join(head):
        raise InputError(f"{path}: the first row may be a header or a frame. Start with a row of names, such as x,y.")
    if all(re.fullmatch(r"-?\d+,\d+", text.strip()) for text in head):
        raise InputError(f"{path} may hold one column with decimal commas, or two. Start with a row of names.")
    rows = [
        (line, read_numbers(text.replace('"', "").split(separator), path, line, " Or add a header."))
        for line, text in read_lines(path)
    ]
    if uneven := [line for line, row in rows if len(row) != len(rows[0][1])]:
        raise InputError(f"{path}, line {uneven[0]}: the row is not as long as the first. Give each frame one row.")
    values = np.array([row for _, row in rows])
    values = values.T if len(values) == 1 and (request.dims or 1) == 1 else values
    names = ("",) * values.shape[1]
    return iter([Entry(file.name, "series", frames(values, path, "the series"), path, dimensions=names)])
