"""A fitted estimator, with the features that it was trained on."""

import itertools
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from seqkern.atomic import PathLike
from seqkern.data.dataset import About, Item
from seqkern.data.readers.dispatch import read_new
from seqkern.errors import InputError
from seqkern.features.sets import FEATURE_SETS

CHUNK_ITEMS, CHUNK_SIZE = 2048, 2**23
"""Files are predicted in chunks of at most this many items, and about this many values or letters."""


@dataclass(frozen=True)
class Model:
    """`estimator` sees the feature set `features` of items that `about` describes."""

    estimator: Any
    about: About
    features: str = "raw"

    def transform(self, X: Any) -> Any:
        """Return what the estimator sees of series, strings, or mono waveforms at `about.sample_rate`."""
        if self.features == "raw":
            return X
        if isinstance(X, str):
            raise InputError("X is one string, where a list of strings is expected. Pass it as [X].")
        return [FEATURE_SETS[self.features].extract(item, self.about, self.about.language) for item in X]

    def predict(self, X: Any) -> np.ndarray:
        return self.estimator.predict(self.transform(X))

    def decision_function(self, X: Any) -> np.ndarray:
        return self.estimator.decision_function(self.transform(X))

    def predict_files(self, paths: Iterable[PathLike]) -> Iterator[pd.DataFrame]:
        """Yield tables of `id`, `label` and a score for each class, a chunk of items at a time."""
        about = self.about
        for ids, items in _chunks(read_new(paths, about, columns=about.columns, dimensions=about.dimensions)):
            try:
                yield pd.DataFrame({"id": ids} | self._columns(items))
            except InputError as error:
                raise InputError(f"With {ids[0]} as item 0: {error}") from None

    def _columns(self, items: list[Item]) -> dict[str, np.ndarray]:
        if not hasattr(self.estimator, "classes_"):
            values = self.predict(items).reshape(len(items), -1).T
            return {"value" + f"_{i}" * (len(values) > 1): column for i, column in enumerate(values)}
        scores, classes = self.decision_function(items), self.estimator.classes_
        if scores.ndim == 1:
            scores = np.c_[-scores, scores]
        named = {f"score_{name}": column for name, column in zip(classes, scores.T, strict=True)}
        return {"label": classes[scores.argmax(axis=1)]} | named


def _chunks(pairs: Iterator[tuple[str, Item]]) -> Iterator[tuple[list[str], list[Item]]]:
    while True:
        ids, items, size = [], [], 0
        for name, item in itertools.islice(pairs, CHUNK_ITEMS):
            ids.append(name)
            items.append(item)
            if (size := size + (len(item) if isinstance(item, str) else item.size)) > CHUNK_SIZE:
                break
        if not ids:
            return
        yield ids, items
