"""Shard and merge jobs on ten times the usual number of series: python -m benchmarks.scale [SERIES]

The series are noisy copies of the AN4 letters, with 39 dimensions. Snakemake runs the real rules, two at a time.
"""

import json
import re
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import yaml

import seqkern as sk
from seqkern.data.corpora import an4
from seqkern.data.store import ItemStore
from seqkern.home import SNAKEFILE

MATRIX = "results/large/gram/raw/gak/all/raw.npy"


def jobs(folder: Path, rule: str) -> np.ndarray:
    """Return the seconds and megabytes that each job of a rule logged."""
    logs = [path.read_text() for path in folder.glob(f"results/large/logs/{rule}/**/*.log")]
    return np.array([re.findall(r"done in (\S+) s and (\d+) MB", log)[0] for log in logs], dtype=float)


def run(letters: list[np.ndarray], count: int, shards: int) -> None:
    rng = np.random.default_rng(0)
    noise = 0.1 * np.concatenate(letters).std(axis=0)
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        (folder / "series").mkdir()
        for index in range(count):
            letter = letters[index % len(letters)]
            np.save(folder / f"series/{index}.npy", letter + noise * rng.normal(size=letter.shape))
        study = {"task": "explore", "data": "series", "shards": shards}
        (folder / "config.yaml").write_text(yaml.safe_dump({"studies": {"large": study}}))
        command = [sys.executable, "-m", "snakemake", MATRIX, "--snakefile", SNAKEFILE, "--cores", "2", "--quiet"]
        subprocess.run(command, cwd=folder, check=True)
        cells = float(ItemStore(folder / "results/large/features/raw.items").sizes.sum()) ** 2 / 2
        rules = ("compute_shard", "merge_shards") if shards > 1 else ("compute_gram", "compute_gram")
        (seconds, memory), (merge,) = jobs(folder, rules[0]).T, jobs(folder, rules[1])
        planned = json.loads((folder / "results/large/plan.json").read_text())["matrices"][0]["seconds"]
    print(
        f"{count:,} series: {shards} shards of {seconds.min():.1f} to {seconds.max():.1f} s and at most "
        f"{memory.max():.0f} MB, {1e9 * seconds.sum() / cells:.2f} ns a cell, {seconds.sum():.0f} s against "
        f"{planned:.0f} s planned; merge {merge[0]:.1f} s and {merge[1]:.0f} MB"
    )


if __name__ == "__main__":
    dataset = an4.load(Path("resources/an4-eset"))
    features = [sk.mfcc(waveform, dataset.about.sample_rate, deltas=True) for waveform in dataset.items]
    run(features, len(features), shards=1)
    run(features, int(sys.argv[1]) if len(sys.argv) > 1 else 12_000, shards=8)
