"""Small JSON files."""

import json
from pathlib import Path
from typing import Any

from seqkern.atomic import PathLike, atomic


def write_json(path: PathLike, value: Any) -> None:
    with atomic(path) as scratch:
        scratch.write_text(json.dumps(value, indent=1) + "\n", encoding="utf-8")


def read_json(path: PathLike) -> Any:
    return json.loads(Path(path).read_bytes())
