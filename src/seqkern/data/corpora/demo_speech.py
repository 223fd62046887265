"""A small synthetic E-set, so that the demo needs no download. It says nothing about real speech."""

from pathlib import Path

import numpy as np
import pandas as pd
import soundfile

from seqkern.atomic import atomic
from seqkern.data.audio import audio_dataset
from seqkern.data.corpora.synthesis import LETTERS, SAMPLE_RATE, Speaker, say
from seqkern.data.dataset import About, Dataset

ABOUT = About("audio", "Synthetic E-set", credit="Synthesised by seqkern", synthetic=True)
SPLITS = ["train"] * 8 + ["test"] * 4  # one entry for each speaker
TAKES = 3


def load(folder: Path, seed: int = 0) -> Dataset:
    """Write WAV files and a `manifest.csv` to `folder`; return them with id, label, group and split."""
    random = np.random.default_rng(seed)
    rows = []
    for number, split in enumerate(SPLITS, start=1):
        group, speaker = f"s{number:02}", Speaker.draw(high_voice=number % 2 == 0, random=random)
        for letter in LETTERS:
            for take in range(TAKES):
                name = f"{letter}_{group}_{take}.wav"
                with atomic(Path(folder, name)) as scratch:
                    soundfile.write(scratch, say(letter, speaker, random), SAMPLE_RATE, subtype="PCM_16")
                rows.append((name, letter, group, split))
    table = pd.DataFrame(rows, columns=["path", "label", "group", "split"])
    with atomic(Path(folder, "manifest.csv")) as scratch:
        table.to_csv(scratch, index=False)
    table.insert(0, "id", table["path"].str.removesuffix(".wav"))
    return audio_dataset(table.assign(path=[Path(folder, name) for name in table["path"]]), ABOUT)
