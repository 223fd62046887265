"""From the path that a user names to a data set, or to items to predict."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import cast, get_args

import numpy as np
lazy import pandas as pd

from seqkern.atomic import PathLike
from seqkern.data.dataset import About, Dataset, Item, Kind
from seqkern.data.readers.checks import aligned, check_dimensions, check_distinct, settle_marks, settle_split
from seqkern.data.readers.contents import listed_files
from seqkern.data.readers.entry import MARKS, Entry, File, Request, Segment
from seqkern.data.readers.fasta import is_nucleotides, is_prose, letters
from seqkern.data.readers.folders import files_in, parts_of, parts_with_test, read_folder
from seqkern.data.readers.formats import format_of, read_file
from seqkern.errors import InputError
lazy from seqkern.data.audio import audio_dataset, read_audio
lazy from seqkern.data.readers.targets import settle_targets

COLUMNS = ("id", "path", "text", "sequence", *MARKS, "start", "end", "time", "values")
_STRINGS = ("text", "biosequence")


def read_data(
    path: PathLike,
    *,
    test: PathLike | None = None,
    kind: Kind | None = None,
    columns: Mapping[str, str] | None = None,
    sample_rate: int | None = None,
    targets: bool = False,
) -> Dataset:
    """Read a file or folder. `test` is a second one, and `columns` maps our names for columns to the user's.

    For series, `table.attrs["dimensions"]` holds a name for each dimension, which is empty if it has none.
    With `targets`, the labels must be numbers, and get one spelling.
    """
    request = checked_request(kind, columns)
    entries = read_parts(Path(path), test, request)
    kind = kind or inferred_kind(entries)
    entries = list(_as_kind(entries, kind, "Give the data one kind, and set `kind` only to that."))
    if len(entries) == 1:
        raise InputError(f"{path} holds one item, and a study needs many. Name a folder or a manifest of such files.")
    marks = settle_marks(entries)
    check_distinct(entries)
    if targets:
        settle_targets(entries, data_name(path), request.columns.get("label", "label"))
    table = pd.DataFrame({name: [getattr(entry, name) for entry in entries] for name in ("id", *marks)}, dtype=str)
    about = About(kind, data_name(path))
    if kind == "audio":
        cuts = [cast(Segment, entry.item) for entry in entries]
        table = table.assign(path=[e.path for e in entries], start=[c.start for c in cuts], end=[c.end for c in cuts])
        return audio_dataset(table, about, sample_rate, origins=[entry.origin for entry in entries])
    if sample_rate is not None:
        raise InputError(f"{path} holds {kind}, and only audio has a `sample_rate`. Remove that setting.")
    if kind == "series":
        check_dimensions(entries, request)
        table.attrs["dimensions"] = entries[0].dimensions or ("",) * cast(np.ndarray, entries[0].item).shape[1]
    elif not any(entry.item for entry in entries):
        raise InputError(f"{path}: every text is empty. Check the files, or the column of texts.")
    return Dataset(about, table, [cast(Item, entry.item) for entry in entries])


def data_files(path: PathLike, columns: Mapping[str, str] | None = None) -> list[Path]:
    """Return the files that `read_data` reads for `path`, without opening those that are only listed."""
    files = []
    for part in parts_of(Path(path), warn=False):
        files += files_in(part.path) if part.path.is_dir() else [part.path]
        if format_of(part.path) == "table" and part.path.is_file():
            files += listed_files(part.path, _checked(columns))
    return list(dict.fromkeys(files))


def read_new(
    paths: Iterable[PathLike], about: About, *, columns: Mapping[str, str] | None = None, dimensions: Sequence[str] = ()
) -> Iterator[tuple[str, Item]]:
    """Yield the ids and items in files and folders, as a model of the data that `about` describes takes them.

    `dimensions` is what `read_data` noted of the training series. It picks a table's columns by name, and tells one
    multivariate series from an array of many.
    """
    return ((entry.id, item) for entry, item in new_entries(paths, about, columns=columns, dimensions=dimensions))


def new_entries(
    paths: Iterable[PathLike], about: About, *, columns: Mapping[str, str] | None = None, dimensions: Sequence[str] = ()
) -> Iterator[tuple[Entry, Item]]:
    """Yield the items of `read_new`, each with all that its source says of it."""
    request = Request(about.kind, _checked(columns), predicting=True, dimensions=tuple(dimensions))
    parts = [part.path for path in paths for part in parts_of(Path(path))]
    entries = (
        _suited(entry, request)
        for path in parts
        for entry in (
            read_folder(path, f"{path.as_posix()}/", request)
            if path.is_dir()
            else read_file(File(path, path.as_posix(), alone=len(parts) == 1), request)
        )
    )
    for entry in _as_kind(entries, about.kind, "Use data of the kind that the model was trained on."):
        if isinstance(cut := entry.item, Segment):
            yield entry, read_audio(entry.path, start=cut.start, end=cut.end, sample_rate=about.sample_rate)[0]
        else:
            yield entry, cut


def _suited(entry: Entry, request: Request) -> Entry:
    """Refuse an item that could be converted for the model, but is not what it was trained on."""
    item = entry.item
    if request.kind == "text" and format_of(entry.path) == "fasta":
        raise InputError(
            f"{entry.path} is FASTA, but the model was trained on text. Use a model of biosequences, or give the "
            "strings as a table with a column text."
        )
    if request.kind == "biosequence" and isinstance(item, str) and is_prose(item):
        raise InputError(
            f"{entry.where} holds words, but the model was trained on biosequences. Use a model of text, or if it "
            "is a sequence, remove its spaces."
        )
    if isinstance(item, np.ndarray) and request.dims not in (None, item.shape[1]):
        raise InputError(
            f"{entry.where}: {entry.id} has {item.shape[1]} dimensions, but the model takes {request.dims}. "
            "Give a frame a row and a dimension a column."
            + " If each row is a series, save the rows as a UCR .tsv file, and name that file itself."
            * (request.dims == 1)
        )
    return entry


def data_name(path: PathLike) -> str:
    return Path(os.path.abspath(path)).name  # noqa: PTH100 (a link keeps its own name)


def checked_request(kind: Kind | None, columns: Mapping[str, str] | None) -> Request:
    if kind is not None and kind not in get_args(Kind):
        raise InputError(f"`kind` is {kind!r}. Use one of {', '.join(get_args(Kind))}.")
    return Request(kind, _checked(columns))


def _checked(columns: Mapping[str, str] | None) -> dict[str, str]:
    if unknown := [name for name in columns or {} if name not in COLUMNS]:
        raise InputError(
            f"`columns` has the key {unknown[0]!r}. Put our name first and yours second, as {{label: species}}. "
            f"Ours are {', '.join(COLUMNS)}."
        )
    return {name: str(typed) for name, typed in (columns or {}).items()}


def read_parts(path: Path, test: PathLike | None, request: Request) -> list[Entry]:
    entries: list[Entry] = []
    clash = False
    for part in parts_with_test(path, None if test is None else Path(test)):
        request = replace(request, classes=frozenset(entry.label for entry in entries))
        if part.path.is_dir():
            found = list(read_folder(part.path, part.prefix, request))
        else:
            found = list(read_file(File(part.path, part.path.name), request))
        for entry in found:
            entry.split = settle_split(entry.split, part.split, entry.where)
        clash |= not {entry.id for entry in entries}.isdisjoint(entry.id for entry in found)
        entries += found
    for entry in entries if clash else ():  # two files may each number their items from 1
        entry.id = f"{entry.split}/{entry.id}"
    return entries


def inferred_kind(entries: list[Entry]) -> Kind:
    if other := next((entry for entry in entries if entry.kind not in _STRINGS), None):
        return other.kind
    prose = [e for e in entries if e.kind == "text" and not is_nucleotides(cast(str, e.item))]
    if (other := next((entry for entry in entries if entry.kind == "biosequence"), None)) and prose:
        raise InputError(f"{prose[0].where} is text, but {other.where} is a biosequence. Use one kind, or set `kind`.")
    return "text" if prose else "biosequence"


def _as_kind(entries: Iterable[Entry], kind: Kind, remedy: str) -> Iterator[Entry]:
    def converted(entry: Entry) -> Entry:
        if entry.kind != kind and not (entry.kind in _STRINGS and kind in _STRINGS):
            raise InputError(f"{entry.where}: {entry.id} is {entry.kind}, where {kind} is expected. {remedy}")
        if kind == "biosequence":
            entry.item = letters(cast(str, entry.item), entry.where)
        return entry

    return aligned(map(converted, entries)) if kind == "series" else map(converted, entries)
