"""Digests that tell Snakemake when a stage's code or data have changed."""

import functools
import hashlib
import os
from contextlib import suppress
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from typing import Any

from seqkern.errors import InputError
from seqkern.records import read_json, write_json

PACKAGE = Path(__file__).parent
SHARED = ("atomic.py", "parameters.py", "records.py")
LIBRARIES = (
    "hmmlearn", "numba", "numpy", "pandas", "pypdfium2", "pystemmer", "python_speech_features", "scikit-learn", "scipy",
    "soundfile",
)  # fmt: skip
MEMOS = Path(".snakemake/seqkern")
GROWTH, GZIP_GROWTH = 6, 25  # bytes in memory for each on disk. Recordings are read one at a time.

_version = functools.cache(version)


def code_stamp(*parts: str, libraries: tuple[str, ...] = ()) -> str:
    """Return a digest of the numerical libraries' versions, one of these parts of the package, and their names.

    It is the same wherever the package is installed.
    """
    versions = " ".join(map(_version, LIBRARIES + libraries))
    return " ".join([short_digest(versions), _source_digest(*parts), *parts])


def check_code(stamp: str) -> None:
    """Fail if the code is no longer what a job's results would be stored under."""
    _, digest, *parts = stamp.split()
    if digest != _source_digest(*parts):
        raise InputError("The library's code was edited during the run. Run again.")


def short_digest(value: object) -> str:
    return hashlib.sha256(ascii(value).encode()).hexdigest()[:16]


def _source_digest(*parts: str) -> str:
    digest = hashlib.sha256()
    for root in (PACKAGE / part for part in (*SHARED, *parts)):
        for path in sorted(root.rglob("*")) if root.is_dir() else [root]:
            if "__pycache__" not in path.parts and not path.name.startswith(".") and not path.is_dir():
                digest.update(path.relative_to(PACKAGE).as_posix().encode() + b"\0" + path.read_bytes())
    return digest.hexdigest()[:16]


@dataclass(frozen=True)
class DataState:
    """A digest of some files' names and contents, their size, and the memory that reading them may take."""

    digest: str
    size: int
    memory: int


def data_state(paths: list[str], columns: dict[str, str] | None, listing: bool) -> DataState:
    """Describe the files that `paths` name, or with `listing`, also list.

    A file is read again only if its size or either of its times has changed since the last call in this folder.
    """
    from seqkern.data.readers.formats import format_of  # the shipped studies start sooner without the readers

    memo_path = MEMOS / f"{short_digest(paths)}.json"
    known: dict[str, Any] = {}
    found: dict[str, Any] = {}
    with suppress(OSError, ValueError):
        known = read_json(memo_path)
    memory = 0
    for index, root in enumerate(Path(path).expanduser() for path in paths):
        for path in _files(root, columns, listing):
            with suppress(OSError):  # the reader names a file that is missing or can't be read
                name, status = f"{index}:{os.path.relpath(path, root)}", path.stat()
                state = [status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_ino]
                found[name] = known[name] if known.get(name, [])[1:] == state else [_file_digest(path), *state]
                if format_of(path) != "audio":
                    memory += status.st_size * (GZIP_GROWTH if path.suffix.lower() == ".gz" else GROWTH)
    if found != known:
        with suppress(OSError):
            write_json(memo_path, found)
    digest = short_digest([(name, entry[0]) for name, entry in found.items()])
    return DataState(digest, sum(entry[1] for entry in found.values()), memory)


def _files(root: Path, columns: dict[str, str] | None, listing: bool) -> list[Path]:
    from seqkern.data.readers.dispatch import data_files
    from seqkern.data.readers.folders import files_in

    if not root.exists():
        raise InputError(f"There is no file or folder {root}. Paths in the config start at the working folder.")
    if listing:
        return data_files(root, columns)
    return files_in(root) if root.is_dir() else [root]


def _file_digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
