"""Telling when two paths name one file."""

from pathlib import Path


def file_identity(path: Path) -> str:
    """Return the same for every path to a file: through links, and in any case where the file system ignores case."""
    status = path.stat()
    return f"{status.st_dev}:{status.st_ino}" if status.st_ino else str(path.resolve())
