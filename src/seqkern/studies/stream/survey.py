"""The first pass: it meets every fault in the data, counts the items, and draws a random sample."""

import functools
import operator
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from seqkern.data.large.marks import check_spellings
from seqkern.errors import InputError
from seqkern.studies.pictures import MOST_POINTS
from seqkern.studies.stream.blocks import Block, shuffled

SAMPLE_VALUES = 25e6
LEAST_SAMPLE = 200
MOST_CLASSES = 1000


@dataclass(frozen=True)
class Survey:
    """`counts` is by label and by the split that tests the items. `sample` holds those with the least `lot`."""

    counts: Counter[tuple[str, str]]
    sample: Block | None = None

    @classmethod
    def of(cls, blocks: Iterable[Block], expected: int, seed: int) -> "Survey":
        """Survey a part of a corpus of about `expected` items. The sample doesn't depend on how the corpus is cut."""

        def one(block: Block) -> Survey:
            table = block.table
            lots = shuffled(pd.util.hash_array(block.column("group" if "language" in table else "id")), seed + 1)
            drawn = Block(block.about, table.assign(lot=lots), block.items).take(lots < 3 * MOST_POINTS / expected)
            labels = block.column("label") if "label" in table else [""] * len(block)
            return cls(Counter(zip(labels, block.column("held"), strict=True)), drawn)

        return functools.reduce(operator.add, map(one, blocks), cls(Counter()))

    def __add__(self, other: "Survey") -> "Survey":
        counts = self.counts + other.counts
        if len({label for label, _ in counts}) > MOST_CLASSES:
            raise InputError(
                f"There are over {MOST_CLASSES:,} labels, the limit for a streamed study. Check that column."
            )
        samples = [survey.sample for survey in (self, other) if survey.sample is not None]
        return Survey(counts, _bounded(functools.reduce(operator.add, samples)) if samples else None)

    def check(self, splits: Sequence[str]) -> None:
        """Refuse data that can't be classified in these splits."""
        labels = self.labels()
        check_spellings(labels, "The data")
        if len(labels) < 2:
            raise InputError(f"Every item has the label {next(iter(labels))!r}. Classifying needs two classes or more.")
        for split in splits:
            if not (tested := self.labels(split)):
                raise InputError(f"{split} has no test items, as where groups are few. Mark some in a `split` column.")
            if unseen := sorted(set(tested) - set(labels - tested)):
                raise InputError(
                    f"Class {unseen[0]!r} is tested in {split} but has no training items there. Check its spelling, "
                    "give it more items or groups, or leave it out."
                )

    def in_words(self) -> str:
        sampled = len(self.sample or ())
        return f"{self.counts.total():,} items were read. Maps, settings and pictures come from a random {sampled:,}."

    def labels(self, split: str | None = None) -> Counter[str]:
        """Count the labels of all items, or of those that a split tests."""
        found: Counter[str] = Counter()
        for (label, held), count in self.counts.items():
            if split in (None, held):
                found[label] += count
        return found


def _bounded(sample: Block) -> Block:
    """Keep the lowest lots that fit. Equal lots, which an article's translations have, stay or go together."""
    sample = sample.take(np.argsort(sample.table["lot"].to_numpy(), kind="stable"))
    values = np.cumsum([len(x) if isinstance(x, str) else x.size for x in sample.items])
    count = int(np.clip(np.searchsorted(values, SAMPLE_VALUES), LEAST_SAMPLE, MOST_POINTS))
    lots = sample.table["lot"].to_numpy()
    return sample.take(lots < lots[count]) if count < len(sample) else sample
