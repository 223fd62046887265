"""Data whose labels can be predicted only through a leak."""

import numpy as np
import pandas as pd
import soundfile
from scipy.signal import lfilter

from seqkern.data.readers.dispatch import read_data
from seqkern.data.results import read_table
from seqkern.studies.saving import save_dataset

RATE, LENGTH, HOP = 8000, 0.2, 0.05


def windows(folder, labels, count, **columns):
    """Write a manifest of `count` overlapping windows on a recording of coloured noise for each label, and read it."""
    rng, starts = np.random.default_rng(0), HOP * np.arange(count)
    for index in range(len(labels)):
        noise = lfilter(rng.normal(size=12), 1, rng.normal(size=round(RATE * (starts[-1] + LENGTH))))
        soundfile.write(folder / f"{index}.wav", noise / 30, RATE)
    rows = [(f"{index}.wav", start, start + LENGTH, label) for index, label in enumerate(labels) for start in starts]
    table = pd.DataFrame(rows, columns=["path", "start", "end", "label"]).assign(**columns)
    table.round(3).to_csv(folder / "windows.csv", index=False)
    return read_data(folder / "windows.csv")


def random_texts(count):
    rng = np.random.default_rng(0)
    texts = [" ".join(map("".join, rng.choice(list("bcdfghklmnp"), (8, 5)))) for _ in range(count)]
    return texts, rng.choice(["one", "two"], count).tolist()


def saved_table(folder, dataset, stemmed=False):
    save_dataset(dataset, folder / "items", folder / "table", folder / "about", stemmed)
    return read_table(folder / "table")
