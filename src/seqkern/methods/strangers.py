"""Items that a model should not label, though their features lie within the ranges of its profile."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np

from seqkern.data.dataset import About
from seqkern.errors import InputError
from seqkern.features.mfcc import full_scale
from seqkern.features.profile import FAR_LONGER, LENGTHS
from seqkern.features.sets import sound_of
from seqkern.gram.maps import KmerMap
from seqkern.gram.maps.base import take
from seqkern.kernels.base import Items

NEGLIGIBLE = 1e-3
"""Of a support item's kernel value with itself. Strings must have no similarity at all."""

PROBES = (4, 64)
"""Most items are related to one of a few support items, which spares the comparison with the others."""

STEADY = 0.2
"""The log energy of a recording that holds only noise has a smaller deviation than this."""
FRAME = 0.05  # seconds
FEWEST_FRAMES = 5  # a shorter part of a word can be as steady


def odd_recording(waveform: Any, about: About) -> str:
    """Return how a recording differs from all those of a study, or "" if it doesn't."""
    if not about.longest:
        return ""
    if len(sound := sound_of(waveform, about)) > LENGTHS * about.longest:
        return FAR_LONGER
    steady = _unsteadiness(sound, about) < min(STEADY, 0.75 * about.steadiest)
    return "far steadier, as if silent or only noise" if steady else ""


def with_sounds(about: About, training: Iterable[Any]) -> About:
    """Note what the training recordings were like. Features may hide it, as those with a fixed number of frames do."""
    if about.kind != "audio":
        return about
    measures = [(len(sound), _unsteadiness(sound, about)) for sound in (sound_of(x, about) for x in training)]
    return replace(about, longest=max(m[0] for m in measures), steadiest=min(m[1] for m in measures))


def _unsteadiness(sound: np.ndarray, about: About) -> float:
    """Return the deviation of the frames' log energy. Differences of samples keep rumble from adding to it."""
    steps, size = np.diff(full_scale(sound)), round(FRAME * (about.sample_rate or 0))
    if (count := len(steps) // size) < FEWEST_FRAMES:
        return STEADY
    return float(np.log(steps[: count * size].reshape(count, size).var(axis=1) + 1e-20).std())


def unrelated(fitted: Any, items: Items) -> np.ndarray:
    """Return which checked items have nothing in common with the support, and would be scored by the intercept."""
    if isinstance(fitted, KmerMap):
        return fitted.unrelated(items)
    found = np.zeros(len(items), bool)
    support = getattr(fitted, "support_items_", getattr(fitted, "landmarks_", None))
    if support is None or not (isinstance(items[0], str) or fitted.profile_.measured):
        return found
    kernel, found = fitted.kernel_, ~found
    probes = [take(support, np.arange(0, len(support), -(-len(support) // count))) for count in PROBES]
    floor = 0 if isinstance(items[0], str) else NEGLIGIBLE * np.abs(kernel.diag(probes[0])).min()
    for some in (*probes, support):
        if (suspects := np.flatnonzero(found)).size:
            with suppress(InputError):  # a band may keep an item apart from all of a few
                found[suspects] = np.abs(kernel(take(items, suspects), some)).max(axis=1) <= floor
    return found
