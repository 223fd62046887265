"""Small files that pass from one stage to the next: JSON, and named arrays."""

import json
from pathlib import Path
from typing import Any, Self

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
        import numpy as np  # the Snakefile imports this module, and starts sooner without NumPy

        with atomic(path) as scratch:
            np.savez(scratch, **vars(self))

    @classmethod
    def load(cls, path: PathLike) -> Self:
        import numpy as np

        with np.load(path) as stored:
            return cls(**stored)
