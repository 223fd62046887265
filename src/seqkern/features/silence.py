"""Cutting the silence off the ends of a recording.

A weak consonant can be as faint as another recording's noise, so level alone can't tell them apart. A quiet end is
background only if it does what a consonant doesn't: it lasts too long, is too faint, or is the same at both ends.
"""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from seqkern.features.mfcc import checked_waveform

FRAME = 0.01  # seconds

# These are numbers of frames.
CLICK = 3  # the longest noise that is not yet a sound
SHORTEST = 8  # the shortest background
CONSONANT = 17  # the longest weak consonant
CLOSURE = 25  # the longest pause before the burst of a stop
MARGIN = 1  # what stays of a background, so that the sound still rises out of it; twice that of a possible closure

# These are ratios of power. The peak is the highest power that more frames reach than a click has.
QUIET = 10 ** (-10 / 10)  # a background lies below this share of the peak
FAINT = 10 ** (-42 / 10)  # no consonant lies below this share
FLOOR = 10 ** (-70 / 10)  # spectra don't differ below this share
RISE = 10 ** (6 / 10)  # a sound has this many times the power of its background

# These are the dB by which steady noise may stray.
BAND_TOLERANCE = 6  # in any one band
MEAN_TOLERANCE = 2  # in the mean of the bands

_LAYERS = 3  # backgrounds may lie around each other, as added noise does around the room's
_BLOCK = 256  # frames read at once, so that a long recording is never copied


@dataclass(frozen=True)
class _QuietEnd:
    frames: int
    faint: bool
    spectrum: np.ndarray

    def cut_alone(self) -> int:
        """Count the frames to cut if the other end doesn't show the same background."""
        if self.frames <= (SHORTEST if self.faint else CONSONANT):
            return 0
        return self.frames - (MARGIN if self.frames > CLOSURE else 2 * MARGIN)


def trim_silence(waveform: np.ndarray, sample_rate: int) -> np.ndarray:
    """Return the slice of a waveform that lies between the silence or steady background noise at its ends.

    Pauses within the sound stay. A recording that is steady or silent throughout is returned whole.
    """
    samples = checked_waveform(waveform, sample_rate)
    size = round(FRAME * sample_rate)
    for _ in range(_LAYERS):
        samples = _after_digital_silence(samples, size)
        samples = _after_digital_silence(samples[::-1], size)[::-1]
        head, tail = _background_frames(samples, size)
        if not (head or tail):
            break
        samples = samples[head * size : len(samples) - tail * size]
    return samples


def _after_digital_silence(samples: np.ndarray, size: int) -> np.ndarray:
    """Drop the equal samples at the start, and a lone click among them."""
    run = _constant_run(samples, size)
    if not run:
        return samples
    past_click = samples[run + 2 * size :]
    more = _constant_run(past_click, size)
    return past_click[more:] if more and past_click[0] == samples[0] else samples[run:]


def _constant_run(samples: np.ndarray, size: int) -> int:
    """Count the equal samples at the start, if they fill a frame and something else follows."""
    if len(samples) > size and samples[size - 1] == samples[0]:
        for start in range(0, len(samples), _BLOCK * size):
            differs = samples[start : start + _BLOCK * size] != samples[0]
            if differs.any():
                run = start + int(differs.argmax())
                return run if run >= size else 0
    return 0


def _background_frames(samples: np.ndarray, size: int) -> list[int]:
    """Count the frames to cut off the start and the end."""
    frames = samples[: len(samples) // size * size].reshape(-1, size)
    if len(frames) <= SHORTEST + CLICK:
        return [0, 0]
    power = np.concatenate([frames[i : i + _BLOCK].var(axis=1, dtype=float) for i in range(0, len(frames), _BLOCK)])
    peak = np.partition(power, -CLICK - 1)[-CLICK - 1]
    head, tail = _quiet_start(samples, size, power, peak), _quiet_start(samples[::-1], size, power[::-1], peak)
    if head and tail and _alike(head.spectrum, tail.spectrum):
        return [head.frames - MARGIN, tail.frames - MARGIN]
    return [end.cut_alone() if end else 0 for end in (head, tail)]


def _quiet_start(samples: np.ndarray, size: int, power: np.ndarray, peak: float) -> _QuietEnd | None:
    """Find where the sound rises above the first frames, and go back to where the spectrum was the background's.

    Going back keeps what is no louder than the background but differs from it, such as a hiss or a closure.
    """
    level = sorted(power[: SHORTEST + 1].tolist())[SHORTEST // 2]
    if level >= QUIET * peak:
        return None
    onset = (power > max(RISE * level, FAINT * peak)).tobytes().find(bytes([True] * (CLICK + 1)))
    if onset < SHORTEST:
        return None
    if onset <= CLOSURE and power[0] > RISE * level:
        return None  # A short pause after another sound is a closure, which belongs to the word.
    first = max(0, onset - CONSONANT - SHORTEST)
    spectra = _spectra(samples[first * size : (onset + 1) * size], size, FLOOR * peak)
    background = np.sort(spectra[: SHORTEST - 1], axis=0)[SHORTEST // 2 - 1]
    last_pair = _alike(spectra, background).tobytes().rfind(bytes([True, True]))
    frames = first + last_pair + 3 if last_pair >= 0 else first  # two spectra in a row cover three frames
    return _QuietEnd(frames, level < FAINT * peak, background) if frames >= SHORTEST else None


def _alike(spectra: np.ndarray, background: np.ndarray) -> np.ndarray:
    excess = spectra - background
    return (abs(excess).max(axis=-1) < BAND_TOLERANCE) & (abs(excess.mean(axis=-1)) < MEAN_TOLERANCE)


def _spectra(samples: np.ndarray, size: int, floor: float) -> np.ndarray:
    """Return the level of each band in dB, for each two neighbouring frames.

    A band's level is the mean of its bins' dB, which varies as little in rumble or hum as in white noise.
    """
    window, bands = _analysis(size)
    frames = samples.reshape(-1, size)
    bins = np.fft.rfft(np.hstack([frames[:-1], frames[1:]]) * window)[:, 2 : 2 + len(bands)]  # DC fills two bins
    return 10 * np.log10(bins.real**2 + bins.imag**2 + floor) @ bands


@lru_cache(maxsize=16)
def _analysis(size: int) -> tuple[np.ndarray, np.ndarray]:
    """Return a Hann window, and the matrix that averages bins of 50 Hz into bands of about 1 kHz, up to 8 kHz."""
    window, bins = np.hanning(2 * size + 1)[:-1], min(size, 160) - 1
    count = max(1, round(bins / 20))
    bands = np.eye(count)[np.arange(bins) * count // bins]
    return window / np.linalg.norm(window), bands / bands.sum(axis=0)
