"""Small files that pass from one stage to the next: JSON, and named arrays."""

import json
from pathlib import Path
from typing import Any, Self

lazy import numpy as np

from seqkern.atomic import PathLike, atomic


def write_text(path: PathLike, text: str) -> None:
    with atomic(path) as scratch:
        scratch.write_text(text, encoding="utf-8")


def write_json(path: PathLike, value: Any) -> None:
    write_text(path, json.dumps(value, indent=1) + "\n")


def read_json(path: PathLike) -> Any:
    return json.loads(Path(path).read_bytes())


class Arrays:
    """A base for dataclasses whose fields are arrays, kept as one `.npz` file."""

    def save(self, path: PathLike) -> None:
        with atomic(path) as scratch:
            np.savez(scratch, **vars(self))

    @classmethod
    def load(cls, path: PathLike) -> Self:
        with np.load(path) as stored:
            return cls(**stored)
