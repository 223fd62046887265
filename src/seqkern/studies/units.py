"""Units: sets of items that aren't independent, such as a group, a recording, or an item and its copies."""

from collections.abc import Sequence

import numpy as np
import scipy
lazy import pandas as pd

from seqkern.studies.windows import time_blocks

LINKS = ("group", "recording", "start", "end", "original")
"""The columns that relate an item to others. A table has those that apply."""
LONE_RECORDING_BLOCKS = 5


def linked(table: pd.DataFrame, columns: Sequence[str]) -> np.ndarray:
    """Number the items so that those linked by an equal value in any of `columns` that are there have one number."""
    rows, columns = np.arange(len(table)), [name for name in columns if name in table]
    if not columns:
        return rows
    codes = [np.unique(table[name].to_numpy(str), return_index=True, return_inverse=True)[1:] for name in columns]
    ends = np.tile(rows, len(columns)), np.concatenate([firsts[inverse] for firsts, inverse in codes])
    links = scipy.sparse.coo_array((np.ones(len(ends[0])), ends), shape=(len(rows), len(rows)))
    count, components = scipy.sparse.csgraph.connected_components(links, directed=False)
    # Where the first column settles the units, its names number them, so that folds don't depend on the rows' order.
    return codes[0][1] if count == len(codes[0][0]) else components


def count_groups(table: pd.DataFrame) -> int:
    return table["group"].nunique() if "group" in table else 0


def tested_units(tested: pd.DataFrame) -> np.ndarray:
    """Number the units by which intervals and tests count. The column `split` says where each item was tested.

    A block is the part of a recording that one split tests, which is all of it unless the folds had to cut it.
    A single unit would say nothing about the spread between units, so it is divided.
    """
    columns = ["group" if count_groups(tested) > 1 else "original"]
    if "recording" in tested:
        blocks = tested.groupby(["recording", "split"]).ngroup().to_numpy()
        blocks = blocks if blocks.any() else time_blocks(tested, LONE_RECORDING_BLOCKS)
        if (units := linked(tested.assign(block=blocks), [*columns, "block"])).any():
            return units
    return units if (units := linked(tested, columns)).any() else np.arange(len(tested))
