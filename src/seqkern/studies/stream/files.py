"""What one job of a streamed study hands to the next. These files are a cache of this code's own objects."""

import functools
import operator
import pickle
import zipfile
from collections.abc import Iterable
from typing import Any

from seqkern.atomic import PathLike, atomic
from seqkern.errors import InputError


class Sums(dict[Any, Any]):
    """Statistics by name, each of which merges by `+`."""

    def __add__(self, other: Sums) -> Sums:
        return Sums(self | other | {name: self[name] + other[name] for name in self if name in other})


def save(path: PathLike, value: Any) -> None:
    with atomic(path) as scratch, zipfile.ZipFile(scratch, "w") as archive:
        archive.writestr("value", pickle.dumps(value, pickle.HIGHEST_PROTOCOL))


def load(path: PathLike) -> Any:
    try:
        with zipfile.ZipFile(path) as archive:
            content = archive.read("value")  # which tests its checksum
    except zipfile.BadZipFile, EOFError, KeyError, NotImplementedError:
        raise InputError(f"{path} is damaged. Delete it and run again.") from None
    return pickle.loads(content)


def merged(paths: Iterable[PathLike]) -> Any:
    """Add the files' values in order, holding one of them at a time."""
    return functools.reduce(operator.add, map(load, paths))
