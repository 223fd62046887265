"""What must hold across a data set's items, whatever their format."""

import functools
import itertools
import math
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import cast

import numpy as np

from seqkern.data.identity import file_identity
from seqkern.data.readers.entry import MARKS, Entry, Request, Segment
from seqkern.data.readers.folders import split_name
from seqkern.errors import InputError

OVERLAP_TOLERANCE = 0.01  # seconds that neighbouring segments may share through rounding


def settle_marks(entries: list[Entry]) -> list[str]:
    """Tidy the labels, groups, splits and folds, and return which of them the items have."""
    present = []
    for mark in MARKS:
        for entry in entries:
            setattr(entry, mark, tidied(getattr(entry, mark)))
        if given := next((entry for entry in entries if getattr(entry, mark)), None):
            if blank := next((entry for entry in entries if not getattr(entry, mark)), None):
                raise unmarked_error(blank.where, blank.id, mark, given.id)
            _settle_spellings(entries, mark)
            present.append(mark)
    if "split" in present and "fold" in present:
        raise InputError(f"{entries[0].where}: the items have both a split and a fold. Keep one of the two.")
    return present


def tidied(cell: str) -> str:
    return " ".join(cell.split())  # a no-break space makes no new class


def spelling_key(cell: str, mark: str) -> str:
    """Cells with one key are one group or fold. Short labels may be meant to differ only in case, as a and A."""
    key = unicodedata.normalize("NFKC", cell).casefold().rstrip(".")
    return cell if mark == "label" and len(key) < 3 else key


def unmarked_error(where: object, blank: str, mark: str, given: str) -> InputError:
    return InputError(f"{where}: {blank} has no {mark}, but {given} has one. Give all items one, or none.")


def misspelt_error(where: object, label: str, usual: str) -> InputError:
    return InputError(
        f"{where}: the label {label!r} is {usual!r} elsewhere. Spell them alike, or if they are two classes, give "
        "them names that differ more."
    )


def _settle_spellings(entries: list[Entry], mark: str) -> None:
    """Join groups and folds that differ only in case or a full stop, and refuse labels that do."""
    usual: dict[str, str] = {}
    counts = Counter(getattr(entry, mark) for entry in entries)
    spellings = {cell: usual.setdefault(spelling_key(cell, mark), cell) for cell, _ in counts.most_common()}
    for entry in entries:
        cell = getattr(entry, mark)
        if mark == "label" and spellings[cell] != cell:
            raise misspelt_error(entry.where, cell, spellings[cell])
        setattr(entry, mark, spellings[cell])


def settle_split(cell: str, split: str, where: object) -> str:
    """Spell an item's split as train or test. `split` is that of its file or folder, if any."""
    own = split_name(cell) if cell else split
    if own is None:
        raise InputError(f"{where}: the split {cell!r} is neither train nor test. Use one of the two.")
    if split and own != split:
        raise InputError(
            f"{where}: the split is {cell!r}, but the file is the {split} part. Remove the column split, "
            "or give all items as one source."
        )
    return own


def check_distinct(entries: list[Entry]) -> None:
    """Refuse an item that is there twice, a repeated id, and segments that overlap across a split."""
    identity = functools.cache(file_identity)
    places: dict[tuple[str, str, float, float], Entry] = {}
    ids: dict[str, Entry] = {}
    for entry in entries:
        cut = entry.item if isinstance(entry.item, Segment) else Segment()
        place = identity(entry.path), entry.place, cut.start or 0.0, math.inf if cut.end is None else cut.end
        if (first := places.setdefault(place, entry)) is not entry:
            both = ", in the training and the test part" if first.split != entry.split else ""
            raise InputError(f"{entry.where}: {entry.id} is there twice{both}; see {first.where}. Keep one of the two.")
        if (first := ids.setdefault(entry.id, entry)) is not entry:
            raise InputError(f"{entry.where}: the id {entry.id} is taken by {first.where}. Give each item its own.")
    for _, segments in itertools.groupby(sorted(places) if entries[0].kind == "audio" else [], lambda key: key[0]):
        reach, longest = 0.0, None
        for place in segments:
            entry = places[place]
            if (
                longest
                and place[2] < reach - OVERLAP_TOLERANCE
                and (entry.split, entry.fold) != (longest.split, longest.fold)
            ):
                raise InputError(
                    f"{entry.where}: {entry.id} overlaps {longest.id} ({longest.where}), so a part would be both "
                    "trained and tested on. Put them in one split or fold, or shorten them."
                )
            if place[3] > reach:
                reach, longest = place[3], entry


def aligned(entries: Iterable[Entry]) -> Iterator[Entry]:
    """Yield series with the dimensions of the first. Named dimensions are put in its order."""
    first, dims, names = None, 0, []
    for entry in entries:
        values = cast(np.ndarray, entry.item)
        if first is None:
            first, dims, names = entry, values.shape[1], [name.casefold() for name in entry.dimensions]
        if values.shape[1] != dims:
            raise InputError(
                f"{entry.where}: {entry.id} has {values.shape[1]} dimensions, but {first.id} has {dims}. "
                "Give every series the same, with a frame a row and a dimension a column."
            )
        if any(names) and any(entry.dimensions) and entry.dimensions != first.dimensions:
            own = [name.casefold() for name in entry.dimensions]
            if sorted(own) != sorted(names):
                raise InputError(
                    f"{entry.path} has the columns {', '.join(entry.dimensions)}, but {first.path} has "
                    f"{', '.join(first.dimensions)}. Name them alike."
                )
            entry.item = np.ascontiguousarray(values[:, [own.index(name) for name in names]])
        yield entry


def check_dimensions(entries: list[Entry], request: Request) -> None:
    """Refuse what looks like no measurement: a column that marks or counts frames, or an array on its side."""
    first, series = entries[0], [cast(np.ndarray, entry.item) for entry in entries]
    lone_arrays = all(entry.path.suffix.lower() == ".npy" and not entry.place for entry in entries)
    if lone_arrays and "time" not in request.columns and all(len(x) == len(series[0]) < x.shape[1] for x in series):
        raise InputError(
            f"{first.path} and the other arrays have the shape {series[0].shape}, which may be (frames, dims) or "
            '(dims, frames). Name the axis of the frames, as `columns: {time: "0"}` or `columns: {time: "1"}`.'
        )
    if len(first.dimensions) < 2 or "values" in request.columns or max(map(len, series)) < 2:
        return
    for index, name in enumerate(first.dimensions):
        if all((x[:, index] == x[0, index]).all() for x in series):
            fault = "never changes within a series, like a label or a group"
        elif max(map(len, series)) > 3 and all((np.diff(x[:, index]) > 0).all() for x in series):
            fault = "rises in every series, like a time or a row number"
        else:
            continue
        if not name:
            raise InputError(f"{first.path}: column {index + 1} {fault}. Remove it, or give the files a header.")
        raise InputError(
            f"{first.path}: the column {name} {fault}. Remove it, call it time, label or group, or name the columns "
            f"that are values, as `columns: {{values: '{', '.join(n for n in first.dimensions if n != name)}'}}`."
        )
