"""What a learner trains on and predicts from, in an outer split or in the folds of its training part."""

import copy
import functools
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from seqkern.atomic import PathLike
from seqkern.data.store import ItemStore
from seqkern.gram.stored import StoredGram, submatrix
from seqkern.kernels.base import Kernel
from seqkern.kernels.combined import Combined, refitted
from seqkern.kernels.registry import COMBINATIONS
from seqkern.studies.plan import Method
from seqkern.studies.splits import Split

type Reader = Callable[[int, Split], tuple[np.ndarray, np.ndarray]]


class Source:
    """`files` holds the features, then the merged matrix and its kernels, of each of the method's parts.

    With `folds`, it serves those folds of one training part.
    """

    def __init__(
        self, method: Method, files: Sequence[PathLike], labels: np.ndarray, folds: Sequence[Split] = ()
    ) -> None:
        self.method, self.labels, self.stores = method, labels, [ItemStore(path) for path in files[::3]]
        self.matrices = list(map(StoredGram, files[1::3], files[2::3], strict=True))
        self._readers = [
            (_refitting(stored, store, labels, folds) if part.supervised else _inner(stored, folds))
            if folds
            else _outer(stored)
            for part, stored, store in zip(method.parts, self.matrices, self.stores, strict=False)
        ]
        self._refits: dict[tuple[int, int, str], np.ndarray] = {}
        self.combined: Combined | None = None
        """The combination of the latest call, as weighed on its training part."""

    def __call__(self, setting: int, split: Split) -> tuple[Any, Any]:
        """Return the training and the test part under one of the method's kernel settings."""
        if not self.matrices:
            return self.stores[0].take(split.train), self.stores[0].take(split.test)
        if not self.method.combinations:
            return self._readers[0](setting, split)
        chosen = self.method.combinations[setting]
        trains, tests = zip(
            *(read(i, split) for read, i in zip(self._readers, chosen["settings"], strict=True)), strict=True
        )
        kernels = [stored.sweep.kernels[i] for stored, i in zip(self.matrices, chosen["settings"], strict=True)]
        self.combined = COMBINATIONS[chosen["type"]](kernels, **chosen["params"]).weigh(
            trains, self.labels[split.train], functools.partial(self._unseen, chosen["settings"], split)
        )
        return self.combined.combine(trains), self.combined.combine(tests)

    def _unseen(self, settings: list[int], split: Split, part: int, seen: np.ndarray, shown: np.ndarray) -> np.ndarray:
        if (key := (part, settings[part], split.name)) not in self._refits:
            kernel, items = self.matrices[part].sweep.kernels[settings[part]], self.stores[part].take(split.train)
            self._refits[key] = refitted(kernel, items, self.labels[split.train], seen, shown)
        return self._refits[key]

    def weights(self) -> dict[str, float]:
        """The weights of the latest call's sum, by kernel."""
        found = getattr(self.combined, "weights_", getattr(self.combined, "weights", ()))
        return {part.kernel: float(weight) for part, weight in zip(self.method.parts, found, strict=False)}

    def fitted_kernel(self, setting: int, rows: np.ndarray) -> tuple[Kernel, list[Any]]:
        """Return the kernel of the latest call, and some items as it takes them: a view for each store that differs."""
        if self.combined is None:
            return self.matrices[0].sweep.kernels[setting], self.stores[0].take(rows)
        paths = list(dict.fromkeys(store.path for store in self.stores))
        kernel, views = copy.copy(self.combined), [ItemStore(path).take(rows) for path in paths]
        kernel.kernels_ = list(kernel.kernels)
        if len(paths) == 1:
            return kernel, views[0]
        kernel.views = [paths.index(store.path) for store in self.stores]
        return kernel, list(zip(*views, strict=True))


def _outer(stored: StoredGram) -> Reader:
    return lambda setting, split: (stored.gram(setting, split.train), stored.cross(setting, split.test, split.train))


def _inner(stored: StoredGram, folds: Sequence[Split]) -> Reader:
    """The training part's matrix is conditioned once for all its folds."""
    train = np.unique(np.r_[folds[0].train, folds[0].test, folds[0].left_out])
    conditioned = functools.lru_cache(maxsize=1)(functools.partial(stored.gram, rows=train))

    def read(setting: int, fold: Split) -> tuple[np.ndarray, np.ndarray]:
        gram, seen, unseen = conditioned(setting), np.searchsorted(train, fold.train), np.searchsorted(train, fold.test)
        return submatrix(gram, seen, seen), submatrix(gram, unseen, seen)

    return read


def _refitting(stored: StoredGram, store: ItemStore, labels: np.ndarray, folds: Sequence[Split]) -> Reader:
    """The stored kernel has seen the labels that a fold holds out, and would flatter itself."""

    @functools.lru_cache(maxsize=len(folds))
    def fitted(setting: int, name: str) -> tuple[np.ndarray, np.ndarray]:
        fold = next(fold for fold in folds if fold.name == name)
        count, rows = len(fold.train), np.concatenate([fold.train, fold.test])
        gram = refitted(
            stored.sweep.kernels[setting], store.take(rows), labels[rows], np.arange(count), np.arange(len(rows))
        )
        return gram[:count, :count], gram[count:, :count]

    return lambda setting, fold: fitted(setting, fold.name)
