"""A quick, rough count of the items in any data."""

import itertools
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from seqkern.data.readers.contents import has_contents, listed_path, table_columns
from seqkern.data.readers.folders import files_in, parts_of
from seqkern.data.readers.formats import format_of
from seqkern.data.readers.npy import shape_of
from seqkern.data.readers.sheet import Sheet
from seqkern.data.readers.spans import Place, Span, placed_lines, unpacked_size
from seqkern.errors import InputError

HEAD_BYTES, MOST_BYTES = 2**20, 2**24
"""What is read of a file: as a rule, and if that holds too few items to judge by."""
FEWEST_ITEMS, MOST_ITEMS = 20, 20_000
SAMPLED_FILES = 8


def estimate_items(paths: Iterable[str], columns: Mapping[str, str] | None = None) -> int:
    """Estimate from listings and the heads of a few files. What can't be read counts as nothing."""
    total = 0.0
    for path in paths:
        with suppress(InputError, OSError):  # the reader will name the fault
            for part in parts_of(Path(path).expanduser(), warn=False):
                if part.path.is_dir():
                    total += _in_files(files_in(part.path), columns or {})
                else:
                    total += _in_file(part.path, columns or {}, listed=False)
    return round(total)


def spread[T](values: Sequence[T]) -> list[T]:
    """Return a few of the values, evenly spaced from the first to the last."""
    indices = {step * (len(values) - 1) // (SAMPLED_FILES - 1) for step in range(SAMPLED_FILES)}
    return [values[index] for index in sorted(indices)] if values else []


def _in_files(paths: Iterable[Path], columns: Mapping[str, str]) -> float:
    formats: dict[str | None, list[Path]] = {}
    for path in paths:
        formats.setdefault(format_of(path), []).append(path)
    formats.pop(None, None)
    total = 0.0
    for files in formats.values():
        counts = {path: _in_file(path, columns, listed=True) for path in spread(files)}
        if max(counts.values()) <= 1:
            total += len(files)
        else:
            total += sum(counts.values()) * _bytes(files) / _bytes(counts)
    return total


def _bytes(paths: Iterable[Path]) -> int:
    return sum(path.stat().st_size for path in paths)


def _in_file(path: Path, columns: Mapping[str, str], listed: bool) -> float:
    form = format_of(path)
    if form in ("audio", "text", None):
        return 1
    if form == "npy":
        shape = shape_of(path)
        return shape[0] if len(shape) == 3 or (len(shape) == 2 and not listed and shape[1] > 1) else 1
    if form == "table" and has_contents(path, columns):
        return _in_table(Sheet.open(path, table_columns(columns, strict=False)), columns, listed)
    if form == "table" and listed:
        return 1
    fronts = ((place, text.lstrip()[:1]) for place, text in placed_lines(Span(path), nfc=False))
    if form == "fasta":
        return _scaled(path, (place for place, front in fronts if front == ">"))
    return _scaled(path, (place for place, front in fronts if front not in ("@#%" if form == "uea" else "")))


def _in_table(sheet: Sheet, columns: Mapping[str, str], listed: bool) -> float:
    strings = "text" in sheet.names or "sequence" in sheet.names
    if not strings and "path" not in sheet.names:
        return _in_long_table(sheet)
    rows = _scaled(sheet.path, (place for place, _ in sheet.rows()))
    if strings or listed:
        return rows
    first = [cells[sheet.names.index("path")] for _, cells in itertools.islice(sheet.rows(), SAMPLED_FILES)]
    return rows * max(1, _in_files((listed_path(sheet.path, cell) for cell in first), columns) / len(first))


def _in_long_table(sheet: Sheet) -> float:
    """Count the runs of an id if each series has one. If their rows are mixed, read until most ids have recurred."""
    column = sheet.names.index("id")
    ids: set[str] = set()
    rows = runs = 0
    for name, run in itertools.groupby(sheet.rows(), key=lambda row: row[1][column]):
        offsets = [place.offset for place, _ in run]
        offset = offsets[0]
        if runs == len(ids) and rows > 1.5 * runs and _is_enough(runs, offset):
            return runs * unpacked_size(sheet.path) / offset
        if runs > 4 * len(ids) or offset > MOST_BYTES:
            break
        ids.add(name)
        rows, runs = rows + len(offsets), runs + 1
    return len(ids)


def _scaled(path: Path, starts: Iterator[Place]) -> float:
    """Return how many items the file holds, if they are all as long as the first ones."""
    count = 0
    for place in starts:
        if _is_enough(count, place.offset):
            return count * unpacked_size(path) / place.offset
        count += 1
    return count


def _is_enough(count: int, offset: int) -> bool:
    return count >= (1 if offset > MOST_BYTES else FEWEST_ITEMS if offset > HEAD_BYTES else MOST_ITEMS)
