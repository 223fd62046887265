"""The guide to the architecture is true."""

import os
import re

import numpy as np
from reference.items import warped_waves
from reference.workflow import SNAKEFILE, copy_checkout, jobs_run, snakemake

from seqkern.data.results import read_table

GUIDE = (SNAKEFILE.parent / "docs/architecture.md").read_text(encoding="utf-8")
BLOCKS = dict(re.findall(r"^```(\w+)\n(.*?)^```$", GUIDE, flags=re.S | re.M))


def test_the_example_kernel_runs_through_a_sharded_study(tmp_path):
    home, work = tmp_path / "checkout", tmp_path / "work"
    copy_checkout(home)
    new, registry = (home / path for path in re.findall(r"`(src/seqkern/kernels/\w+\.py)`", GUIDE))
    new.write_text(BLOCKS["python"])
    lines = BLOCKS["diff"].splitlines()
    assert lines[1][1:] in registry.read_text()
    registry.write_text(registry.read_text().replace(lines[1][1:], "\n".join(line[1:] for line in lines)))

    X, y = warped_waves(90)
    for index, (series, label) in enumerate(zip(X, y, strict=True)):
        path = work / ("train" if index < 60 else "test") / str(label) / f"{index}.npy"
        path.parent.mkdir(parents=True, exist_ok=True)
        np.save(path, series)
    study = {"task": "classify", "data": "train", "test": "test", "methods": ["svm-autocovariance"], "shards": 3}
    targets = [f"results/waves/{name}" for name in ("errors.tsv", "model.npz")]
    env = os.environ | {"PYTHONPATH": str(home / "src")}
    printed = snakemake(work, *targets, "--snakefile", home / "Snakefile", studies={"waves": study}, env=env)
    assert jobs_run(printed)["compute_shard"] == 3
    assert read_table(work / targets[0])["error_pct"].item() < 15


def test_the_graph_names_real_rules():
    rules = "".join(path.read_text() for path in SNAKEFILE.parent.glob("workflow/rules/*.smk"))
    edges = re.sub(r" -- .*? -->", "", BLOCKS["mermaid"].removeprefix("flowchart TD"))
    assert set(re.findall(r"\w+", edges)) <= set(re.findall(r"^(?:rule|checkpoint|use rule \w+ as) (\w+)", rules, re.M))
