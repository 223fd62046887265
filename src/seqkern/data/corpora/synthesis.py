"""Source-filter synthesis of the E-set: a consonant, or none, and then the vowel of "see".

Voice and aspiration pass through formants that glide from the consonant's place of articulation to the
vowel. A burst or frication is noise shaped by that place. The values are rough ones for English.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

SAMPLE_RATE = 12_500  # that of TI46

_HOP = 64  # samples between changes of the filters
_FFT_SIZE = 4 * _HOP
_HERTZ = np.fft.rfftfreq(_FFT_SIZE, 1 / SAMPLE_RATE)
_VOWEL = np.array([290.0, 2250.0, 2950.0, 3600.0, 4600.0])
_BANDWIDTHS = np.array([90.0, 130.0, 220.0, 280.0, 350.0])


@dataclass(frozen=True)
class Consonant:
    """Frequencies are in Hz and times in seconds. Levels are in dB, with the vowel at 0."""

    loci: tuple[float, float, float]  # where the first three formants start
    noise_centre: float
    noise_width: float
    noise_level: float
    noise_time: float
    voice_onset: float  # from the start of the noise; aspiration fills any gap
    murmur_level: float  # of the voice before the vowel


_LIPS, _RIDGE, _PALATE = (220, 1650, 2400), (220, 1950, 2800), (230, 2100, 2850)
LETTERS = {
    "B": Consonant(_LIPS, 1500, 1600, -14, 0.008, 0.012, -22),
    "C": Consonant(_RIDGE, 5300, 1100, -10, 0.130, 0.135, -60),
    "D": Consonant(_RIDGE, 3900, 1400, -11, 0.014, 0.020, -22),
    "E": Consonant((290, 2200, 2900), 2500, 2000, -26, 0.006, 0.006, -60),
    "G": Consonant(_PALATE, 3100, 900, -8, 0.055, 0.060, -20),
    "P": Consonant(_LIPS, 1500, 1600, -11, 0.012, 0.065, -60),
    "T": Consonant(_RIDGE, 3900, 1400, -8, 0.030, 0.080, -60),
    "V": Consonant((240, 1750, 2500), 4000, 3000, -22, 0.070, 0.070, -16),
    "Z": Consonant(_RIDGE, 5300, 1100, -14, 0.100, 0.100, -17),
}


@dataclass(frozen=True)
class Speaker:
    pitch: float  # in Hz
    formant_scales: np.ndarray  # a short vocal tract raises all of them, and an accent moves each a little
    pace: float  # multiplies every duration
    tilt: float  # of the voice's spectrum, in dB an octave
    background: float  # the level of the room's noise

    @classmethod
    def draw(cls, high_voice: bool, random: np.random.Generator) -> Self:
        pitch, scale = (205, 1.1) if high_voice else (115, 0.98)
        return cls(
            pitch=pitch * random.lognormal(0, 0.1),
            formant_scales=scale * random.lognormal(0, 0.02) * random.lognormal(0, 0.015, len(_VOWEL)),
            pace=random.lognormal(0, 0.12),
            tilt=random.normal(-2, 0.4),
            background=random.normal(-30, 1),
        )


def say(letter: str, speaker: Speaker, random: np.random.Generator) -> np.ndarray:
    """Return one token as a waveform at `SAMPLE_RATE`. No two tokens are alike."""
    sound = LETTERS[letter]

    def about(value: float, spread: float) -> float:
        return value * random.lognormal(0, spread)

    def gain(level: float) -> float:
        return 10 ** (random.normal(level, 4) / 20)

    pace = about(speaker.pace, 0.1)
    consonant_pace = about(pace, 0.35)
    release, onset = sound.noise_time * consonant_pace, sound.voice_onset * consonant_pace
    end = onset + about(0.21 * pace, 0.12)
    time = np.arange(-random.uniform(0.03, 0.07), end + random.uniform(0.01, 0.04), 1 / SAMPLE_RATE)

    def between(start: float, stop: float, rise: float, fall: float) -> np.ndarray:
        return np.interp(time, [start - rise, start, stop, stop + fall], [0, 1, 1, 0])

    scales = speaker.formant_scales * random.lognormal(0, 0.03, len(_VOWEL))
    loci = np.append(sound.loci * random.lognormal(0, 0.07, 3), _VOWEL[3:])
    remaining = np.exp(-np.maximum(time[::_HOP, None] - release, 0) / about(0.03 * pace, 0.2))
    tract = _formant_response(scales * (_VOWEL + remaining * (loci - _VOWEL)))
    pulses = _pulses(about(speaker.pitch, 0.06) * np.exp(-random.normal(0.5, 0.3) * time))
    hiss = random.standard_normal((3, len(time)))
    centre = about(sound.noise_centre, 0.13) * scales.mean()

    vowel = _filtered(pulses, tract * (1 + _HERTZ / 300) ** (speaker.tilt / 6))
    murmur = _filtered(pulses, 1 / (1 + (_HERTZ / 300) ** 4))
    aspiration = _filtered(hiss[0], tract * _HERTZ / (_HERTZ + 2000))
    noise = _filtered(hiss[1], np.exp(-0.5 * ((_HERTZ - centre) / sound.noise_width) ** 2))
    waveform = (
        vowel * between(onset + 0.01, onset + 0.6 * (end - onset), 0.015, 0.4 * (end - onset))
        + murmur * gain(sound.murmur_level) * between(-random.uniform(0, 0.03), onset, 0.01, 0.01)
        + aspiration * gain(-16) * between(release, onset, 0.005, 0.01) * min((onset - release) / 0.03, 1)
        + noise * gain(sound.noise_level) * between(release / 4, release * 3 / 4, release / 4, release / 2)
        + hiss[2] * gain(speaker.background)
    )
    return waveform * random.uniform(0.4, 0.8) / np.abs(waveform).max()


def _pulses(pitch: np.ndarray) -> np.ndarray:
    """One impulse for each period of a pitch that is given for every sample."""
    return np.diff(np.floor(np.cumsum(pitch) / SAMPLE_RATE), prepend=0)


def _formant_response(formants: np.ndarray) -> np.ndarray:
    """The gain at each frequency of a cascade of digital resonators, for each row of formants."""
    radius = np.exp(-np.pi * _BANDWIDTHS / SAMPLE_RATE)[:, None]
    b, c = -2 * radius * np.cos(2 * np.pi * formants[..., None] / SAMPLE_RATE), radius**2
    cosine = np.cos(2 * np.pi * _HERTZ / SAMPLE_RATE)
    squared = (1 - c) ** 2 + b**2 + cosine * (2 * b * (1 + c) + 4 * c * cosine)  # |1 + b/z + c/z^2|^2
    return np.sqrt(((1 + b + c) ** 2 / squared).prod(axis=1))


def _filtered(source: np.ndarray, response: np.ndarray) -> np.ndarray:
    """Apply one response, or one for each hop, by overlap-add, and scale the result to unit power."""
    frames = sliding_window_view(np.pad(source, _FFT_SIZE // 2), _FFT_SIZE)[: len(source) : _HOP]
    window = np.pad(np.hanning(2 * _HOP + 1)[:-1], _HOP)
    quarters = np.fft.irfft(np.fft.rfft(frames * window) * response).reshape(len(frames), 4, _HOP)
    total = np.zeros((len(frames) + 3, _HOP))
    for quarter in range(4):
        total[quarter : quarter + len(frames)] += quarters[:, quarter]
    signal = total.ravel()[_FFT_SIZE // 2 :][: len(source)]
    return signal / signal.std()
