"""The E-set letters of CMU's AN4 recordings, in five folds that keep speakers apart."""

from importlib.resources import files
from pathlib import Path

import pandas as pd

from seqkern.data.audio import audio_dataset
from seqkern.data.dataset import About, Dataset
from seqkern.data.download import Source, fetch_archive

COMMIT = "b567d132f43304e70a2b2eca6077f22255311812"
SOURCE = Source(
    url=f"https://github.com/cmusphinx/an4/archive/{COMMIT}.tar.gz",
    name=f"an4-{COMMIT}.tar.gz",
    sha256="4fc5fbc340cb0e9f4203bc07068ee45ea8d126e328b8358cae03a9eb13172778",
)
ABOUT = About("audio", "AN4 E-set", credit="AN4, Carnegie Mellon University (BSD-style licence)")


def fetch(folder: Path) -> None:
    """Put the verified recordings and their licence in the working folder `folder`."""
    _unpacked(folder)


def load(folder: Path) -> Dataset:
    """Return the tokens, with the columns id, label, group (the speaker) and fold."""
    root, table = _unpacked(folder), segments()
    ids = [f"{Path(path).stem}@{start}" for path, start in zip(table["path"], table["start"], strict=True)]
    table.insert(0, "id", ids)
    return audio_dataset(table.assign(path=[root / path for path in table["path"]]), ABOUT)


def segments() -> pd.DataFrame:
    """Return where each letter lies: path, start, end, label, group and fold."""
    with (files(__package__) / "an4-eset-segments.csv").open("rb") as file:
        return pd.read_csv(file, dtype=str)


def _unpacked(folder: Path) -> Path:
    used = {"LICENSE", *segments()["path"]}
    return fetch_archive(SOURCE, lambda name: name in used, folder)
