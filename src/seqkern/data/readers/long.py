"""Tables with a frame a row: many series told apart by `id`, or one series."""

import re
import warnings
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from seqkern.data.readers.columns import column_key
from seqkern.data.readers.entry import MARKS, Entry, File, Request, TableRow, frames
from seqkern.data.readers.lines import MISSING, TOTAL, total_error
from seqkern.data.readers.times import rank_times
from seqkern.data.spreadsheet import parse_numbers
from seqkern.errors import InputError

TIME_NAMES = ("time", "timestamp", "time_stamp", "datetime", "date", "t", "timestep", "time_step", "step", "frame")
NAME_VALUES = "name the columns of values, as `columns: {values: 'x, y'}`"


class _Codes:
    """Numbers a column's distinct cells, block by block, so that each is kept once."""

    def __init__(self) -> None:
        self.cells: dict[str, int] = {}
        self._blocks: list[np.ndarray] = []

    def add(self, column: pd.Series) -> None:
        codes, cells = pd.factorize(column)
        known = [self.cells.setdefault(cell, len(self.cells)) for cell in cells.tolist()]
        self._blocks.append(np.array(known, dtype=np.int32)[codes])

    def codes(self) -> np.ndarray:
        return np.concatenate(self._blocks)


def read_long(file: File, blocks: Iterable[pd.DataFrame], request: Request) -> Iterator[Entry]:
    path = file.path
    coded: dict[str, _Codes] = {}
    value_blocks, line_blocks = [], []
    names: tuple[str, ...] = ()
    for block in blocks:
        time = _time_column(path, block)
        names = names or _value_columns(path, block, time, request)
        wanted = ["id", *(["group"] * ("id" in block) if request.predicting else MARKS)]  # a view may join by group
        unused = [name for name in block if name not in (time, *names) and request.predicting and "id" not in block]
        wanted += unused
        for name, column in [("time", time), *zip(wanted, wanted, strict=True)]:
            if column in block:
                coded.setdefault(name, _Codes()).add(block[column])
        value_blocks.append(np.column_stack([_values(path, block[name]) for name in names]))
        line_blocks.append(block.index.to_numpy())
    values, lines = np.concatenate(value_blocks), np.concatenate(line_blocks)
    del value_blocks, line_blocks

    for name in unused:
        _refuse_blocks(path, name, coded.pop(name))
    ids = list(coded["id"].cells) if "id" in coded else []
    owners = coded["id"].codes() if ids else np.zeros(len(lines), dtype=np.int32)
    firsts = lines[np.unique(owners, return_index=True)[1]]
    counts = np.bincount(owners)
    _check_ids(path, ids, firsts, counts)
    marks = {name: _marks(path, name, coded[name], owners, lines) for name in MARKS if name in coded}
    order = np.argsort(owners, kind="stable")
    if "time" in coded:
        order = _by_time(path, coded["time"], owners, lines, block.attrs)
    separator = block.attrs["separator"]
    for index, end in enumerate(np.cumsum(counts).tolist()):
        rows = order[end - counts[index] : end]
        name, place = (file.id(ids[index]), f"line {firsts[index]}") if ids else (file.name, "")
        series = values[rows]
        if not np.isfinite(series).all():
            gap = lines[rows[np.isnan(series).any(axis=1).argmax()]]
            series = frames(series, path, f"line {gap}: {name if ids else 'the series'}")
        entry = Entry(name, "series", series, path, place, dimensions=names)
        entry.row = TableRow(path, int(firsts[index]), separator)
        for mark, cells in marks.items():
            setattr(entry, mark, cells[index])
        yield entry


def is_time(name: str) -> bool:
    return name != "T" and re.sub(r"_?[(\[].*", "", column_key(name)) in TIME_NAMES  # T is as often a temperature


def _refuse_blocks(path: Path, name: str, coded: _Codes) -> None:
    """Refuse a column that may tell series apart: each of its values fills one run of rows."""
    codes = coded.codes()
    filled = codes[codes != coded.cells.get("", -1)]  # a name may stand in a series' first row alone
    count = len(coded.cells) - ("" in coded.cells)
    if 1 < count <= len(codes) / 2 and (np.diff(filled) >= 0).all():
        raise InputError(
            f"{path}: the column {name} changes in blocks of rows, so the table may hold several series. "
            "If it does, name that column id. If it is one series, remove the column."
        )


