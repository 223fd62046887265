"""The guide to the architecture is true."""

import os
import re

import numpy as np
import pytest
from reference.items import warped_waves
from reference.workflow import SNAKEFILE, copy_checkout, jobs_run, snakemake

from seqkern.data.results import read_table
from seqkern.studies.steps import STAGES

GUIDE = (SNAKEFILE.parent / "docs/architecture.md").read_text(encoding="utf-8")


def follow(heading, home):
    """Write the section's module, and make its change, in the files that it names."""
    section = GUIDE.split(f"## {heading}\n")[1].split("\n## ")[0]
    paths = re.findall(r"`(src/seqkern/[\w/]+\.py)`", section)
    for path, (language, code) in zip(paths, re.findall(r"^```(\w+)\n(.*?)^```$", section, re.S | re.M), strict=True):
        if language == "diff":
            (kept,) = (line[1:] for line in code.splitlines() if line.startswith(" "))
            text = (home / path).read_text()
            assert text.count(f"\n{kept}") == 1
            code = text.replace(f"\n{kept}", "".join(f"\n{line[1:]}" for line in code.splitlines()))
        (home / path).write_text(code)


def test_the_example_kernel_metric_and_task_run_through_the_workflow(tmp_path):
    home, work = tmp_path / "checkout", tmp_path / "work"
    copy_checkout(home)
    for what in ("kernel", "metric", "task"):
        follow(f"Adding a {what}", home)

    X, y = warped_waves(90)
    for index, (series, label) in enumerate(zip(X, y, strict=True)):
        path = work / ("train" if index < 60 else "test") / str(label) / f"{index}.npy"
        path.parent.mkdir(parents=True, exist_ok=True)
        np.save(path, series)
    study = {"task": "classify", "data": "train", "test": "test", "methods": ["svm-autocovariance"], "shards": 3}
    studies = {
        "waves": study | {"select_by": "worst_recall", "learners": {"svm": {"C": 1}}},
        "near": {"task": "nearest", "data": "test"},
    }
    env = os.environ | {"PYTHONPATH": str(home / "src")}
    printed = snakemake(work, "--snakefile", home / "Snakefile", studies=studies, env=env)
    assert jobs_run(printed)["compute_shard"] == 3
    errors, metrics, classes = (read_table(work / f"results/waves/{n}.tsv") for n in ("errors", "metrics", "classes"))
    assert errors["error_pct"].item() < 15
    assert metrics.set_index("metric")["value"]["worst_recall"] == pytest.approx(classes["recall"].min())
    near = read_table(work / "results/near/nearest.tsv")
    assert (near["id"].str[0] == near["nearest"].str[0]).mean() > 0.8
    report = (work / "results/report.html").read_text()
    assert "Worst recall" in report and "nearest.tsv" in report


def test_the_graph_names_the_real_rules():
    edges = re.sub(r" -- .*? -->", "", GUIDE.split("flowchart TD")[1].split("```")[0])
    assert set(re.findall(r"\w+", edges)) == {"download", "plan", *STAGES}
