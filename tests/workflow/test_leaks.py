"""Labels that only a leak could predict, through the whole workflow."""

import numpy as np
import pandas as pd
from reference.leaks import random_texts, windows
from reference.workflow import snakemake

from seqkern.data.results import read_table


def test_windows_and_copies_do_not_flatter_the_errors(tmp_path):
    for name, labels, count in [("whole", "abbaabababba", 8), ("blocks", [0], 60)]:
        (tmp_path / name).mkdir()
        columns = {"label": np.random.default_rng(0).normal(size=count)} if name == "blocks" else {}
        windows(tmp_path / name, labels, count, **columns)
    texts, labels = random_texts(80)
    texts = [f"{text} {ending}" for ending in ("walks", "WALKED!") for text in texts]
    pd.DataFrame({"text": texts, "label": labels * 2}).to_csv(tmp_path / "texts.csv", index=False)
    sound = {"folds": 2, "features": ["mfcc13"], "kernels": {"gak": {"width": 1}}}
    studies = {
        "whole": {"task": "classify", "data": "whole/windows.csv", **sound},
        "blocks": {"task": "regress", "data": "blocks/windows.csv", **sound},
        "texts": {"task": "classify", "data": "texts.csv", "folds": 2, "language": "en", "methods": ["svm-words"]},
    }
    targets = [f"results/{name}/errors.tsv" for name in studies]
    snakemake(tmp_path, *targets, "results/blocks/notes.txt", studies=studies)
    whole, blocks, texts = (read_table(tmp_path / target).iloc[0] for target in targets)
    assert whole["error_pct"] > 25 and whole["ci_high"] - whole["ci_low"] > 40
    assert blocks["ci_high"] > 100 and "blocks of time" in (tmp_path / "results/blocks/notes.txt").read_text()
    assert texts["error_pct"] > 35
