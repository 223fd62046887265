"""`seqkern init`."""

import shlex
from pathlib import Path

from seqkern.errors import InputError


def init(folder: Path) -> None:
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{folder} is a file. Name a folder.")
    folder.mkdir(parents=True, exist_ok=True)
    config = folder / "config.yaml"
    try:
        with config.open("xb") as file:
            file.write(Path(__file__).with_name("starter.yaml").read_bytes())
    except FileExistsError:
        raise InputError(f"{config} exists, and is left as it is. Edit it, or name another folder.") from None
    print(f"Wrote {config}. To run the demos:\n  cd {shlex.quote(str(folder))} && seqkern run")
