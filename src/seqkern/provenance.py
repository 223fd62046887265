"""Digests that tell Snakemake when a stage's code has changed."""

import functools
import hashlib
from pathlib import Path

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
