import tracemalloc

import numpy as np
import pytest
import soundfile
from hypothesis import given
from hypothesis import strategies as st
from scipy.signal import lfilter

import seqkern as sk
from seqkern.config import READING, load_config
from seqkern.data.corpora import an4, demo_speech, fsdd
from seqkern.data.dataset import About
from seqkern.data.sources import load_dataset
from seqkern.features.sets import FEATURE_SETS
from seqkern.home import HOME
from seqkern.studies.planning import Brief

RATE = 16_000
AUDIO_SETS = [name for name, known in FEATURE_SETS.items() if "audio" in known.kinds]


def features(waveform, name="mfcc39", rate=RATE, **about):
    return FEATURE_SETS[name].extract(waveform, About("audio", "", sample_rate=rate, **about), "")


def vowel(pitch=130, rate=RATE):
    """0.3 s with a root mean square of 0.1."""
    time = np.arange(round(0.3 * rate)) / rate
    voice = sum(np.cos(2 * np.pi * pitch * harmonic * time) / harmonic for harmonic in range(1, 4))
    return 0.1 * voice / voice.std()


def noise(seconds, below, seed=0, pole=0, rate=RATE):
    """Noise that lies `below` the vowel in dB. A pole near 1 makes it a rumble."""
    samples = lfilter([1], [1, -pole], np.random.default_rng(seed).normal(size=round(seconds * rate)))
    return 0.1 * 10 ** (-below / 20) * samples / samples.std()


def clicked(samples, place):
    return samples + 0.9 * (np.arange(len(samples)) == place)


def error(train, y_train, test, y_test, rate):
    model = sk.KernelSVC(sk.GlobalAlignment()).fit([features(x, rate=rate) for x in train], y_train)
    return 100 - 100 * model.score([features(x, rate=rate) for x in test], y_test)


@pytest.mark.parametrize("name", AUDIO_SETS)
@pytest.mark.parametrize("silence", [np.zeros(1601), np.full(100_000, 0.02), clicked(np.zeros(1600), 900)])
def test_digital_silence_changes_no_feature(name, silence):
    np.testing.assert_array_equal(features(np.r_[silence, vowel(), silence], name), features(vowel(), name))


@pytest.mark.parametrize(
    "padded",
    [
        pytest.param(np.r_[noise(0.1, 15), vowel(), noise(0.1, 15, 1)], id="short, at both ends"),
        pytest.param(np.r_[noise(0.1, 50), vowel()], id="short and faint"),
        pytest.param(np.r_[noise(2, 30), vowel()], id="before"),
        pytest.param(np.r_[vowel(), noise(0.2, 30)], id="after"),
        pytest.param(np.r_[noise(1, 30, pole=0.99), vowel(), noise(1, 30, 1, pole=0.99)], id="rumble"),
        pytest.param(np.r_[vowel(60) / 30, vowel()], id="hum"),
        pytest.param(np.pad(vowel(), 8000) + noise(1.3, 30), id="all through"),
        pytest.param(np.pad(np.r_[noise(0.3, 40), vowel(), noise(0.3, 40, 1)], 999), id="in zeros"),
        pytest.param(np.r_[noise(0.5, 25), noise(0.5, 40, 1), vowel()], id="two layers"),
        pytest.param(np.r_[noise(0.5, 40), vowel(), noise(0.5, 40, 1)] + 0.2, id="offset"),
        pytest.param(np.r_[clicked(noise(0.5, 40), 4000), vowel(), clicked(noise(0.5, 40), 7900)], id="clicks"),
    ],
)
@pytest.mark.parametrize("gain", [1, 1e-3])
def test_background_is_cut(padded, gain):
    assert 0 <= len(features(gain * padded)) - len(features(vowel())) <= 4


@pytest.mark.parametrize("rate", [1000, 8000, 11_025, 44_100, 192_000])
def test_any_rate(rate):
    padded = np.r_[noise(0.5, 30, rate=rate), vowel(rate=rate), noise(0.5, 30, 1, rate=rate)]
    assert 29 <= len(features(padded, rate=rate)) <= 40


@pytest.mark.parametrize("below", [30, 35])
@pytest.mark.parametrize("seconds", [0.06, 0.1, 0.15])
@pytest.mark.parametrize("silence", [[], np.zeros(1600), noise(0.1, 45, 1), noise(0.5, 60, 1), noise(0.5, 22, 1)])
def test_a_weak_hiss_stays(below, seconds, silence):
    word = np.r_[noise(seconds, below), vowel()]
    for waveform in (word, word[::-1]):
        assert abs(len(features(np.r_[silence, waveform, silence])) - len(sk.mfcc(word, RATE))) <= 4


def test_a_weak_hiss_tells_two_classes_apart():
    random, y = np.random.default_rng(0), np.arange(60) % 2
    hisses = [noise(random.uniform(0.06, 0.15), random.uniform(30, 35), seed) for seed in range(60)]
    words = [np.r_[hiss if y[i] else [], vowel(random.uniform(110, 150))] for i, hiss in enumerate(hisses)]
    words = [word + noise(len(word) / RATE, 55, seed) for seed, word in enumerate(words, start=100)]
    padded = [np.r_[noise(0.5, 55, seed), word, noise(0.3, 55)] for seed, word in enumerate(words, start=200)]
    clean = error(words[:40], y[:40], words[40:], y[40:], RATE)
    assert error(words[:40], y[:40], padded[40:], y[40:], RATE) <= clean <= 10
    assert error(padded[:40], y[:40], words[40:], y[40:], RATE) <= clean


