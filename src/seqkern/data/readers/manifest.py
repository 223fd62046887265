"""Tables that list a file a row."""

import math
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

import pandas as pd

from seqkern.data.readers.contents import listed_path
from seqkern.data.readers.entry import MARKS, Entry, File, Request, Segment, TableRow, no_id_error
from seqkern.data.spreadsheet import parse_numbers
from seqkern.errors import InputError

type Reader = Callable[[File, Request], Iterator[Entry]]


def read_manifest(file: File, blocks: Iterable[pd.DataFrame], request: Request, read_file: Reader) -> Iterator[Entry]:
    for block in blocks:
        starts, ends = (_seconds(file.path, block, name) for name in ("start", "end"))
        for (line, row), start, end in zip(_rows(file.path, block), starts, ends, strict=True):
            origin, path = f"{file.path}, line {line}", listed_path(file.path, row["path"])
            if not path.is_file():
                raise InputError(
                    f"{origin}: there is no file {row['path']!r}. Paths start at the manifest's folder, "
                    f"{file.path.parent}. Correct the path, or remove the row."
                )
            cut = start is not None or end is not None
            span = f"@{start or 0:.10g}-{'' if end is None else format(end, '.10g')}" if cut else ""
            name = row.get("id") or row["path"].replace("\\", "/") + span
            for entry in read_file(File(path, file.id(name), listed=True), request):
                if cut and entry.kind != "audio":
                    raise InputError(f"{origin}: only recordings have a start and an end. Remove those columns.")
                entry.item = Segment(start, end) if cut else entry.item
                entry.origin, entry.row = origin, TableRow(file.path, line, block.attrs["separator"])
                yield _marked(entry, row)


def _rows(path: Path, block: pd.DataFrame) -> Iterator[tuple[int, dict[str, str]]]:
    if "id" in block and len(blank := block.index[block["id"] == ""]):
        raise no_id_error(f"{path}, line {blank[0]}")
    names = list(block.columns)
    for line, *cells in zip(block.index.tolist(), *(block[name].tolist() for name in names), strict=True):
        yield line, dict(zip(names, cells, strict=True))


def _seconds(path: Path, block: pd.DataFrame, name: str) -> list[float | None]:
    if name not in block:
        return [None] * len(block)
    return [None if math.isnan(value) else value for value in parse_numbers(path, block[name])]


def _marked(entry: Entry, row: dict[str, str]) -> Entry:
    for mark in MARKS:
        if mark in row:
            setattr(entry, mark, row[mark])
    return entry
