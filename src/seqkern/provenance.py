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


def data_digest(data: str) -> str:
    """Return a digest of the names, sizes and times of the files that `data` names."""
    root = Path(data).expanduser()
    if not root.exists():
        raise InputError(f"There is no file or folder {data}. Paths in the config start at the working folder.")
    files = [path for path in sorted(root.rglob("*")) if path.is_file()] if root.is_dir() else [root]
    states = [(str(path), path.stat().st_size, path.stat().st_mtime_ns) for path in files]
    return hashlib.sha256(repr(states).encode()).hexdigest()[:16]
