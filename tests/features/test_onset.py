import numpy as np
import pytest
import python_speech_features as library

from seqkern.data.dataset import About
from seqkern.features.sets import FEATURE_SETS


@pytest.mark.parametrize(("rate", "samples"), [(8000, 1), (8000, 3000), (16_000, 480), (16_000, 9000)])
def test_it_is_the_librarys_cepstra_weighted_and_resampled(rate, samples):
    waveform = np.random.default_rng(0).uniform(-0.5, 0.5, samples)
    static = library.mfcc(waveform, rate, 0.015, 0.005, ceplifter=0, winfunc=np.hamming)
    static[:, 1:4] *= np.sqrt([1 / 4, 2 / 4, 3 / 4])
    velocity = 5 * library.delta(static, 3)
    columns = np.hstack([static, velocity, 5 * library.delta(velocity, 3)]).T
    times = [(len(static) - 1) * (i / 31) ** 1.5 for i in range(32)]
    expected = np.transpose([np.interp(times, range(len(static)), column) for column in columns])
    onset, about = FEATURE_SETS["onset39"], About("audio", "noise", sample_rate=rate)
    np.testing.assert_allclose(onset.extract(waveform, about, ""), expected, atol=1e-10, strict=True)
    sizes, dims = onset.shape(np.array([samples]), 1, about)
    assert (*sizes, dims) == expected.shape
