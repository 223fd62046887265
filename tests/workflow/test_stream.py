"""Streamed studies, from files to results."""

import gzip
import json

import numpy as np
import pandas as pd
import pytest
from reference.items import two_genomes
from reference.workflow import jobs_run, snakemake

import seqkern as sk
from seqkern.data.results import read_table


def test_a_corpus_too_large_for_its_matrix_is_streamed_and_says_so(tmp_path):
    table = two_genomes(24_000)
    table.to_csv(tmp_path / "dna.csv", index=False)
    study = {"task": "classify", "data": "dna.csv", "memory_gb": 8, "shards": 2, "rank": 128}
    study |= {"methods": ["svm-spectrum", "ridge-spectrum"], "kernels": {"spectrum": {"k": [2, 3]}}}
    assert "streamed in 2 parts" in snakemake(tmp_path, "--dry-run", studies={"dna": study})
    assert jobs_run(snakemake(tmp_path))["accumulate"] == 2
    results = tmp_path / "results/dna"
    assert "results are approximate" in (results / "summary.html").read_text()
    assert read_table(results / "approximation.tsv")["relative_error"].item() == 0

    predictions, errors = read_table(results / "predictions.tsv"), read_table(results / "errors.tsv")
    wrong = (predictions["label"] != predictions["predicted"]).groupby(predictions["method"])
    assert errors["method"].tolist() == ["fda-spectrum", "ridge-spectrum"]
    np.testing.assert_allclose(errors["error_pct"], 100 * wrong.mean(), atol=1e-3)
    assert errors["error_pct"].max() < 3
    chosen = read_table(results / "model.tsv").iloc[0]
    assert chosen["n_train"] + errors["n_test"][0] == len(table)
    predicted = pd.concat(sk.load(results / "model.npz").predict_files([tmp_path / "dna.csv"]))
    assert (predicted["label"].to_numpy() != table["label"].to_numpy()).mean() < 0.03

    assert not jobs_run(snakemake(tmp_path))
    table.head(23_000).to_csv(tmp_path / "dna.csv", index=False)
    assert "rule accumulate" in snakemake(tmp_path, "--dry-run")


def test_many_parts_merge_in_a_tree(tmp_path):
    two_genomes(24_000).to_csv(tmp_path / "dna.csv", index=False)
    study = {"task": "explore", "data": "dna.csv", "scale": "stream", "shards": 300}
    planned = snakemake(tmp_path, "--dry-run", studies={"dna": study})
    inputs = [line.count(".json") for line in planned.splitlines() if "input:" in line and "/solve/" not in line]
    assert planned.count("rule accumulate:") == 300
    assert max(inputs) == 1 + 16  # with the plan


def test_a_small_file_is_explored_from_the_studys_own_copy(tmp_path):
    table = two_genomes(600, length=200)
    with gzip.open(tmp_path / "dna.jsonl.gz", "wt") as file:
        file.writelines(json.dumps(row) + "\n" for row in table.to_dict("records"))
    study = {"task": "explore", "data": "dna.jsonl.gz", "scale": "stream", "kernels": {"spectrum": {"k": 3}}}
    snakemake(tmp_path, "results/dna/items.tsv", studies={"dna": study})
    items, clusters = (read_table(tmp_path / f"results/dna/{name}.tsv") for name in ("items", "clusters"))
    exact = sk.KernelPCA(sk.Spectrum(3)).fit_transform(table["sequence"])
    np.testing.assert_allclose(np.abs(items[["x", "y"]]), np.abs(exact), atol=1e-5)
    assert clusters["size"].tolist() == [300, 300]
    assert clusters["adjusted_rand_index"].tolist() == pytest.approx([1, 1])


def test_the_results_follow_a_change_of_route_and_back(tmp_path):
    two_genomes(80).assign(split=["train", "test"] * 40).to_csv(tmp_path / "dna.csv", index=False)
    study = {"task": "classify", "data": "dna.csv", "methods": ["svm-spectrum"], "kernels": {"spectrum": {"k": 2}}}
    exact, streamed = ("exact", sk.KernelSVC, "svm"), ("stream", sk.StreamFDA, "fda")
    for scale, expected, learner in [exact, streamed, exact]:
        snakemake(tmp_path, "results/dna/model.npz", "results/dna/kmers.tsv", studies={"dna": study | {"scale": scale}})
        assert isinstance(sk.load(tmp_path / "results/dna/model.npz").estimator, expected)
        for name in ("errors", "kmers"):
            assert set(read_table(tmp_path / f"results/dna/{name}.tsv")["method"].str[:3]) == {learner}
