"""Small files that pass from one stage to the next: JSON, named arrays, and cached objects."""

import json
import pickle
import zipfile
from pathlib import Path
from typing import Any, Self

lazy import numpy as np

from seqkern.atomic import PathLike, atomic
from seqkern.errors import InputError


def write_text(path: PathLike, text: str) -> None:
    with atomic(path) as scratch:
        scratch.write_text(text, encoding="utf-8")


def write_json(path: PathLike, value: Any) -> None:
    write_text(path, json.dumps(value, indent=1) + "\n")


def read_json(path: PathLike) -> Any:
    return json.loads(Path(path).read_bytes())


def write_cached(path: PathLike, value: Any) -> None:
    """Keep one of this code's own objects for a later step of the same study."""
    with atomic(path) as scratch, zipfile.ZipFile(scratch, "w") as archive:
        archive.writestr("value", pickle.dumps(value, pickle.HIGHEST_PROTOCOL))


def read_cached(path: PathLike) -> Any:
    try:
        with zipfile.ZipFile(path) as archive:
            content = archive.read("value")  # which tests its checksum
    except zipfile.BadZipFile, EOFError, KeyError, NotImplementedError:
        raise InputError(f"{path} is damaged. Delete it and run again.") from None
    return pickle.loads(content)


class Arrays:
    """A base for dataclasses whose fields are arrays, kept as one `.npz` file."""

    def save(self, path: PathLike) -> None:
        with atomic(path) as scratch:
            np.savez(scratch, **vars(self))

    @classmethod
    def load(cls, path: PathLike) -> Self:
        with np.load(path) as stored:
            return cls(**stored)
