"""Digests that tell Snakemake when a stage's code or data have changed."""

import functools
import hashlib
import os
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path
from typing import Any

from seqkern.errors import InputError
from seqkern.records import read_json, write_json

PACKAGE = Path(__file__).parent
SHARED = ("atomic.py", "parameters.py", "records.py")
LIBRARIES = ("hmmlearn", "numba", "numpy", "pystemmer", "python_speech_features", "scikit-learn", "scipy", "soundfile")
MEMOS = Path(".snakemake/seqkern")


@functools.cache
def source_digest(*parts: str) -> str:
    """Return a digest of these folders and files of the package, the same wherever it is installed.

    The modules that all stages share count too, and so do the versions of the numerical libraries.
    """
    digest = hashlib.sha256(_versions().encode())
    for part in (*SHARED, *parts):
        root = PACKAGE / part
        for path in sorted(root.rglob("*")) if root.is_dir() else [root]:
            if not path.is_dir() and "__pycache__" not in path.parts and not path.name.startswith("."):
                digest.update(path.relative_to(PACKAGE).as_posix().encode() + b"\0" + path.read_bytes())
    return digest.hexdigest()[:16]


@functools.cache
def _versions() -> str:
    return " ".join(map(version, LIBRARIES))


def data_digest(data: str, columns: dict[str, str] | None, listing: bool) -> tuple[str, int]:
    """Return a digest and the size of the files that `data` names, or with `listing`, lists.

    A file is read again only if its size or either of its times has changed since the last call in this folder.
    """
    from seqkern.data.readers.dispatch import data_files  # the shipped studies start sooner without the readers

    root = Path(data).expanduser()
    if not root.exists():
        raise InputError(f"There is no file or folder {data}. Paths in the config start at the working folder.")
    memo_path = MEMOS / f"{hashlib.sha256(os.fsencode(root)).hexdigest()[:16]}.json"
    known: dict[str, Any] = {}
    found: dict[str, Any] = {}
    with suppress(OSError, ValueError):
        known = read_json(memo_path)
    for path in data_files(root, columns) if listing else [root, *sorted(root.rglob("*"))]:
        with suppress(OSError):  # the reader names a file that is missing or can't be read
            name, status = os.path.relpath(path, root), path.stat()
            state = [status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_ino]
            found[name] = known[name] if known.get(name, [])[1:] == state else [_file_digest(path), *state]
    if found != known:
        with suppress(OSError):
            write_json(memo_path, found)
    contents = repr([(name, entry[0]) for name, entry in found.items()])
    return hashlib.sha256(contents.encode()).hexdigest()[:16], sum(entry[1] for entry in found.values())


def _file_digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
