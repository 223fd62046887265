"""Small models, Gram folders and result tables that stand for what users have stored with a release.

`python -m reference.stored FOLDER`, run from tests/ with that release installed, writes them. A release's folder under
tests/stored/ is written once, and never again.
"""

import json
import shutil
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
import soundfile
from reference.items import two_genomes, warped_waves
from reference.workflow import snakemake

import seqkern as sk
from seqkern.gram.stored import StoredGram
from seqkern.gram.sweep import Sweep
from seqkern.kernels.registry import KERNELS

COUNT, TRAINED = 18, 12
CODES = np.arange(COUNT) % 3
LABELS = np.array(["NA", "007", "=b"])[CODES]
TOPICS = [["generously", "skies", "dying"], ["organization", "universal", "evenings"], ["added", "pasted", "lateral"]]
SMALL = {"fisher": {"n_states": 2, "n_mix": 1}, "marginalised": {"n_states": 2, "n_mix": 1}}
SMALL |= {"semantic": {"n_components": 3}, "gapped-kmer": {"g": 5, "m": 2}, "markov-fisher": {"order": 1}}


def write_inputs(folder):
    """Write a table of each kind of data, whose test items are the ones to predict."""
    rng, rows = np.random.default_rng(0), pd.DataFrame({"label": LABELS, "id": [f"i{i}" for i in range(COUNT)]})
    rows["split"] = np.where(np.arange(COUNT) < TRAINED, "train", "test")
    folder.mkdir(parents=True)
    for index, code in enumerate(CODES):
        pitch = 600 + 40 * rng.normal() + (code - 1) * np.linspace(0, 400, 500)
        tone = 0.3 * np.sin(2 * np.pi * pitch.cumsum() / 4000) + rng.normal(0, 0.01, 500)
        soundfile.write(folder / f"{index}.flac", np.pad(tone, 100 * (index % 2)), 4000)
    rows.assign(path=[f"{i}.flac" for i in range(COUNT)], age=rng.normal(40 + CODES, 1).round(1)).to_csv(
        folder / "audio.csv", index=False
    )
    texts = [" ".join(rng.choice([*TOPICS[code], "the", "Wörd,", "of"], 9)) for code in CODES]
    rows.assign(text=texts).to_csv(folder / "text.csv", index=False)
    rows.assign(sequence=two_genomes(COUNT)["sequence"]).to_csv(folder / "dna.csv", index=False)
    frames = [pd.DataFrame({"id": f"i{i}", "a": x[:8, 0], "b": x[:8, 1]}) for i, x in enumerate(warped_waves(COUNT)[0])]
    series = rows.merge(pd.concat(frames).round(3))
    series.to_csv(folder / "series.csv", index=False)
    series.assign(label=series["label"].map({"NA": 0.5, "007": 2, "=b": 3})).to_csv(folder / "targets.csv", index=False)


def items_of(folder, kind):
    """Return all the items of one of the tables, as the library takes them."""
    table = pd.read_csv(folder / f"{kind}.csv", na_filter=False)
    if kind == "audio":
        return [soundfile.read(folder / path, dtype="float32")[0] for path in table["path"]]
    if kind == "series":
        return [frames[["a", "b"]].to_numpy() for _, frames in table.groupby("id", sort=False)]
    return table.iloc[:, -1].tolist()


def scores(model, X):
    return model.decision_function(X) if hasattr(model.estimator, "classes_") else model.predict(X)


def estimators():
    """Yield a name, an estimator and its data, for every kernel and every estimator that can be saved."""
    for name, cls in KERNELS.items():
        kind = "text" if name in ("words", "semantic") else "series" if "series" in cls.kinds else "dna"
        yield f"svc-{name}", sk.KernelSVC(cls(**SMALL.get(name, {}))), kind
    for cls in (sk.KernelNuSVC, sk.KernelFDA, sk.KernelRidge, sk.KernelSVR, sk.KernelNuSVR, sk.KernelPLS):
        yield cls.__name__.lower(), cls(sk.GlobalAlignment()), "series"
    yield "svc-log", sk.KernelSVC(sk.GlobalAlignment(conditioning="log")), "series"
    yield "svc-standardised", sk.KernelSVC(sk.Linear(standardize=True)), "series"
    yield "svc-sum", sk.KernelSVC(sk.Sum([sk.GlobalAlignment(), sk.Gaussian()], "alignment")), "series"
    yield "svc-product", sk.KernelSVC(sk.Spectrum(2) * sk.BagOfWords(tfidf=True)), "text"
    yield "hmm", sk.HMMClassifier(n_states=2, n_mix=2, n_iter=2), "series"
    yield "stream-kmers", sk.StreamFDA(sk.KmerMap(sk.Spectrum(2))), "dna"
    yield "stream-sketch", sk.StreamRidgeClassifier(sk.KmerMap(sk.Spectrum(4), rank=16)), "text"
    yield "stream-landmarks", sk.StreamFDA(sk.LandmarkMap(sk.GlobalAlignment(), rank=6)), "series"