@pytest.mark.parametrize(
    "waveform",
    [
        pytest.param(np.zeros(RATE), id="zeros"),
        pytest.param(np.full(RATE, 0.1), id="offset"),
        pytest.param(np.ones(1), id="one sample"),
        pytest.param(noise(3, 60), id="noise"),
        pytest.param(noise(3, 0, pole=0.99), id="rumble"),
        pytest.param(np.tile(vowel(50), 5), id="hum"),
        pytest.param(np.tile(vowel(), 5) + noise(1.5, 10), id="tone in noise"),
        pytest.param(clicked(noise(1, 30), 8000), id="click in noise"),
        pytest.param(np.r_[vowel(), np.zeros(RATE), vowel()], id="pause"),
        pytest.param(np.r_[vowel()[:200], noise(0.12, 50), vowel()], id="closure"),
    ],
)
def test_what_stays_whole(waveform):
    np.testing.assert_array_equal(sk.trim_silence(waveform, RATE), waveform)


@given(st.lists(st.tuples(st.integers(1, 300), st.sampled_from([0, 1e-4, 0.03, 1])), min_size=1, max_size=8))
def test_the_result_is_a_slice_with_samples(stretches):
    random = np.random.default_rng(0)
    waveform = np.concatenate([level * random.normal(size=length) for length, level in stretches])
    assert np.shares_memory(sk.trim_silence(waveform, 1000), waveform)


def test_a_long_recording_is_not_copied():
    quiet = np.tile(noise(1, 40).astype(np.float32), 300)
    waveform = np.concatenate([np.zeros_like(quiet), quiet, vowel(), quiet], dtype=np.float32)
    tracemalloc.start()
    try:
        trimmed, peak = sk.trim_silence(waveform, RATE), tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert len(trimmed) < 0.35 * RATE
    assert peak < waveform.nbytes / 20


@pytest.mark.parametrize("name", AUDIO_SETS)
@pytest.mark.parametrize("dtype", [np.int16, np.int32, np.int8, np.uint8])
def test_pcm_is_trimmed_as_floats_are(name, dtype):
    limits = np.iinfo(dtype)
    scale = (limits.max - limits.min + 1) // 2
    steps = np.round(scale * np.pad(4 * np.r_[noise(0.5, 25), vowel()], 1000))
    pcm = (steps + limits.min + scale).astype(dtype)
    assert sk.trim_silence(pcm, RATE).dtype == dtype
    np.testing.assert_array_equal(features(pcm, name), features(steps / scale, name))


@pytest.mark.parametrize(
    ("waveform", "rate", "message"),
    [([], 8000, "shape"), (np.zeros((9, 2)), 8000, "one channel"), ([0, np.nan], 8000, "NaN"), ([0], 16, "in Hz")],
)
def test_bad_input(waveform, rate, message):
    with pytest.raises(sk.InputError, match=message):
        sk.trim_silence(waveform, rate)


def read_study(data, **keys):
    study = load_config({"studies": {"own": {"task": "classify", "data": str(data), **keys}}}, HOME).studies["own"]
    options = {name: getattr(study, name) for name in READING}
    return Brief(study, load_dataset(data, study.task, None, study.data, **options).about)


@pytest.mark.parametrize(("keys", "trims"), [({}, True), ({"trim": True}, True), ({"trim": False}, False)])
def test_a_study_can_keep_the_silence(tmp_path, keys, trims):
    padded = np.pad(vowel(), 1600)
    for label in "ab":
        (tmp_path / label).mkdir()
        soundfile.write(tmp_path / label / "take.wav", padded, RATE)
    brief = read_study(tmp_path, **keys)
    seen = FEATURE_SETS["mfcc13"].extract(padded, brief.about, "")
    np.testing.assert_array_equal(seen, sk.mfcc(vowel() if trims else padded, RATE))
    assert any("trimmed" in note for note in brief.notes("2", ["mfcc13"], [], [])) == trims


@pytest.mark.parametrize("trim", [True, False])
def test_only_audio_has_the_key(tmp_path, trim):
    (tmp_path / "texts.csv").write_text("text,label\nsome words,a\nother words,b\n")
    with pytest.raises(sk.InputError, match="only audio has `trim`"):
        read_study(tmp_path / "texts.csv", trim=trim)


def test_the_demo_letters_stay_whole(tmp_path):
    data = demo_speech.load(tmp_path)
    assert all(len(sk.trim_silence(x, data.about.sample_rate)) == len(x) for x in data.items)


@pytest.mark.usefixtures("shared_data")
def test_tightly_cut_letters_stay_whole(tmp_path):
    assert np.mean([len(sk.trim_silence(x, RATE)) < len(x) for x in an4.load(tmp_path).items]) < 0.02


@pytest.mark.usefixtures("shared_data")
def test_padding_costs_spoken_digits_at_most_two_points(tmp_path):
    data, random = fsdd.load(tmp_path), np.random.default_rng(0)
    takes = data.table["id"].str.split("_").str[2].astype(int)
    waveforms, labels = list(data.items), data.table["label"].to_numpy(str)
    parts = [np.flatnonzero(takes.between(5, 12)), np.flatnonzero(takes.between(13, 17))]
    train, test = ([waveforms[i] for i in part] for part in parts)
    y_train, y_test = (labels[part] for part in parts)

    def padded(items):
        return [np.r_[random.normal(0, 1e-3, 4000), x, random.normal(0, 1e-3, 4000)] for x in items]

    clean = error(train, y_train, test, y_test, 8000)
    assert error(train, y_train, padded(test), y_test, 8000) <= clean + 2
    assert error(padded(train), y_train, [np.pad(x, 800) for x in test], y_test, 8000) <= clean + 2
