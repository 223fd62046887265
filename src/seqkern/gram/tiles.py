"""One triangle of a Gram matrix as fixed tiles, and their division among shards."""

import heapq
import math
from collections.abc import Callable

import numpy as np

type Tile = tuple[int, int]
LEAST_SIDE, MOST_SIDE = 32, 512


class Tiling:
    """Items sorted by length and cut into about `blocks` blocks, or more where those would be large.

    Tile (i, j), with i <= j, is block i against block j. A tile is always computed in one call, so the matrix is
    the same, bit for bit, however the tiles are spread over shards.
    """

    def __init__(self, sizes: np.ndarray, blocks: int) -> None:
        self.sizes = sizes
        side = min(MOST_SIDE, LEAST_SIDE * math.ceil(len(sizes) / (blocks * LEAST_SIDE)))
        self.order = np.argsort(sizes, kind="stable")
        self.blocks = [self.order[start : start + side] for start in range(0, len(sizes), side)]
        self.tiles = [(i, j) for i in range(len(self.blocks)) for j in range(i, len(self.blocks))]

    def costs(self, cost: Callable[[np.ndarray, np.ndarray], float]) -> list[float]:
        """Return each tile's cost, from a function of its two blocks' lengths."""
        sizes = [self.sizes[block] for block in self.blocks]
        return [cost(sizes[i], sizes[j]) / (2 if i == j else 1) for i, j in self.tiles]

    def divide(self, costs: list[float], shards: int) -> list[list[Tile]]:
        """Give each tile, dearest first, to the shard that has the least so far."""
        parts: list[list[Tile]] = [[] for _ in range(shards)]
        loads = [(0.0, shard) for shard in range(shards)]
        for cost, tile in sorted(zip(costs, self.tiles, strict=True), reverse=True):
            load, shard = loads[0]
            parts[shard].append(tile)
            heapq.heapreplace(loads, (load + cost, shard))
        return [sorted(part) for part in parts]
