"""The Free Spoken Digit Dataset, with its official split."""

import re
from pathlib import Path

import pandas as pd

from seqkern.data.audio import audio_dataset
from seqkern.data.dataset import About, Dataset
from seqkern.data.download import Source, fetch_archive

COMMIT = "26eb9aaf76e81b692f806f9140c2d2777410d7a1"
SOURCE = Source(
    url=f"https://github.com/Jakobovski/free-spoken-digit-dataset/archive/{COMMIT}.tar.gz",
    name=f"free-spoken-digit-dataset-{COMMIT}.tar.gz",
    sha256="04e1baae96c6a26e39c623f2b01d0182ddae627ba0ac02a3cdc17ba2af99fd9b",
)
ABOUT = About("audio", "Free Spoken Digit Dataset", credit="Zohar Jackson and contributors (CC BY-SA 4.0)")
TEST_TAKES = range(5)

_RECORDING = re.compile(r"recordings/(\d)_([a-z]+)_(\d+)\.wav")


def fetch(folder: Path) -> None:
    """Put the verified recordings in the working folder `folder`."""
    _unpacked(folder)


def load(folder: Path) -> Dataset:
    """Return the recordings, with the columns id, label, group (the speaker) and split."""
    rows = []
    for path in sorted(_unpacked(folder).glob("recordings/[0-9]_*.wav")):
        digit, speaker, take = path.stem.split("_")
        rows.append((path.stem, path, digit, speaker, "test" if int(take) in TEST_TAKES else "train"))
    return audio_dataset(pd.DataFrame(rows, columns=["id", "path", "label", "group", "split"]), ABOUT)


def _unpacked(folder: Path) -> Path:
    return fetch_archive(SOURCE, lambda name: bool(_RECORDING.fullmatch(name)), folder)
