"""Which items belong together, and which are tested where the data don't say."""

import math
import zlib
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
import pandas as pd

from seqkern.studies.stream.blocks import HOLDOUT, Block, shuffled

COMMON_SHARE, LEAST_COPIES = 0.002, 4


@dataclass(frozen=True)
class Holdout:
    """A unit is a group, or without groups, a set of equal items. Units whose lot is up to `limit` are tested.

    Copies of a `common` item, such as an empty text, are units of their own. Together they would tip the error to
    whichever side they fell on, and new data will hold them too.
    """

    grouped: bool
    common: np.ndarray
    seed: int
    limit: float = -1.0

    @classmethod
    def of(cls, sample: Block, folds: int | None, seed: int) -> Self:
        """Test one in `folds` of the sample's units, and as many of the others. With None, keep the given split."""
        contents, copies = np.unique(_contents(sample), return_counts=True)
        grouped = "group" in sample.table and len(np.unique(_groups(sample))) > 1
        rule = cls(grouped, contents[copies >= max(LEAST_COPIES, COMMON_SHARE * len(sample))], seed)
        if folds is None:
            return rule
        lots = np.unique(shuffled(rule.units(sample), seed))
        return replace(rule, limit=lots[math.ceil(len(lots) / folds) - 1])

    def units(self, block: Block) -> np.ndarray:
        return _groups(block) if self.grouped else self.originals(block)

    def originals(self, block: Block) -> np.ndarray:
        """Return a number for each item, the same for equal ones that aren't common."""
        contents = _contents(block)
        return np.where(np.isin(contents, self.common), pd.util.hash_array(block.column("id")), contents)

    def mark(self, block: Block) -> Block:
        if self.limit < 0:
            return block
        held = np.where(shuffled(self.units(block), self.seed) <= self.limit, HOLDOUT, "")
        return Block(block.about, block.table.assign(held=held), block.items)


def _contents(block: Block) -> np.ndarray:
    return np.array([zlib.crc32(x.encode() if isinstance(x, str) else x.tobytes()) for x in block.items], np.uint64)


def _groups(block: Block) -> np.ndarray:
    return pd.util.hash_array(block.table["group"].str.casefold().to_numpy(object))
