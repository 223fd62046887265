"""The AUC and the ranked k-mers of a user's own study."""

import pandas as pd
import pytest
from reference.strings import strings
from reference.workflow import snakemake
from sklearn.metrics import roc_auc_score

from seqkern.data.results import read_table

MARKS = {"=a $^$": "=<b>", "007": "$ _$"}


def test_the_auc_stands_beside_the_published_one_and_kmers_stay_text(tmp_path):
    labels = list(MARKS) * 20
    texts = [x[:9] + MARKS[label] + x[9:] for x, label in zip(strings(40, lengths=(15, 30)), labels, strict=True)]
    pd.DataFrame({"label": labels, "text": texts}).to_csv(tmp_path / "texts.csv", index=False)
    study = {
        "task": "classify",
        "data": "texts.csv",
        "folds": 2,
        "features": ["raw"],
        "methods": ["svm-subsequence", "fda-spectrum"],
        "kernels": {"spectrum": {"k": 4}},
        "published": [{"method": "fda-spectrum", "auc": 0.75, "corpus": "$^$", "source": "<i>"}],
    }
    snakemake(tmp_path, studies={"marks": study})

    results = tmp_path / "results/marks"
    auc = read_table(results / "auc.tsv").set_index("method").loc["fda-spectrum"]
    folds = read_table(results / "predictions.tsv").query("method == 'fda-spectrum'").groupby("split")
    expected = sum(roc_auc_score(fold["label"], fold["score"]) for _, fold in folds) / 2
    assert auc["ci_low"] < auc["auc"] == pytest.approx(expected, abs=1e-4)
    assert auc["published_auc"] == 0.75 < auc["auc"]
    first = read_table(results / "kmers.tsv").query("rank == 1")
    assert dict(first[["label", "word"]].to_numpy()) == MARKS
    assert set(first["method"]) == {"fda-spectrum"}
    assert "\t'=<b>\t" in (results / "kmers.tsv").read_text()
    page = (results / "summary.html").read_text()
    assert "<td>=&lt;b&gt;</td>" in page
    assert "may not be the saved model" in page
    assert {path.stem for path in (results / "figures").iterdir()} == {
        "roc",
        "comparison",
        "confusion",
        "kmers",
        "calibration",
        "precision-recall",
    }
