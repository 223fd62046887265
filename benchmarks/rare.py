"""CTCF with one positive in twenty, under the defaults: python -m benchmarks.rare [FOLDER]"""

import sys
import tempfile
from pathlib import Path

import pandas as pd

import seqkern as sk
from seqkern.data.corpora.fastsk import CTCF


def rare_ctcf(folder: Path, seed: int) -> Path:
    """Write a table with all the negatives, and 53 positives in each part."""
    data = CTCF.load(folder)
    table = data.table.assign(sequence=data.items, label=data.table["label"].map({"0": "control", "1": "bound"}))
    bound = table.query("label == 'bound'").groupby("split").sample(53, random_state=seed)
    pd.concat([table.query("label == 'control'"), bound]).to_csv(folder / "rare.csv", index=False)
    return folder / "rare.csv"


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        for seed in range(10):
            result = sk.study(rare_ctcf(Path(scratch), seed), name="rare")
            saved = result.table("model")[["method"]]
            found = result.classes.merge(saved).query("positive").iloc[0]
            metrics = result.metrics.merge(saved).set_index("metric")["value"]
            print(f"{found.method}: recall {found.recall:.2f}, precision {found.precision:.2f}, AUC {metrics.auc:.3f}")
        for folder in sys.argv[1:]:
            result.save(folder)
