import json
import pickle
from contextlib import nullcontext
from importlib.metadata import version
from pathlib import Path

import numpy as np
import pytest
from reference.items import warped_waves

import seqkern as sk
from seqkern.data.dataset import About

SERIES, CODES = warped_waves(30)
LABELS = np.array(["NA", "007", "=b"], dtype=object)[CODES]
TEXTS = [" ".join(np.random.default_rng(i).choice([f"wörd{c}", "the", "字", "of"], 9)) for i, c in enumerate(CODES)]
VECTORS = np.array([x[:20, 0] for x in SERIES])
CASES = {
    "svc-gak": (sk.KernelSVC(sk.GlobalAlignment(), class_weight={"NA": 2}), SERIES, LABELS),
    "svc-bahlmann": (sk.KernelSVC(sk.BahlmannDTW(band=5)), SERIES, CODES == 0),
    "svc-words": (sk.KernelSVC(sk.BagOfWords(tfidf=True)), TEXTS, CODES),
    "fda-mismatch": (sk.KernelFDA(sk.Mismatch(4, 1)), TEXTS, LABELS),
    "ridge-gaussian": (sk.KernelRidge(sk.Gaussian()), VECTORS, CODES * 1.5),
    "nusvc-semantic": (sk.KernelNuSVC(sk.LatentSemantic(3)), TEXTS, LABELS),
    "svr-spectrum": (sk.KernelSVR(sk.Spectrum(2)), TEXTS, CODES * 1.5),
    "nusvr-gaussian": (sk.KernelNuSVR(sk.Gaussian()), VECTORS, CODES * 1.5),
    "pls-gaussian": (sk.KernelPLS(sk.Gaussian()), VECTORS, np.c_[CODES, CODES**2]),
    "hmm": (sk.HMMClassifier(n_states=3, n_mix=2, n_iter=2), SERIES, LABELS),
    "stream-kmers": (sk.StreamFDA(sk.KmerMap(sk.Wildcard(4, 1), rank=40, random_state=3)), TEXTS, LABELS),
    "stream-words": (sk.StreamFDA(sk.KmerMap(sk.BagOfWords(tfidf=True), rank=5)), TEXTS, CODES),
    "stream-landmarks": (sk.StreamRidgeClassifier(sk.LandmarkMap(sk.GlobalAlignment(), rank=8)), SERIES, LABELS),
}
STORED = Path(__file__).parent / "models"


def scores(model, X):
    estimator = getattr(model, "estimator", model)
    return model.decision_function(X) if hasattr(estimator, "classes_") else model.predict(X)


@pytest.mark.parametrize("name", CASES)
def test_a_loaded_model_predicts_exactly_as_the_fitted_one(name, tmp_path):
    estimator, X, y = CASES[name]
    sk.save(estimator.fit(X[:21], y[:21]), tmp_path / "model")
    loaded = sk.load(tmp_path / "model")
    np.testing.assert_array_equal(scores(loaded, X[21:]), scores(estimator, X[21:]))
    np.testing.assert_array_equal(loaded.predict(X[21:]), estimator.predict(X[21:]))
    sk.save(loaded, tmp_path / "again")
    np.testing.assert_array_equal(scores(sk.load(tmp_path / "again"), X[21:]), scores(estimator, X[21:]))


@pytest.mark.parametrize("name", CASES)
def test_files_of_format_1_still_predict_as_they_did(name):
    """Never write these files again: they stand for what users have stored."""
    expected = json.loads((STORED / "v1/scores.json").read_text())[name]
    np.testing.assert_allclose(scores(sk.load(STORED / f"v1/{name}.npz"), CASES[name][1][21:]), expected, rtol=1e-8)


@pytest.fixture
def saved(tmp_path):
    sk.save(sk.KernelSVC(sk.GlobalAlignment()).fit(SERIES, LABELS), tmp_path / "model.npz")
    return tmp_path / "model.npz"


def test_a_cut_off_or_damaged_file_is_refused(saved):
    whole = saved.read_bytes()
    middle = len(whole) // 2
    for content in (b"", whole[:3], whole[:middle], whole[:-1], whole[:middle] + bytes(8) + whole[middle + 8 :]):
        saved.write_bytes(content)
        with pytest.raises(sk.InputError, match="cut off, damaged"):
            sk.load(saved)


@pytest.mark.parametrize(
    "write",
    [
        lambda file: np.savez(file, weights=np.ones(3)),
        lambda file: np.savez(file, header=np.array([{}], dtype=object)),
        lambda file: np.save(file, np.ones(3)),
        lambda file: pickle.dump({"format": "seqkern-model"}, file),
    ],
)
def test_a_foreign_file_is_refused(write, saved):
    with saved.open("wb") as file:
        write(file)
    with pytest.raises(sk.InputError, match="not a seqkern model"):
        sk.load(saved)


def test_a_newer_format_asks_for_an_upgrade(saved):
    arrays = dict(np.load(saved))
    header = json.loads(arrays["header"].tobytes()) | {"version": 99}
    np.savez(saved, **arrays | {"header": np.frombuffer(json.dumps(header).encode(), np.uint8)})
    with pytest.raises(sk.InputError, match="Upgrade"):
        sk.load(saved)


@pytest.mark.parametrize(
    ("model", "message"),
    [
        (sk.KernelSVC(sk.Linear()), "not fitted"),
        (sk.KernelSVC("precomputed").fit(np.eye(2), [0, 1]), "precomputed"),
        (sk.KernelPCA(sk.Linear()), "can't be saved"),
        (sk.StreamFDA("precomputed").fit(np.eye(2), [0, 1]), "precomputed"),
    ],
)
def test_what_cannot_be_saved_leaves_the_old_file(model, message, saved):
    before = saved.read_bytes()
    with pytest.raises(sk.InputError, match=message):
        sk.save(model, saved)
    assert saved.read_bytes() == before


