"""What a loaded model makes of items that differ from its training items."""

import numpy as np
import pandas as pd
import pytest
import soundfile
from reference.items import two_genomes, warped_waves

import seqkern as sk
from seqkern.cli.main import main
from seqkern.data.dataset import About
from seqkern.methods.strangers import with_sounds

SERIES, CODES = warped_waves(90)
EVEN = [x[:20] for x in SERIES]
DNA = two_genomes(40, length=60)
OF_SERIES = {
    "svm": sk.KernelSVC(sk.GlobalAlignment()),
    "banded": sk.KernelFDA(sk.GlobalAlignment(band=5) + sk.BahlmannDTW()),
    "svr": sk.KernelSVR(sk.ShimodairaDTW()),
    "fisher": sk.KernelSVC(sk.HMMFisher(n_states=2, n_mix=1, n_iter=1)),
    "hmm": sk.HMMClassifier(n_states=2, n_mix=1, n_iter=1),
    "streamed": sk.StreamFDA(sk.LandmarkMap(sk.GlobalAlignment(), 10)),
}
OF_STRINGS = [
    sk.KernelSVC(sk.Spectrum(2)),
    sk.KernelFDA(sk.Spectrum(2) + sk.Mismatch(3)),
    sk.StreamFDA(sk.KmerMap(sk.Spectrum(2))),
    sk.StreamFDA(sk.LandmarkMap(sk.GappedKmer(4, 2), 10)),
]


def reloaded(model, folder):
    sk.save(model, folder / "model.npz")
    return sk.load(folder / "model.npz")


def predicted(model, paths):
    """Return which items got an answer."""
    answers = pd.concat(model.predict_files(paths)).iloc[:, 1]
    return (answers.notna() & (answers.astype(str) != "")).tolist()


def files(series, folder):
    for index, x in enumerate(series):
        np.save(folder / f"{index}.npy", x[None])
    return [folder / f"{index}.npy" for index in range(len(series))]


@pytest.mark.parametrize("name", OF_SERIES)
@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda x: 1000 * x, "other units"),
        (lambda x: x / 1000, "other units"),
        (lambda x: x + np.array([273, 0]), "other units"),
        (lambda x: np.tile(x, (300, 1)), "longer"),
    ],
)
def test_series_unlike_all_training_items_get_no_answer(name, change, cause, tmp_path):
    model = reloaded(OF_SERIES[name].fit(SERIES[:60], CODES[:60]), tmp_path)
    paths = files([*SERIES[60:], *map(change, SERIES[60:63])], tmp_path)
    with pytest.warns(UserWarning, match=rf"No prediction for 3 of .*{cause}.*30\.npy"):
        assert predicted(model, paths) == [True] * 30 + [False] * 3


def test_a_linear_model_does_not_answer_in_other_units(tmp_path):
    model = reloaded(sk.KernelRidge(sk.Linear(standardize=True)).fit(EVEN, CODES), tmp_path)
    with pytest.warns(UserWarning, match="other units"):
        assert predicted(model, files([EVEN[0], 1000 * EVEN[0]], tmp_path)) == [True, False]


def test_one_feature_in_other_units_is_noticed_unless_it_never_varied(tmp_path):
    X = np.random.default_rng(0).normal([40, 170, 1000], [10, 8, 0], (100, 3))
    model = reloaded(sk.KernelSVC(sk.Linear(standardize=True)).fit(X, X[:, 1] > 170), tmp_path)
    with pytest.warns(UserWarning, match="other units"):
        assert predicted(model, files(X[0] * [[1, 1, 5], [1, 0.01, 1]], tmp_path)) == [True, False]


@pytest.mark.parametrize("name", ["svm", "hmm"])
def test_a_wild_training_value_does_not_let_other_units_through(name, tmp_path):
    X = [x.copy() for x in SERIES]
    X[0][3] = -99999
    model = reloaded(OF_SERIES[name].fit(X, CODES), tmp_path)
    with pytest.warns(UserWarning, match="No prediction for 1 of"):
        assert predicted(model, files([SERIES[1], 30 * SERIES[1]], tmp_path)) == [True, False]