def studies():
    """Return a study for every feature set, for views, for regression and for the streamed route."""
    one = {"task": "classify", "inner_folds": 2, "kernels": {"gak": {"width": 1}}}
    views = {
        "views": {"body": {"values": ["age"]}},
        "methods": ["svm-all"],
        "kernels": {
            "gak": {"width": 1, "features": "mfcc13"},
            "age": {"type": "gaussian", "view": "body", "width": 1},
            "all": {"type": "sum", "of": ["gak", "age"], "weights": "equal"},
        },
    }
    words = {"data": "text.csv", "language": "en", "kernels": {"spectrum": {"k": 3}}}
    return {name: one | {"data": "audio.csv", "features": [name]} for name in ("mfcc13", "mfcc39", "onset39")} | {
        "views": one | views | {"data": "audio.csv"},
        "stems": one | words,
        "streamed-stems": one | words | {"scale": "stream", "methods": ["fda-spectrum"], "rank": 32},
        "raw-dna": one | {"data": "dna.csv", "kernels": {}},
        "raw-series": one | {"data": "series.csv"},
        "regression": one | {"task": "regress", "data": "targets.csv"},
    }


def write_models(folder):
    expected = {}
    for name, estimator, kind in estimators():
        X = items_of(folder / "inputs", kind)
        y = LABELS if estimator.__sklearn_tags__().estimator_type == "classifier" else 1.5 * CODES
        sk.save(estimator.fit(X[:TRAINED], y[:TRAINED]), path := folder / "models" / f"{name}.npz")
        expected[name] = {"data": kind, "scores": scores(sk.load(path), X[TRAINED:]).tolist()}
    (folder / "scores.json").write_text(json.dumps(expected) + "\n")


def write_grams(folder):
    for name, estimator, kind in list(estimators())[: len(KERNELS)]:
        X, own = items_of(folder / "inputs", kind)[:6], folder / "grams" / name.removeprefix("svc-")
        sweep = Sweep([estimator.kernel]).fit(X, CODES[:6])
        sweep.save(own / "kernels.json")
        np.save(own / "raw.npy", sweep.raw(X, None))
        np.save(own / "expected.npy", StoredGram(own / "raw.npy", own / "kernels.json").gram())


def write_studies(folder):
    with tempfile.TemporaryDirectory() as scratch:
        work = shutil.copytree(folder / "inputs", Path(scratch) / "work")
        targets = [f"results/{name}/{file}" for name in studies() for file in ("model.npz", "errors.tsv")]
        snakemake(work, *targets, studies=studies())
        for name, study in studies().items():
            own, results = folder / "studies" / name, work / "results" / name
            own.mkdir(parents=True)
            shutil.copy(results / "model.npz", own)
            table = pd.concat(sk.load(own / "model.npz").predict_files([folder / "inputs" / study["data"]]))
            table.assign(data=study["data"]).to_json(own / "expected.json", orient="records", double_precision=12)
        shutil.copytree(work / "results/raw-series/gram/raw/gak/holdout", merged := folder / "grams/merged")
        shutil.rmtree(merged / "shards")
        np.save(merged / "expected.npy", StoredGram(merged / "raw.npy", merged / "kernels.json").gram())
        for table in (work / "results/stems").glob("*.tsv"):
            shutil.copy(table, folder / "studies/stems")


if __name__ == "__main__":
    target = Path(sys.argv[1])
    write_inputs(target / "inputs")
    for write in (write_models, write_grams, write_studies):
        write(target)
