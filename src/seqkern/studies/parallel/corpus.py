"""A parallel corpus as the analyses read it."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from seqkern.features.copies import BLANK, CopyKey
from seqkern.studies.folder import Folder
from seqkern.studies.plan import ALL


def repeated(texts: Any, languages: int) -> np.ndarray:
    """Return whether each article is a copy of an earlier one, in any language. `texts` are their features."""
    parts = np.split(np.fromiter(map(CopyKey("text"), texts), np.uint64), languages)
    return np.any([pd.Series(part).duplicated() & (part != BLANK) for part in parts], axis=0)


class Parallel:
    """The table of items, which lie language by language in one order of articles, and their Gram matrices.

    The first language is the one that the others are compared with. No kernel is fitted, so one matrix serves
    training and held-out articles alike.
    """

    def __init__(self, table: pd.DataFrame, texts: Sequence[Any], grams: dict[str, np.ndarray]) -> None:
        self.table, self.texts, self.grams = table, np.array(texts, dtype=object), grams
        self.languages: list[str] = list(table["language"].unique())
        self.count = len(table) // len(self.languages)

    @classmethod
    def open(cls, folder: Folder) -> Parallel:
        plan = folder.plan
        grams = {matrix.kernel: folder.gram(matrix.features, matrix.kernel, ALL).gram() for matrix in plan.matrices}
        return cls(folder.table, list(folder.features(plan.features[0])), grams)

    def distinct(self) -> Parallel:
        """Leave out the articles that repeat an earlier one, which could be on both sides of a split."""
        rows = np.flatnonzero(~np.tile(repeated(self.texts, len(self.languages)), len(self.languages)))
        if len(rows) == len(self.table):
            return self
        grams = {name: gram[np.ix_(rows, rows)] for name, gram in self.grams.items()}
        return Parallel(self.table.iloc[rows].reset_index(drop=True), self.texts[rows].tolist(), grams)

    @property
    def labels(self) -> np.ndarray | None:
        """Each article's label, if there are any."""
        return self.table["label"].to_numpy(str)[: self.count] if "label" in self.table else None

    def rows(self, language: str) -> np.ndarray:
        return self.languages.index(language) * self.count + np.arange(self.count)

    def view(self, kernel: str, language: str) -> np.ndarray:
        rows = self.rows(language)
        return self.grams[kernel][np.ix_(rows, rows)]

    def views(self, kernel: str) -> list[np.ndarray]:
        return [self.view(kernel, language) for language in self.languages]

    def items(self, language: str | None = None) -> pd.DataFrame:
        """The columns that name an item, for one language or all."""
        table = self.table if language is None else self.table.iloc[self.rows(language)]
        return table.filter(["id", "language", "label"]).reset_index(drop=True)
