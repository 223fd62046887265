import numpy as np
import pytest
import python_speech_features as library
import soundfile

from seqkern.errors import InputError
from seqkern.features.mfcc import mfcc
from seqkern.features.onset import onset_cepstra


def noise(samples):
    return np.random.default_rng(0).uniform(-0.5, 0.5, samples)


@pytest.mark.parametrize(
    ("rate", "fft_size"),
    [
        (8000, 512),
        (12_500, 512),
        (16_000, 512),
        (22_050, 1024),
        (44_100, 2048),
        (48_000, 2048),
        (96_000, 4096),
    ],
)
@pytest.mark.parametrize("samples", [1, 399, 400, 401, 560, 561, 50_000])
def test_equal_to_the_library(rate, fft_size, samples):
    static = library.mfcc(noise(samples), rate, nfft=fft_size, winfunc=np.hamming)
    velocity = library.delta(static, 2)
    expected = np.hstack([static, velocity, library.delta(velocity, 2)])
    np.testing.assert_allclose(mfcc(noise(samples), rate), static, atol=1e-10, strict=True)
    np.testing.assert_allclose(mfcc(noise(samples), rate, deltas=True), expected, atol=1e-10, strict=True)


@pytest.mark.parametrize("rate", [44_100, 48_000])
def test_the_whole_frame_is_heard(rate):
    quiet = noise(rate // 40) / 1000
    loud_at_the_end = np.append(quiet[:-50], noise(50))
    assert mfcc(loud_at_the_end, rate)[0, 0] > mfcc(quiet, rate)[0, 0] + 3


@pytest.mark.parametrize("level", [0, 1e-30])
def test_silence_is_one_finite_frame_repeated(level):
    features = mfcc((level * noise(8000)).astype(np.float32), 16_000, deltas=True)
    assert (features.shape, features.dtype) == ((49, 39), np.float64)
    np.testing.assert_allclose(features[:, 0], np.log(np.finfo(float).eps))
    np.testing.assert_allclose(features[:, 1:], 0, atol=1e-10)


@pytest.mark.parametrize("extract", [mfcc, onset_cepstra])
@pytest.mark.parametrize(
    ("dtype", "subtype"),
    [("u1", "PCM_U8"), ("i1", "PCM_S8"), ("<i2", "PCM_16"), (">i2", "PCM_16"), ("<i4", "PCM_32")],
)
def test_pcm_gives_the_features_of_the_floats_in_its_file(tmp_path, extract, dtype, subtype):
    path, order = tmp_path / "sound.raw", "BIG" if ">" in dtype else "LITTLE"
    soundfile.write(path, 2 * noise(800), 8000, subtype, order)
    floats, _ = soundfile.read(path, samplerate=8000, channels=1, subtype=subtype, endian=order)
    np.testing.assert_array_equal(extract(np.fromfile(path, dtype), 8000), extract(floats, 8000))


@pytest.mark.parametrize("dtype", [np.int64, np.uint16, np.float16, bool, object])
def test_other_types_are_plain_numbers(dtype):
    samples = np.round(100 + 200 * noise(800)).astype(dtype)
    np.testing.assert_array_equal(mfcc(samples, 8000), mfcc(samples.astype(float), 8000))


@pytest.mark.parametrize(
    ("waveform", "rate", "message"),
    [
        ([], 8000, "shape"),
        (np.zeros((9, 2)), 8000, "one channel"),
        ([np.nan], 8000, "NaN"),
        ([0], 16, "in Hz"),
    ],
)
def test_bad_input(waveform, rate, message):
    with pytest.raises(InputError, match=message):
        mfcc(waveform, rate)
