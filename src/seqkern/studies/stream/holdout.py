"""Which items belong together, and which are tested where the data don't say."""

import math
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd

from seqkern.features.copies import BLANK, CopyKey
from seqkern.features.text import has_stemmer
from seqkern.studies.stream.blocks import HOLDOUT, Block, shuffled


@dataclass(frozen=True)
class Holdout:
    """In a user's files, a unit is a group, or else an item and its copies. Those with a lot up to `limit` are tested.

    A study's own copy of the items names their units and originals in its table.
    """

    grouped: bool
    key: CopyKey
    stemmed: bool
    seed: int
    limit: float = -1.0

    @classmethod
    def of(cls, sample: Block, folds: int | None, seed: int, stemmed: bool = False) -> Self:
        """Test one in `folds` of the sample's units, and as many of the others. With None, keep the given split."""
        grouped = "group" in sample.table and len(np.unique(hashed(sample, "group"))) > 1
        key = CopyKey.of(sample.about.kind, sample.items)
        rule = cls(grouped, key, stemmed and has_stemmer(sample.about.language), seed)
        if folds is None:
            return rule
        lots = np.unique(shuffled(rule.units(sample), seed))
        return replace(rule, limit=lots[math.ceil(len(lots) / folds) - 1])

    @property
    def draws_groups(self) -> bool:
        """Whether it picks the tested groups, which no single pass can do so as to keep copies together too."""
        return self.grouped and self.limit >= 0

    def units(self, block: Block) -> np.ndarray:
        if "unit" in block.table:
            return block.table["unit"].to_numpy(np.uint64)
        return hashed(block, "group") if self.grouped else hashed(self.with_originals(block), "original")

    def with_originals(self, block: Block) -> Block:
        """Give the block a column `original`, whose value an item shares with its copies alone."""
        if "original" in block.table:
            return block
        stems = map(str, block.features("stems")) if self.stemmed else [""] * len(block)
        keys = np.fromiter(map(self.key, block.items, stems, strict=True), np.uint64)
        return block.assign(original=np.where(keys == BLANK, hashed(block, "id"), keys))

    def mark(self, block: Block) -> Block:
        if self.limit < 0:
            return block
        block = self.with_originals(block)
        return block.assign(held=np.where(shuffled(self.units(block), self.seed) <= self.limit, HOLDOUT, ""))


def hashed(block: Block, column: str) -> np.ndarray:
    """Return a number for each value of a column. Groups that differ only in case are one."""
    values = block.table[column]
    return pd.util.hash_array((values.str.casefold() if column == "group" else values).to_numpy())
