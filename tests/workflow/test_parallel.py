"""A user's own parallel corpus."""

import pandas as pd
import pytest
from reference.workflow import snakemake

from seqkern.data.corpora import demo_text
from seqkern.data.results import read_table

STUDIES = {"mine": {"task": "parallel-text", "data": "texts.csv"}}


@pytest.fixture
def texts(tmp_path):
    charter = demo_text.load(tmp_path, ["en", "fr"])
    return pd.DataFrame(
        {"id": charter.table["group"], "language": charter.table["language"], "text": list(charter.items)}
    )


def test_runs_without_labels_and_counts_short_texts(texts, tmp_path):
    texts.loc[3, "text"] = "No."
    texts.to_csv(tmp_path / "texts.csv", index=False)
    snakemake(tmp_path, studies=STUDIES)
    results = tmp_path / "results/mine"
    errors = read_table(results / "errors.tsv")
    assert list(errors)[:6] == ["method", "features", "error_pct", "ci_low", "ci_high", "n_test"]
    assert errors["method"].tolist() == ["svm", "fda"]
    assert errors["error_pct"].max() < 10
    assert "too short for the kernel 4-mers, with similarity 0 to all others: 1." in (results / "notes.txt").read_text()
    assert (results / "figures/cca-labels.pdf").exists()
    assert not (results / "label_errors.tsv").exists()


def test_a_missing_article_is_reported_by_its_id(texts, tmp_path):
    texts.assign(id="art-" + texts["id"]).drop(index=len(texts) - 1).to_csv(tmp_path / "texts.csv", index=False)
    assert f"art-{texts['id'].iloc[-1]}" in snakemake(tmp_path, studies=STUDIES, ok=False)