def test_a_channel_that_never_varied_makes_no_item_a_stranger(tmp_path):
    X = [np.c_[x, np.full(len(x), 1000)] for x in SERIES]
    model = reloaded(sk.KernelSVC(sk.GlobalAlignment()).fit(X, CODES), tmp_path)
    assert predicted(model, files([X[0] + [0, 0, 10]], tmp_path)) == [True]


@pytest.mark.parametrize("estimator", OF_STRINGS)
def test_proteins_and_rna_get_no_label_from_a_model_of_dna(estimator, tmp_path, capsys):
    reloaded(estimator.fit(DNA["sequence"], DNA["label"]), tmp_path)
    gene, protein = DNA["sequence"][0], "MKTAYIAKQRQISFVKSHFSRQLEERLGLIEVQAPILSRVGDGTQDNLSGAEKAVQ"
    (tmp_path / "a.fa").write_text(f">a\n{gene[:40]}NNNNNNNNNNNN\n>b\n{protein}\n>c\n{gene.replace('T', 'U')}\n")
    assert main(["predict", str(tmp_path / "model.npz"), str(tmp_path / "a.fa")]) == 0
    printed = capsys.readouterr()
    assert [line.split("\t")[1] for line in printed.out.splitlines()] == ["label", "at", "", ""]
    assert "No prediction for 2 of" in printed.err
    assert "protein, where the model knows DNA" in printed.err


def test_a_text_in_another_script_gets_no_label(tmp_path):
    model = reloaded(sk.KernelSVC(sk.Spectrum(2)).fit(["the cat sat", "el gato come"], ["en", "es"]), tmp_path)
    (tmp_path / "a.csv").write_text("text\nthe hat\n猫がマットの上に座っていました at\n", encoding="utf-8")
    with pytest.warns(UserWarning, match="another script"):
        assert predicted(model, [tmp_path / "a.csv"]) == [True, False]


@pytest.mark.parametrize("estimator", OF_STRINGS)
@pytest.mark.parametrize("case", [str.upper, str.lower])
def test_the_case_of_dna_means_nothing(estimator, case, tmp_path):
    X = list(map(case, DNA["sequence"]))
    estimator.fit(X, DNA["label"])
    for model in (estimator, reloaded(estimator, tmp_path)):
        np.testing.assert_array_equal(model.decision_function(map(str.swapcase, X)), model.decision_function(X))


def chirp(slope, rng):
    time = np.linspace(0, 1, rng.integers(2000, 3000))
    pitch = rng.uniform(700, 1100) + slope * time
    return np.sin(np.pi * time) * 0.3 * np.sin(2 * np.pi * pitch.cumsum() / 8000) + rng.normal(0, 0.003, len(time))


@pytest.fixture(scope="module", params=["mfcc39", "onset39"])
def listener(request):
    rng, slopes, estimator = np.random.default_rng(0), [500, -500] * 15, sk.KernelSVC(sk.GlobalAlignment())
    chirps = [chirp(slope, rng) for slope in slopes]
    model = sk.Model(estimator, with_sounds(About("audio", "chirps", sample_rate=8000), chirps), request.param)
    estimator.fit(model.transform(chirps), slopes)
    return model


def test_silence_and_a_long_recording_get_no_label(listener, tmp_path):
    rng = np.random.default_rng(1)
    word = chirp(500, rng)
    sounds = [word, np.pad(word, 80_000), np.zeros(4000), rng.normal(0, 1e-4, 4000), np.tile(word, 900)]
    for index, sound in enumerate(sounds):
        soundfile.write(tmp_path / f"{index}.wav", sound, 8000)
    with pytest.warns(UserWarning, match="No prediction for 3 of .*silent.*longer"):
        assert predicted(listener, sorted(tmp_path.iterdir())) == [True, True, False, False, False]


def test_integer_waveforms_give_what_floats_do(listener):
    pcm = (32768 * chirp(500, np.random.default_rng(1))).astype(np.int16)
    np.testing.assert_allclose(listener.decision_function([pcm]), listener.decision_function([pcm / 32768]))
    for unscaled in (pcm.astype(float), pcm.astype(np.int32), pcm.tolist()):
        with pytest.raises(sk.InputError, match="divide them by 32768"):
            listener.predict([unscaled])
