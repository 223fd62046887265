"""The charter of an invented valley commons in four languages, model-written for the offline demo."""

from collections.abc import Sequence
from importlib.resources import files
from pathlib import Path

import pandas as pd

from seqkern.data.dataset import About, Dataset
from seqkern.data.parallel import parallel_dataset

ABOUT = About(
    "text",
    "Demo charter (model-written)",
    credit="An invented charter, model-written in all four languages for seqkern",
    synthetic=True,
)
LANGUAGES = ("en", "fr", "de", "it")
TITLES = ("Title 1 Members", "Title 2 Water", "Title 3 Forest", "Title 4 Finances")


def load(folder: Path, languages: Sequence[str] | None = None) -> Dataset:
    """Return the 40 articles in each language, labelled by Title. They ship with the package: `folder` is unused."""
    rows = []
    for language in LANGUAGES:
        # One article a line, and a blank line between Titles.
        parts = (files(__package__) / "demo-text" / f"{language}.txt").read_text("utf-8").split("\n\n")
        articles = [(text, title) for title, part in zip(TITLES, parts, strict=True) for text in part.splitlines()]
        rows += [(str(number), language, *article) for number, article in enumerate(articles, start=1)]
    return parallel_dataset(pd.DataFrame(rows, columns=["id", "language", "text", "label"]), ABOUT, languages)
