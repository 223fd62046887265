"""A fitted estimator, with the features that it was trained on."""

import itertools
import warnings
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from seqkern.atomic import PathLike
from seqkern.data.dataset import About, Item
from seqkern.data.readers.dispatch import new_entries
from seqkern.data.readers.entry import Entry
from seqkern.data.readers.formats import format_of
from seqkern.data.views import View
from seqkern.errors import InputError
from seqkern.features.sets import FEATURE_SETS
from seqkern.gram.maps import KmerMap

CHUNK_ITEMS, CHUNK_SIZE = 2048, 2**23
"""Files are predicted in chunks of at most this many items, and about this many values or letters."""


@dataclass(frozen=True)
class Model:
    """`estimator` sees the feature set `features` of items that `about` describes.

    With `views` it sees those instead, as a tuple if there are several. Where some have names, an item that is
    passed in is a tuple: the study's own data, then each named view's.
    """

    estimator: Any
    about: About
    features: str = "raw"
    views: Sequence[View] = ()

    def transform(self, X: Any) -> Any:
        """Return what the estimator sees of series, strings, or mono waveforms at `about.sample_rate`."""
        if not self.views:
            return _extract(X, self.about, self.features)
        names = ["", *(view.name for view in self._named)]
        if len(names) > 1 and not all(isinstance(x, tuple) and len(x) == len(names) for x in X):
            raise InputError(f"Each item must be a tuple: the data, then the views {', '.join(names[1:])}.")
        given = dict(zip(names, map(list, zip(*X, strict=True)) if len(names) > 1 else [X], strict=True))
        seen = [_extract(given[view.name], view.about, view.features) for view in self.views]
        return list(zip(*seen, strict=True)) if len(seen) > 1 else seen[0]

    @property
    def _named(self) -> list[View]:
        return [view for view in self.views if view.name]

    def predict(self, X: Any) -> np.ndarray:
        return self.estimator.predict(self.transform(X))

    def decision_function(self, X: Any) -> np.ndarray:
        return self.estimator.decision_function(self.transform(X))

    def predict_files(
        self, paths: Iterable[PathLike], views: Mapping[str, PathLike] | None = None
    ) -> Iterator[pd.DataFrame]:
        """Yield tables of `id`, `label` and a score for each class, a chunk of items at a time.

        A string that shares nothing with any support vector, or with a feature map's sample, gets no label, and one
        warning counts them. `views` gives the file of each named view.
        """
        about, unlabelled, paths = self.about, 0, list(paths)
        finders = self._finders(paths, views or {})
        pairs = new_entries(paths, about, columns=about.columns, dimensions=about.dimensions)
        if about.kind == "biosequence" and not self.views and self._letters.islower():
            pairs = ((entry, str(item).lower()) for entry, item in pairs)  # files are read in upper case
        for entries, items in _chunks(pairs):
            ids, joined = [entry.id for entry in entries], [list(map(find, entries)) for find in finders]
            try:
                X = self.transform(list(zip(items, *joined, strict=True)) if joined else items)
                scores = self._scores(X)
                unrelated = self._unrelated(X, scores)
            except InputError as error:
                raise InputError(f"With {ids[0]} as item 0: {error}") from None
            unlabelled += unrelated.sum()
            yield pd.DataFrame({"id": ids} | self._columns(scores, unrelated))
        if unlabelled:
            known = "support vector" if self._map is None else "item that the feature map keeps"
            warnings.warn(
                f"No prediction for {unlabelled} of the items, whose similarity to every {known} is 0. "
                "Check whether they are empty, too short, or in another alphabet or case than the training data.",
                stacklevel=2,
            )

    def _finders(self, paths: list[PathLike], given: Mapping[str, PathLike]) -> list[Callable[[Entry], Item]]:
        """A view that lay in the study's own table is looked for in the tables to predict."""
        for name in sorted(set(given) - {view.name for view in self._named}):
            warnings.warn(f"The model uses no view {name!r}, so {given[name]} is not read.", stacklevel=3)
        tables = all(format_of(Path(path)) == "table" or Path(path).is_dir() for path in paths)
        for view in self._named:
            if view.name not in given and not (view.about.name == self.about.name and tables):
                raise InputError(f"The model needs the view {view.name} too. Add --view {view.name}=FILE.")
        return [view.finder(given.get(view.name), paths) for view in self._named]

    @property
    def _map(self) -> Any:
        return getattr(self.estimator, "feature_map_", None)

    @property
    def _letters(self) -> str:
        return "".join(self.estimator.support_items_) if self._map is None else self._map.alphabet_

    def _scores(self, X: list[Item]) -> np.ndarray:
        """Return a row for each item, with a column for each class or target."""
        if not hasattr(self.estimator, "classes_"):
            return self.estimator.predict(X).reshape(len(X), -1)
        scores = self.estimator.decision_function(X)
        return np.c_[-scores, scores] if scores.ndim == 1 else scores

    def _unrelated(self, X: list[Item], scores: np.ndarray) -> np.ndarray:
        """Return which strings have similarity 0 to the whole support. Only those that score as "" does can."""
        if not isinstance(X[0], str):
            return np.zeros(len(X), dtype=bool)
        if isinstance(self._map, KmerMap):  # whose shared columns give any k-mer a score
            return self._map.unrelated(X)
        found = np.isclose(scores, self._scores([""])).all(axis=1)
        if found.any():
            support = self.estimator.support_items_ if self._map is None else self._map.landmarks_
            kernel = (self._map or self.estimator).kernel_
            found[found.nonzero()] = ~kernel(list(itertools.compress(X, found)), support).any(axis=1)
        return found

    def _columns(self, scores: np.ndarray, unrelated: np.ndarray) -> dict[str, np.ndarray]:
        if not hasattr(self.estimator, "classes_"):
            values = np.where(unrelated, np.nan, scores.T)
            return {"value" + f"_{i}" * (len(values) > 1): column for i, column in enumerate(values)}
        classes = self.estimator.classes_
        labels = classes[scores.argmax(axis=1)]
        named = {f"score_{name}": column for name, column in zip(classes, scores.T, strict=True)}
        return {"label": np.where(unrelated, "", labels.astype(object)) if unrelated.any() else labels} | named


def _extract(X: Any, about: About, features: str) -> Any:
    if features == "raw":
        return X
    if isinstance(X, str):
        raise InputError("X is one string, where a list of strings is expected. Pass it as [X].")
    return [FEATURE_SETS[features].extract(item, about, about.language) for item in X]


def _chunks(pairs: Iterator[tuple[Entry, Item]]) -> Iterator[tuple[list[Entry], list[Item]]]:
    while True:
        entries, items, size = [], [], 0
        for entry, item in itertools.islice(pairs, CHUNK_ITEMS):
            entries.append(entry)
            items.append(item)
            if (size := size + (len(item) if isinstance(item, str) else item.size)) > CHUNK_SIZE:
                break
        if not entries:
            return
        yield entries, items
