"""Files that appear whole or not at all."""

import glob
import os
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

type PathLike = str | os.PathLike[str]


@contextmanager
def atomic(path: PathLike) -> Iterator[Path]:
    """Yield a scratch path with the same suffix, which replaces `path` if the block succeeds."""
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    scratch = path.with_name(f".partial-{uuid.uuid4().hex[:12]}-{path.name}")
    try:
        yield scratch
        with scratch.open("rb+") as file:
            os.fsync(file)  # a network disk may report that it is full only now, and a node may lose power
        scratch.replace(path)
    finally:
        scratch.unlink(missing_ok=True)


def link_or_copy(source: PathLike, path: PathLike) -> None:
    """Give a file a second name. That is safe because we replace files, and never write into them."""
    with atomic(path) as scratch:
        try:
            os.link(source, scratch)
        except OSError:  # It lies on another disk, or on one without links.
            shutil.copyfile(source, scratch)


def remove_partial(path: PathLike) -> None:
    """Remove what killed writers of `path` left behind. No other process may be writing it."""
    for scratch in Path(path).parent.glob(f".partial-{'?' * 12}-{glob.escape(Path(path).name)}"):
        scratch.unlink(missing_ok=True)
