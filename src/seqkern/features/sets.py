"""The feature sets that a study can name."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from seqkern.data.dataset import About, Item, Kind
from seqkern.errors import InputError
from seqkern.features.mfcc import COEFFICIENTS, STANDARD, mfcc
from seqkern.features.onset import FRAMES, onset_cepstra
from seqkern.features.silence import trim_silence
from seqkern.features.text import stems


@dataclass(frozen=True)
class FeatureSet:
    """`extract(item, about, language)` gives what kernels see. `shape` estimates its lengths and dimensions.

    The sizes of a `weighted` set's columns are their weights, so a study doesn't standardise them.
    """

    kinds: tuple[Kind, ...]
    extract: Callable[..., Item]
    shape: Callable[[np.ndarray, int, About], tuple[np.ndarray, int]] = lambda sizes, dims, about: (sizes, dims)
    weighted: bool = False


def sound_of(waveform: np.ndarray, about: About) -> np.ndarray:
    return trim_silence(waveform, about.sample_rate or 0) if about.trim else waveform


def _mfcc(waveform: np.ndarray, about: About, language: str, deltas: bool) -> np.ndarray:
    return mfcc(sound_of(waveform, about), about.sample_rate or 0, deltas)


def _mfcc_shape(sizes: np.ndarray, dims: int, about: About, deltas: bool) -> tuple[np.ndarray, int]:
    frames = np.ceil(sizes / (STANDARD.shift * (about.sample_rate or 1))).astype(int)
    return frames, COEFFICIENTS * (3 if deltas else 1)


def _mfcc_set(deltas: bool) -> FeatureSet:
    return FeatureSet(("audio",), partial(_mfcc, deltas=deltas), partial(_mfcc_shape, deltas=deltas))


FEATURE_SETS = {
    "mfcc13": _mfcc_set(deltas=False),
    "mfcc39": _mfcc_set(deltas=True),
    "onset39": FeatureSet(
        ("audio",),
        lambda waveform, about, language: onset_cepstra(sound_of(waveform, about), about.sample_rate or 0),
        lambda sizes, dims, about: (np.full(len(sizes), FRAMES), 3 * COEFFICIENTS),
        weighted=True,
    ),
    "raw": FeatureSet(("series", "text", "biosequence"), lambda item, about, language: item),
    "stems": FeatureSet(("text",), lambda text, about, language: stems(text, language)),
}
DEFAULT_FEATURES = {"audio": "mfcc39", "series": "raw", "text": "stems", "biosequence": "raw"}


def suited_features(name: str | None, kind: Kind) -> str:
    """Return the name of the feature set, or of the default one, for this kind of data."""
    suited = [key for key, known in FEATURE_SETS.items() if kind in known.kinds]
    if name and name not in suited:
        raise InputError(f"There is no feature set {name!r} for {kind}. The choices are: {', '.join(suited)}.")
    return name or DEFAULT_FEATURES[kind]
