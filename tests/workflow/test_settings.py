"""Settings and data that a study must take as they are meant, or refuse."""

import os

import numpy as np
import pandas as pd
import pytest
from reference.items import noisy_sines, two_genomes
from reference.workflow import snakemake

import seqkern as sk
from seqkern.data.results import read_table

DNA = {"task": "classify", "data": "dna.csv", "methods": ["svm-spectrum"], "kernels": {"spectrum": {"k": 2}}}


@pytest.fixture
def folder(tmp_path):
    table = two_genomes(40).replace({"at": 0, "gc": 1})
    table.assign(split=["train", "test"] * 20).to_csv(tmp_path / "dna.csv", index=False)
    return tmp_path


def test_classes_are_weighed_by_their_labels(folder):
    study = DNA | {"learners": {"svm": {"C": 1, "class_weight": {0: 1e-6, 1: 1}}}}
    snakemake(folder, "results/s/model.npz", "results/s/errors.tsv", studies={"s": study})
    assert set(read_table(folder / "results/s/predictions.tsv")["predicted"]) == {"1"}
    assert sk.load(folder / "results/s/model.npz").estimator.class_weight == {"0": 1e-6, "1": 1}


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"learners": {"svm": {"class_weight": {2: 5}}}}, "the label '2', which no item has"),
        ({"scale": "stream", "kernels": {"spectrun": {"k": 3}}}, "Did you mean 'spectrum'?"),
        ({"scale": "stream", "learners": {"fdb": {"reg": 3}}}, "Did you mean 'fda'?"),
    ],
)
def test_a_misspelt_name_is_refused(folder, change, message):
    assert message in snakemake(folder, "results/s/plan.json", studies={"s": DNA | change}, ok=False)


def test_a_kernel_and_a_learner_each_keep_their_n_components(tmp_path):
    rng, stars = np.random.default_rng(0), np.arange(30) % 5
    texts = [" ".join([*["good"] * n, *rng.choice(list("abcdefgh"), 6)]) for n in stars]
    pd.DataFrame({"text": texts, "label": stars, "split": ["train", "train", "test"] * 10}).to_csv(tmp_path / "a.csv")
    study = {"task": "regress", "data": "a.csv", "methods": ["pls-semantic"]}
    study |= {"kernels": {"semantic": {"n_components": [5, 6]}}, "learners": {"pls": {"n_components": 2}}}
    snakemake(tmp_path, "results/s/model.npz", "results/s/settings.tsv", studies={"s": study})
    estimator = sk.load(tmp_path / "results/s/model.npz").estimator
    for name in ("model", "settings"):
        row = read_table(tmp_path / f"results/s/{name}.tsv").iloc[0]
        assert (row["semantic.n_components"], row["n_components"]) == (estimator.kernel_.n_components, 2)


def test_less_memory_refuses_a_plan_and_never_changes_it(tmp_path):
    two_genomes(6000).to_csv(tmp_path / "dna.csv", index=False)
    small = os.environ | {"SLURM_MEM_PER_NODE": "1000"}
    for study, environment in [(DNA | {"memory_gb": 1}, None), (DNA, small)]:
        output = snakemake(tmp_path, "results/s/plan.json", studies={"s": study}, ok=False, env=environment)
        assert "a job can have 1 GB. Set `scale: stream`" in output


def test_a_regression_on_sines_survives_wild_values_and_names_them(tmp_path):
    X, cycles = noisy_sines(300)
    X[7, 11], cycles[20] = -9999, -9999
    items = pd.DataFrame(
        {"id": [f"s{i}" for i in range(300)], "label": cycles, "split": ["train"] * 200 + ["test"] * 100}
    )
    items.assign(volts=X.tolist()).explode("volts").to_csv(tmp_path / "a.csv", index=False)
    study = {"task": "regress", "data": "a.csv", "methods": ["svr-gak"], "kernels": {"gak": {"width": 0.5}}}
    snakemake(tmp_path, "results/s/notes.txt", "results/s/errors.tsv", studies={"s": study})
    assert read_table(tmp_path / "results/s/errors.tsv")["r2"].item() > 0.95
    notes = (tmp_path / "results/s/notes.txt").read_text()
    assert "s7 (-9999 in volts, frame 11)" in notes
    assert "s20 (-9999)" in notes
