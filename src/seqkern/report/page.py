"""A finished study, as a page and as a few lines for the terminal."""

from collections.abc import Sequence
from pathlib import Path

import jinja2
import pandas as pd

from seqkern.data.results import read_table
from seqkern.plots.catalogue import PLOTS
from seqkern.studies.plan import Plan

MOST_ROWS, MOST_PRINTED_ROWS = 500, 40
CAPTIONS = {
    "errors": "Test error in percent, with its 95% interval.",
    "auc": "The area under the ROC curve, with its 95% interval. Columns named published_ were not measured here.",
    "kmers": "The k-mers or words of the training data that weigh most for each class.",
    "significance": "Differences in error between pairs of methods or feature sets, and their p-values.",
    "settings": "The settings that the inner folds chose in each split.",
    "model": "The model that is saved as model.npz.",
    "widths": "Inner and test error at each kernel width. Nothing is selected from the test errors.",
    "weights": "Each kernel's weight in a sum, in each split.",
    "confusion": "Test items by true and predicted class.",
    "approximation": "How far the streamed features' inner products lie from the exact kernel, on a sample.",
    "published": "Results that others published, as the config gives them.",
    "beside_published": "The errors measured here, each beside the published one.",
    "label_noise": "Test error with a share of the training labels flipped.",
    "label_errors": "Error in predicting an article's label within a language.",
    "clusters": "The clusters that were found.",
    "outliers": "The most unusual items, by distance from the enclosing sphere's centre (radii), then pull on it.",
    "unusual": "Each language's most unusual articles, ranked by their enclosing sphere.",
    "cca_regularisation": "CCA's correlations at each regularisation, for translations and for random pairs.",
    "cca_words": "The heaviest words in each of CCA's leading components.",
    "cca_correlations": "CCA's correlations on training and on held-out articles.",
    "translations": "How often a held-out article's translation is ranked first.",
}


def page(study: Path) -> str:
    """Return the HTML page of the study in this folder."""
    plan = Plan.load(study / "plan.json")
    tables = {name: read_table(study / f"{name}.tsv") for name in plan.tables}
    template = Path(__file__).with_name("page.html").read_text(encoding="utf-8")
    return jinja2.Template(template, autoescape=True, trim_blocks=True, lstrip_blocks=True).render(
        study=study,
        plan=plan,
        notes=(study / "notes.txt").read_text(encoding="utf-8").splitlines(),
        tables={name: _as_text(table) for name, table in tables.items() if len(table)},
        config=(study / "config.yaml").read_text(encoding="utf-8"),
        versions=read_table(study / "versions.tsv", text=["version"]),
        captions=CAPTIONS,
        plots=PLOTS,
        most_rows=MOST_ROWS,
    )


def in_brief(study: Path, removed: Sequence[Path]) -> str:
    """Return the study's main table, and where the rest is."""
    plan = Plan.load(study / "plan.json")
    name = f"{plan.tables[0]}.tsv"
    table = _as_text(read_table(study / name))
    lines = [
        f"{study.name}: {plan.title}",
        table.to_string(index=False, max_rows=MOST_PRINTED_ROWS),
        f"Table: {study / name}",
        f"Figures: {study / 'figures'}",
    ]
    if "model.npz" in plan.files:
        lines.append(f"Model: {study / 'model.npz'}")
    if removed:
        lines.append(f"Removed, as no longer planned: {', '.join(path.name for path in removed)}")
    return "\n".join(lines)


def _as_text(table: pd.DataFrame) -> pd.DataFrame:
    return table.map(lambda cell: "" if pd.isna(cell) else f"{cell:g}" if isinstance(cell, float) else str(cell))