DNA = ["aaaacaaaag", "aaagaaaaca", "ccccgcccct", "ccctccccgc"]


def reloaded(estimator, X, y, folder):
    sk.save(estimator.fit(X, y), folder / "model.npz")
    return sk.load(folder / "model.npz")


def streamed(kind, rank=None):
    return lambda kernel: sk.StreamFDA(sk.feature_map(kernel, kind, rank))


STREAMED = [streamed("kmers"), streamed("kmers", 6), streamed("cholesky")]


@pytest.mark.parametrize("learner", [sk.KernelSVC, *STREAMED])
@pytest.mark.parametrize("fitted", [str.lower, str.upper])
@pytest.mark.parametrize("given", [str.lower, str.upper])
def test_files_of_dna_are_read_in_the_model_s_case(learner, fitted, given, tmp_path):
    X = list(map(fitted, DNA))
    model = reloaded(learner(sk.Spectrum(3)), X, list("AACC"), tmp_path)
    (tmp_path / "a.fa").write_text(given("".join(f">{x}\n{x}\n" for x in DNA)))
    (tmp_path / "a.csv").write_text(given("sequence\n" + "\n".join(DNA)))
    [table] = model.predict_files([tmp_path / "a.fa", tmp_path / "a.csv"])
    np.testing.assert_allclose(table["score_C"], model.decision_function(X * 2))


@pytest.mark.parametrize(
    ("X", "kind"), [(["MKVLW", "EEFHI"], "biosequence"), (["smith", "jones"], "text"), (["ACgt", "ggTA"], "text")]
)
def test_the_kind_of_strings_is_inferred(X, kind, tmp_path):
    assert reloaded(sk.KernelSVC(sk.Spectrum(2)), X, [0, 1], tmp_path).about.kind == kind


@pytest.mark.parametrize(
    ("learner", "y"),
    [(sk.KernelSVC, [0, 0, 1, 1]), (sk.KernelFDA, list("aabc")), (sk.KernelRidge, [0, 0, 1, 1])]
    + [(learner, list("aabb")) for learner in STREAMED],
)
def test_strings_unlike_the_whole_support_get_no_prediction(learner, y, tmp_path, monkeypatch):
    monkeypatch.setattr("seqkern.methods.model.CHUNK_ITEMS", 2)
    model = reloaded(learner(sk.Spectrum(3)), DNA, y, tmp_path)
    (tmp_path / "a.csv").write_text("id,sequence\na,\nb,AAAA\nc,MKVLW\n")
    with pytest.warns(UserWarning, match="No prediction for 2 of") as caught:
        tables = list(model.predict_files([tmp_path / "a.csv"]))
    cells = [cell for table in tables for cell in table.iloc[:, 1].astype(object).fillna("")]
    assert (cells, len(caught)) == (["", pytest.approx(model.predict(["aaaa"])[0]), ""], 1)


def test_a_string_that_lies_between_the_classes_keeps_its_label(tmp_path):
    model = reloaded(sk.KernelSVC(sk.Spectrum(1)), ["AA", "CC"], ["a", "c"], tmp_path)
    (tmp_path / "a.txt").write_text("AC")
    [table] = model.predict_files([tmp_path / "a.txt"])
    assert table["label"][0] in ("a", "c")


@pytest.mark.parametrize(("kernel", "X"), [(sk.GlobalAlignment(), SERIES), (sk.Gaussian(), VECTORS)])
def test_a_model_on_landmarks_predicts_files_of_series(kernel, X, tmp_path):
    model = reloaded(sk.StreamFDA(sk.LandmarkMap(kernel, 10)), X, LABELS, tmp_path)
    np.save(tmp_path / "a.npy", X[0][None])
    [table] = model.predict_files([tmp_path / "a.npy"])
    np.testing.assert_allclose(table.iloc[:, 2:], model.decision_function(X[:1]))


def test_any_flipped_bit_is_refused_or_harmless(tmp_path):
    """The series fill several of the blocks in which an archive is read."""
    path, rng = tmp_path / "model.npz", np.random.default_rng(0)
    model = sk.KernelFDA(sk.GlobalAlignment()).fit(SERIES, LABELS)
    sk.save(model, path)
    whole, expected = path.read_bytes(), model.decision_function(SERIES[:2])
    header = whole.index(b"\x93NUMPY", whole.index(b"support_items_.npy"))
    for place in [*range(header - 80, header + 128), *rng.integers(len(whole) - 600, len(whole), 200)]:
        path.write_bytes(whole[:place] + bytes([whole[place] ^ 1 << rng.integers(8)]) + whole[place + 1 :])
        try:
            np.testing.assert_array_equal(sk.load(path).decision_function(SERIES[:2]), expected)
        except sk.InputError as error:
            assert "damaged" in str(error)


@pytest.mark.parametrize("language", ["en", ""])
def test_a_model_of_stems_names_the_stemmer_that_it_needs(language, tmp_path, monkeypatch):
    trained = version("pystemmer")
    about, estimator = About("text", "texts", language=language), sk.KernelSVC(sk.Spectrum(2)).fit(TEXTS, CODES)
    sk.save(sk.Model(estimator, about, "stems"), tmp_path / "model.npz")
    monkeypatch.setattr("seqkern.methods.model_file.version", lambda name: "2.2.0.3")
    with pytest.raises(sk.InputError, match=f"pip install pystemmer=={trained}") if language else nullcontext():
        assert sk.load(tmp_path / "model.npz").features == "stems"
