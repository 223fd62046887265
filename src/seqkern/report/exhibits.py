"""The items behind a study's worst mistakes, as its page shows them: drawn, quoted or playable."""

import base64
import io
from dataclasses import dataclass
from typing import Any

import numpy as np
lazy import soundfile

from seqkern.studies.folder import MISTAKEN, Folder
lazy from seqkern.data.store import ItemStore

MOST_LETTERS, MOST_SECONDS = 600, 10
WIDTH, HEIGHT, MOST_DIMENSIONS = 400, 60, 6  # of a drawing


@dataclass(frozen=True)
class Exhibit:
    """A row of mistakes.tsv, with the item's `text`, or the points of SVG `lines`, and perhaps its `sound`."""

    row: dict[str, Any]
    text: str = ""
    lines: tuple[str, ...] = ()
    sound: str = ""
    cut: bool = False


def exhibits(folder: Folder) -> list[Exhibit]:
    found = []
    for row, item in zip(folder.read("mistakes").to_dict("records"), ItemStore(folder / MISTAKEN), strict=True):
        if isinstance(item, str):
            found.append(Exhibit(row, text=item[:MOST_LETTERS], cut=len(item) > MOST_LETTERS))
        elif rate := folder.about.sample_rate:
            heard = item[: MOST_SECONDS * rate]
            found.append(Exhibit(row, lines=(_line(heard),), sound=_wav(heard, rate), cut=len(heard) < len(item)))
        else:
            lines = tuple(map(_line, item.T[:MOST_DIMENSIONS]))
            found.append(Exhibit(row, lines=lines, cut=item.shape[1] > MOST_DIMENSIONS))
    return found


def data_uri(kind: str, content: bytes) -> str:
    """It has line breaks, which browsers skip, because Snakemake's report refuses long lines."""
    return f"data:{kind};base64,{base64.encodebytes(content).decode()}"


def _line(values: np.ndarray) -> str:
    """A long series keeps the least and the greatest value under each pixel."""
    starts = np.unique(np.arange(WIDTH) * len(values) // WIDTH)
    heights = np.c_[np.minimum.reduceat(values, starts), np.maximum.reduceat(values, starts)].ravel()
    heights = HEIGHT * (heights.max() - heights) / np.ptp(heights) if np.ptp(heights) else 0 * heights + HEIGHT / 2
    places = np.linspace(0, WIDTH, len(starts)).repeat(2)
    return " ".join(f"{x:.0f},{y:.0f}" for x, y in zip(places, heights, strict=True))


def _wav(waveform: np.ndarray, rate: int) -> str:
    file = io.BytesIO()
    soundfile.write(file, waveform.clip(-1, 1), rate, format="WAV", subtype="PCM_16")
    return data_uri("audio/wav", file.getvalue())
