"""Predictions for items that a model was not trained on, as the metrics read them."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd

from seqkern.studies.supervised.auc import comparable


@dataclass(frozen=True)
class Tested:
    """`truth` and `predicted` are numbers, or else indices of classes, which are the columns of `probabilities`.

    Items of one of the `splits` come from one model, and those of one of the `groups` are not independent. Both are
    numbered from 0. Of two classes, one is `positive`.
    """

    truth: np.ndarray
    predicted: np.ndarray
    probabilities: np.ndarray
    weights: np.ndarray
    splits: np.ndarray
    groups: np.ndarray
    positive: int | None = None

    def take(self, rows: np.ndarray) -> Self:
        return replace(self, **{name: values[rows] for name, values in vars(self).items() if name != "positive"})

    def mean(self, values: np.ndarray) -> float:
        return float(values @ self.weights / self.weights.sum())

    def by_class(self, classes: np.ndarray, counted: np.ndarray | bool = True) -> np.ndarray:
        """Sum the weights of the `counted` items for each class."""
        return np.bincount(classes, self.weights * counted, self.probabilities.shape[1])

    @property
    def right(self) -> np.ndarray:
        return self.truth == self.predicted

    @property
    def sought(self) -> list[int]:
        """The classes whose ranking is judged: the positive one, or else all that are tested."""
        return [k for k in np.unique(self.truth).tolist() if self.positive in (None, k)]

    def tallies(self, sought: int, rows: np.ndarray | slice = slice(None)) -> tuple[np.ndarray, np.ndarray]:
        """Weigh a class's items, and the others, at each of its distinct probabilities, from the highest down."""
        places = np.unique(-self.probabilities[rows, sought], return_inverse=True)[1]
        own, weights = self.truth[rows] == sought, self.weights[rows]
        return np.bincount(places, weights * own), np.bincount(places, weights * ~own)

    def precision_recall(self, sought: int) -> tuple[np.ndarray, np.ndarray]:
        """Return both at each threshold that finds more of a class."""
        own, others = self.tallies(sought)
        return (own.cumsum() / (own + others).cumsum())[own > 0], (own.cumsum() / own.sum())[own > 0]

    def ranked(self) -> pd.DataFrame:
        """Return the items of two classes as `auc` takes them."""
        columns = {"split": self.splits, "group": self.groups, "positive": self.truth == self.positive}
        return comparable(pd.DataFrame(columns | {"score": self.probabilities[:, self.positive]}))
