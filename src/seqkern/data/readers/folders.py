"""Folders: flat, one a class, or with a training and a test part."""

import os
import re
import unicodedata
import warnings
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from seqkern.data.readers.contents import holds_strings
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
_PREFERRED = ("uea", "table", "npy", "fasta", "jsonl")


@dataclass(frozen=True)
class Part:
    """A file or folder, with the split of all its items if it has one."""

    path: Path
    split: str = ""

    @property
    def prefix(self) -> str:
        """What the names of a folder's files start with."""
        return f"{self.path.name}/" if self.split else ""


@dataclass(frozen=True)
class Member:
    """A file, with the label that its folder gives to its items, if any."""

    file: File
    label: str = ""


def split_name(cell: str) -> str | None:
    return SPLITS.get(re.sub(r"[\s_-]|(set|data)$", "", cell.casefold()))


def parts_with_test(path: Path, test: Path | None, warn: bool = True) -> list[Part]:
    parts = parts_of(path, warn)
    if test is None:
        return parts
    if len(parts) > 1 or len(parts_of(test)) > 1:
        raise InputError(f"{path if len(parts) > 1 else test} has a training and a test part. Leave out `test`.")
    return [Part(path, "train"), Part(test, "test")]


def parts_of(path: Path, warn: bool = True) -> list[Part]:
    """Return the training and the test part of a folder that has them, or else the path as it is."""
    if not path.exists():
        raise InputError(f"There is no file or folder {path}. Check the path.")
    if not path.is_dir():
        return [Part(path)]
    listing = _listing(path, top=True)
    children = [path / child.name for child in listing]
    if pair := _pair(path, children):
        others = [
            child for child in children if format_of(child) in _PREFERRED and child.stem not in {p.stem for p in pair}
        ]
        if others and warn:
            warnings.warn(f"{path}: only {_some(pair)} are read, not {_some(others)}.", stacklevel=2)
        return [Part(pair[0], "train"), Part(pair[1], "test")]
    parts = [
        Part(path / child.name, split) for child in listing if child.is_dir() and (split := split_name(child.name))
    ]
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
    files: list[Path] = []
    for child in _listing(folder, top=not above):
        path = folder / child.name
        files += files_in(path, (*above, real)) if child.is_dir() else [path]
    return files


def members_of(folder: Path, prefix: str, request: Request) -> list[Member]:
    """Return the files to read, labelled by their subfolders. Their names are their paths there, after `prefix`."""
    paths, depth = _of_one_kind(folder, files_in(folder), request), len(folder.parts)
    if not request.predicting:
        filled = {path.parts[depth] for path in paths}
        if empty := [child for child in _subfolders(folder) if child.name not in filled]:
            raise InputError(f"{folder}: there are no items in {_some(empty)}. Add some, or remove the folder.")
    members = []
    for path in paths:
        steps = [unicodedata.normalize("NFC", step) for step in path.parts[depth:]]
        if len(steps) > 2 and not request.predicting:
            raise InputError(
                f"{path} lies in a folder within a folder, and either may name its class. Keep one level of folders, "
                "or list the files in a manifest with the columns path, label and group."
            )
        members.append(Member(File(path, prefix + "/".join(steps), listed=True), steps[0] if len(steps) > 1 else ""))
    return members


def read_folder(folder: Path, prefix: str, request: Request) -> Iterator[Entry]:
    members = members_of(folder, prefix, request)
    entries = (_labelled(entry, member.label) for member in members for entry in read_file(member.file, request))
    if request.predicting or not are_flat_fasta(members):
        return entries
    found = list(entries)
    if len(found) > len(members) and not any(entry.label for entry in found):
        return (_labelled(entry, file_label(entry.path)) for entry in found)
    return iter(found)


def are_flat_fasta(members: Sequence[Member]) -> bool:
    """Whether the files' names are the labels, if there are no others and more sequences than files."""
    return len(members) > 1 and all(not member.label and format_of(member.file.path) == "fasta" for member in members)


def file_label(path: Path) -> str:
    return unicodedata.normalize("NFC", unzipped(path).stem)


def _labelled(entry: Entry, label: str) -> Entry:
    entry.label = label or entry.label
    return entry


def _kind_of(path: Path, request: Request) -> str | None:
    """Return the kind of a file's format, or the model's if the file holds strings that it takes."""
    form = format_of(path)
    if form == "jsonl" and request.kind in ("text", "biosequence"):
        return request.kind
    if request.predicting and request.kind in ("text", "biosequence"):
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
    children = [child for child in children if "train" in child.name.lower() or "test" in child.name.lower()]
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


def _listing(folder: Path, top: bool = False) -> list[os.DirEntry]:
    """The entries know which are folders, which saves a call to the system for each file."""
    try:
        with os.scandir(folder) as found:
            children = [child for child in found if not _LITTER.fullmatch(child.name)]
    except OSError as error:
        raise InputError(f"{folder} can't be opened: {error.strerror}. Check its permissions.") from None
    children.sort(key=lambda child: _natural(child.name))
    return [child for child in children if not (top and _NOTES.fullmatch(child.name) and child.is_file())]


def _subfolders(folder: Path) -> list[Path]:
    return [folder / child.name for child in _listing(folder) if child.is_dir()]


def _natural(name: str) -> tuple[str, str]:
    return re.sub(r"[0-9]+", lambda digits: digits[0].zfill(20), unicodedata.normalize("NFC", name)), name


def _some(paths: Sequence[Path], most: int = 3) -> str:
    return ", ".join(path.name for path in paths[:most]) + (f" and {len(paths) - most} more" * (len(paths) > most))
