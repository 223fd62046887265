"""Digests that tell Snakemake when a stage's code or data have changed."""

import functools
import hashlib
from pathlib import Path

from seqkern.errors import InputError

PACKAGE = Path(__file__).parent


@functools.cache
def source_digest(*parts: str) -> str:
    """Return a digest of these folders and files of the package, the same wherever it is installed."""
    digest = hashlib.sha256()
    for part in parts:
        root = PACKAGE / part
        for path in sorted(root.rglob("*")) if root.is_dir() else [root]:
            if not path.is_dir() and "__pycache__" not in path.parts and not path.name.startswith("."):
                digest.update(path.relative_to(PACKAGE).as_posix().encode() + b"\0" + path.read_bytes())
    return digest.hexdigest()[:16]


def data_digest(data: str, columns: dict[str, str] | None, listing: bool) -> str:
    """Return a digest of the names, sizes and times of the files that `data` names, or with `listing`, lists."""
    from seqkern.data.readers.dispatch import data_files  # the shipped studies start sooner without the readers

    root = Path(data).expanduser()
    if not root.exists():
        raise InputError(f"There is no file or folder {data}. Paths in the config start at the working folder.")
    files = data_files(root, columns) if listing else [root, *sorted(root.rglob("*"))]
    files = [path for path in files if path.is_file()]
    states = [(str(path), path.stat().st_size, path.stat().st_mtime_ns) for path in files]
    return hashlib.sha256(repr(states).encode()).hexdigest()[:16]
