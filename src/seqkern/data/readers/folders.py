"""Folders: flat, one a class, or with a training and a test part."""

import os
import re
import unicodedata
import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from seqkern.data.readers.entry import Entry, File, Request
from seqkern.data.readers.fasta import are_biosequences
from seqkern.data.readers.formats import KINDS, KNOWN, format_of, read_file, unzipped
from seqkern.data.readers.lines import read_text
from seqkern.errors import InputError

SPLITS = dict.fromkeys(("train", "training", "trn", "tr"), "train") | dict.fromkeys(
    ("test", "testing", "tst", "te", "eval", "evaluation", "holdout", "heldout"), "test"
)
_LITTER = re.compile(
    r"\..*|~\$.*|.*~|__MACOSX|__pycache__|@eaDir|thumbs\.db|desktop\.ini|Icon\r|.*:Zone\.Identifier", re.I
)
_NOTES = re.compile(r"(readme|licen[cs]e|copying)(\.(txt|md|rst|pdf))?", re.IGNORECASE)
_HALF = re.compile(r"(?:(.*)[_.\- ])?(train|test)(?:ing)?", re.IGNORECASE)
_PREFERRED = ("uea", "table", "npy", "fasta")


@dataclass(frozen=True)
class Part:
    """A file or folder, with the split of all its items if it has one."""

    path: Path
    split: str = ""


def split_name(cell: str) -> str | None:
    return SPLITS.get(re.sub(r"[\s_-]|(set|data)$", "", cell.casefold()))


def parts_of(path: Path, warn: bool = True) -> list[Part]:
    """Return the training and the test part of a folder that has them, or else the path as it is."""
    if not path.exists():
        raise InputError(f"There is no file or folder {path}. Check the path.")
    if not path.is_dir():
        return [Part(path)]
    children = _children(path, top=True)
    if pair := _pair(path, children):
        others = [
            child for child in children if format_of(child) in _PREFERRED and child.stem not in {p.stem for p in pair}
        ]
        if others and warn:
            warnings.warn(f"{path}: only {_some(pair)} are read, not {_some(others)}.", stacklevel=2)
        return [Part(pair[0], "train"), Part(pair[1], "test")]
    parts = [Part(child, split) for child in children if child.is_dir() and (split := split_name(child.name))]
    if {part.split for part in parts} != {"train", "test"}:
        return [Part(path)]
    if others := [child for child in children if Part(child, split_name(child.name) or "") not in parts]:
        raise InputError(
            f"{path} has training and test folders, and also {_some(others)}. Move that into one of them or away, "
            "or name the two folders as `data` and `test`."
        )
    return sorted(parts, key=lambda part: part.split == "test")


def files_in(folder: Path, above: tuple[Path, ...] = ()) -> list[Path]:
    """Return the files at any depth, with 2 before 10, and without those that systems leave behind."""
    if (real := folder.resolve()) in above:
        raise InputError(f"{folder} is a link to a folder that holds it. Remove the link.")
    children = _children(folder, top=not above)
    return [path for child in children for path in (files_in(child, (*above, real)) if child.is_dir() else [child])]


def read_folder(folder: Path, prefix: str, request: Request) -> Iterator[Entry]:
    """Yield the items, labelled by their subfolders. Their ids are their paths in the folder, after `prefix`."""
    paths = _of_one_kind(folder, files_in(folder), request)
    if not request.predicting:
        filled = {path.relative_to(folder).parts[0] for path in paths}
        if empty := [child for child in _children(folder) if child.is_dir() and child.name not in filled]:
            raise InputError(f"{folder}: there are no items in {_some(empty)}. Add some, or remove the folder.")
    flat_fasta = not request.predicting and all(format_of(p) == "fasta" and p.parent == folder for p in paths)
    entries = (entry for path in paths for entry in _read_member(folder, path, prefix, request))
    return iter(_labelled_by_file(list(entries), len(paths))) if flat_fasta else entries


