"""A parallel corpus as the analyses read it."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from seqkern.atomic import PathLike
from seqkern.data.results import read_table
from seqkern.gram.stored import StoredGram


class Parallel:
    """The table of items, which lie language by language in one order of articles, and their Gram matrices.

    The first language is the one that the others are compared with. No kernel is fitted, so one matrix serves
    training and held-out articles alike.
    """

    def __init__(self, table: pd.DataFrame, grams: dict[str, np.ndarray]) -> None:
        self.table, self.grams = table, grams
        self.languages: list[str] = list(table["language"].unique())
        self.count = len(table) // len(self.languages)

    @classmethod
    def open(cls, table: PathLike, matrices: Sequence[PathLike], kernels: Sequence[PathLike]) -> "Parallel":
        names = [Path(path).parents[1].name for path in matrices]
        stored = map(StoredGram, matrices, kernels)
        return cls(read_table(table), {name: gram.gram() for name, gram in zip(names, stored, strict=True)})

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