def _time_column(path: Path, block: pd.DataFrame) -> str | None:
    if "time" in block:
        return "time"
    found = list(filter(is_time, block.columns))
    if len(found) > 1:
        raise InputError(
            f"{path}: {' and '.join(found)} may each be the time. Join them in one column called time, or name one "
            f"as `columns: {{time: {found[0]}}}` and {NAME_VALUES}."
        )
    return found[0] if found else None


def _value_columns(path: Path, block: pd.DataFrame, time: str | None, request: Request) -> tuple[str, ...]:
    others = {column_key(name): name for name in block.columns if name not in ("id", time, *MARKS)}
    if "values" in request.columns:
        wanted = request.columns["values"].split(",")
    elif any(request.dimensions):
        wanted = list(request.dimensions)
    else:
        # Without a time, a column of words may say which dimension a row belongs to.
        notes = [name for name in others.values() if time and not re.search(r"\d", "".join(block[name].tolist()))]
        wanted = [name for name in others.values() if name not in notes]
        if notes and wanted:
            warnings.warn(f"{path}: these columns hold no numbers, and are not read: {', '.join(notes)}.", stacklevel=2)
    if absent := [name.strip() for name in wanted if column_key(name) not in others]:
        raise InputError(
            f"{path} has no column {absent[0]}, only {', '.join(others.values())[:200]}. Rename one."
            + " If each row is a series, save the rows as a UCR .tsv file." * (len(wanted) == 1 < len(others))
        )
    if not wanted:
        raise InputError(
            f"{path} has no column path or text, and none of numbers. Add one, or name yours in `columns`."
        )
    return tuple(others[column_key(name)] for name in wanted)


def _values(path: Path, column: pd.Series) -> np.ndarray:
    try:
        return parse_numbers(path, column.mask(column.isin(MISSING), "")).to_numpy()
    except InputError as error:
        raise InputError(
            f"{error} If the column holds no values, remove it or {NAME_VALUES}. "
            f"If it holds the texts, paths or labels, say so, as `columns: {{label: {column.name}}}`."
        ) from None


def _check_ids(path: Path, ids: list[str], firsts: np.ndarray, counts: np.ndarray) -> None:
    if "" in ids:
        raise InputError(f"{path}, line {firsts[ids.index('')]}: the row has no id. Give every row its series' id.")
    for index in np.flatnonzero(counts[: len(ids)] == 1):
        if any(TOTAL.fullmatch(word) or word in ("average", "mean") for word in ids[index].casefold().split()):
            raise total_error(path, firsts[index], ids[index])
    if len(ids) > 1 and counts.max() == 1:
        raise InputError(
            f"{path} has one row for each id, but a table of series has one for each frame. If a row is a whole "
            "series, save its label and values as a .tsv file without a header."
        )


def _marks(path: Path, name: str, coded: _Codes, owners: np.ndarray, lines: np.ndarray) -> list[str]:
    """Return each series' label, group, split or fold. One of its rows is enough to give it."""
    cells = np.array([" ".join(cell.split()) for cell in coded.cells], dtype=object)
    same, distinct = pd.factorize(
        np.array([cell.casefold() for cell in cells], dtype=object) if name == "split" else cells
    )
    codes = same.astype(np.int32)[coded.codes()]
    given = np.flatnonzero((distinct != "")[codes])
    chosen = np.full(owners.max() + 1, -1, dtype=np.int32)
    series, first = np.unique(owners[given], return_index=True)
    chosen[series] = codes[given[first]]
    if len(disputed := given[chosen[owners[given]] != codes[given]]):
        row = disputed[0]
        raise InputError(
            f"{path}, line {lines[row]}: the {name} is {distinct[codes[row]]!r}, but an earlier row of the series has "
            f"{distinct[chosen[owners[row]]]!r}. Give a series one {name}, and each series its own id."
        )
    return np.append(distinct, "")[chosen].tolist()


def _by_time(path: Path, coded: _Codes, owners: np.ndarray, lines: np.ndarray, attrs: dict) -> np.ndarray:
    codes = coded.codes()
    times = pd.Series(list(coded.cells), index=lines[np.unique(codes, return_index=True)[1]], name="time", dtype=str)
    times.attrs = attrs
    ranks = rank_times(path, times)[codes]
    order = np.lexsort((ranks, owners))
    if len(tied := np.flatnonzero((np.diff(owners[order]) == 0) & (np.diff(ranks[order]) == 0))):
        first, second = order[tied[0] : tied[0] + 2]
        raise InputError(
            f"{path}, lines {lines[first]} and {lines[second]}: one series has the time {times.iloc[codes[first]]} "
            "twice. Keep one row for each id and time, with a column for each dimension."
        )
    return order