def _read_member(folder: Path, path: Path, prefix: str, request: Request) -> Iterator[Entry]:
    steps = [unicodedata.normalize("NFC", step) for step in path.relative_to(folder).parts]
    if len(steps) > 2 and not request.predicting:
        raise InputError(
            f"{path} lies in a folder within a folder, and either may name its class. Keep one level of folders, "
            "or list the files in a manifest with the columns path, label and group."
        )
    for entry in read_file(File(path, prefix + "/".join(steps), listed=True), request):
        if len(steps) > 1:
            entry.label = steps[0]
        yield entry


def _labelled_by_file(entries: list[Entry], files: int) -> list[Entry]:
    if 1 < files < len(entries) and not any(entry.label for entry in entries):
        for entry in entries:
            entry.label = unicodedata.normalize("NFC", unzipped(entry.path).stem)
    return entries


def _kind_of(path: Path, request: Request) -> str | None:
    """Return the kind of a file's format, or the model's if the file holds strings that it takes."""
    form = format_of(path)
    if request.predicting and request.kind in ("text", "biosequence"):
        from seqkern.data.readers.tables import holds_strings  # pandas is slow to import

        if form == "table" and holds_strings(path, request.columns):
            return request.kind
        if form == "text" and request.kind == "biosequence":
            text = read_text(path).strip()
            return request.kind if text.startswith(">") or are_biosequences([text.replace("\n", "")]) else "text"
    return KINDS.get(form or "")


def _of_one_kind(folder: Path, paths: list[Path], request: Request) -> list[Path]:
    kinds: dict[str | None, list[Path]] = {}
    for path in paths:
        kinds.setdefault(_kind_of(path, request), []).append(path)
    if not kinds:
        raise InputError(f"{folder} holds no files. Check the path.")
    if request.kind and request.kind in kinds and len(kinds) > 1:
        others = [path for kind, files in kinds.items() if kind != request.kind for path in files]
        warnings.warn(f"{folder}: only {request.kind} files are read, not {_some(others)}.", stacklevel=2)
        return kinds[request.kind]
    if None in kinds:
        raise InputError(
            f"{folder} holds files in no known format: {_some(kinds[None])}. The formats are {KNOWN}. "
            "Convert or remove those files, or set `kind` to read only the files of that kind."
        )
    if len(kinds) > 1:
        examples = " and ".join(f"{files[0].relative_to(folder)} ({kind})" for kind, files in kinds.items())
        raise InputError(
            f"{folder} mixes kinds of data, such as {examples}. If one file is a manifest, name it as the data. "
            "Otherwise set `kind`, or move the other files away."
        )
    return paths


def _pair(folder: Path, children: list[Path]) -> list[Path]:
    """Return NAME_TRAIN and NAME_TEST. Among several names, the folder's own counts."""
    halves: dict[tuple[str, str], dict[str, Path]] = {}
    for form in _PREFERRED:
        for child in children:
            if format_of(child) == form and (half := _HALF.fullmatch(unzipped(child).stem)):
                halves.setdefault(((half[1] or "").casefold(), form), {})[half[2].lower()] = child
    pairs: dict[str, list[Path]] = {}
    for (name, _), files in halves.items():
        if len(files) == 2:
            pairs.setdefault(name, [files["train"], files["test"]])
    if len(pairs) < 2:
        return next(iter(pairs.values()), [])
    if own := pairs.get(folder.resolve().name.casefold()):
        return own
    raise InputError(
        f"{folder} holds several data sets: {_some([pair[0] for pair in pairs.values()])}. "
        "Name one set's files as `data` and `test`."
    )


def _children(folder: Path, top: bool = False) -> list[Path]:
    try:
        names = os.listdir(folder)  # noqa: PTH208 (sorting names is quicker than sorting paths)
    except OSError as error:
        raise InputError(f"{folder} can't be opened: {error.strerror}. Check its permissions.") from None
    paths = [folder / name for name in sorted(names, key=_natural) if not _LITTER.fullmatch(name)]
    return [path for path in paths if not (top and _NOTES.fullmatch(path.name) and path.is_file())]


def _natural(name: str) -> tuple[str, str]:
    return re.sub(r"[0-9]+", lambda digits: digits[0].zfill(20), unicodedata.normalize("NFC", name)), name


def _some(paths: Sequence[Path], most: int = 3) -> str:
    return ", ".join(path.name for path in paths[:most]) + (f" and {len(paths) - most} more" * (len(paths) > most))
