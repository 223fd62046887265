"""Cepstra for words that differ mainly in how they begin, such as the letters of the E-set."""

import numpy as np

from seqkern.features.mfcc import COEFFICIENTS, Framing, cepstra, with_deltas

FRAMES = 32
CROWDING = 1.5  # frame i lies at (i / (FRAMES - 1)) ** CROWDING of the recording
SLOPE_REACH = 3  # frames on each side
SLOPE_FRAMES = 5  # a slope is the change over this many frames, which makes it about as large as its coefficient

# The higher coefficients, which tell more of the voice than of the word, keep their small natural size.
# The lowest three, the tilt of the spectrum, would outweigh the rest.
FRAMING = Framing(0.015, 0.005, tuple(np.sqrt(np.minimum(np.arange(1, COEFFICIENTS) / 4, 1))))


def onset_cepstra(waveform: np.ndarray, sample_rate: int) -> np.ndarray:
    """Return 32 frames of 13 cepstra with their deltas and accelerations, half of them from the first third.

    They are interpolated from 15 ms windows, 5 ms apart. The columns' sizes are their weights, so a kernel
    should not standardise them.
    """
    fine = with_deltas(cepstra(waveform, sample_rate, FRAMING), SLOPE_REACH)
    places = (len(fine) - 1) * np.linspace(0, 1, FRAMES) ** CROWDING
    before, after, share = fine[np.floor(places).astype(int)], fine[np.ceil(places).astype(int)], places[:, None] % 1
    return (before + share * (after - before)) * np.repeat(SLOPE_FRAMES ** np.arange(3), COEFFICIENTS)
