"""The E-set of TI46 (LDC93S9), from the user's own copy, split as in Vert's talk."""

import re
from pathlib import Path

import pandas as pd

from seqkern.data.audio import audio_dataset
from seqkern.data.dataset import About, Dataset
from seqkern.errors import InputError

ABOUT = About("audio", "TI46 E-set", credit="TI 46-Word, Texas Instruments and NIST (LDC93S9)")

# The prompt (0a to 0z are the letters), speaker, recording (se for training) and token.
_TOKEN = re.compile(r"(?P<id>0(?P<letter>[bcdegptvz])(?P<speaker>[fm][1-8])s(?P<take>[e1-8])t\d)\.(wav|sph)")
_EXAMPLE = "ti_alpha/train/f1/0bf1set0.wav"


def load(folder: Path) -> Dataset:
    """Return the tokens, with the columns id, label, group (the speaker) and split.

    `folder` is `ti_alpha` or the folder that holds it. Names may be in either case, and files may be
    missing. Of a token that is there as both, the `.wav` is taken: it is what converting a `.sph` leaves.
    """
    folder = Path(folder).expanduser()
    if not folder.is_dir():
        raise InputError(f"{folder} is not a folder. Name your copy of TI46, which holds {_EXAMPLE}.")
    root = _subfolder(folder, "ti_alpha") or folder
    rows = {}
    for split in ("train", "test"):
        part = _subfolder(root, split)
        paths = sorted(part.glob("*/*") if part else [], key=lambda path: path.name.lower())
        tokens = [(path, token) for path in paths if (token := _TOKEN.fullmatch(path.name.lower()))]
        if not tokens:
            raise InputError(
                f"{folder} has no E-set recordings for the {split} part. Name the folder that holds "
                f"ti_alpha/train and ti_alpha/test, with files such as {_EXAMPLE}."
            )
        for path, token in tokens:
            if (token["take"] == "e") != (split == "train"):
                raise InputError(f"{path} is not a {split} recording, by its name. Move it out of {part}.")
            rows[token["id"]] = (token["id"], path, token["letter"].upper(), token["speaker"], split)
    table = pd.DataFrame(rows.values(), columns=["id", "path", "label", "group", "split"])
    return audio_dataset(table, ABOUT)


def _subfolder(folder: Path, name: str) -> Path | None:
    return next((path for path in sorted(folder.glob("*/")) if path.name.lower() == name), None)
