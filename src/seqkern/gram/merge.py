"""Shards to one matrix on disk."""

import logging
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from seqkern.atomic import PathLike, atomic
from seqkern.data.store import ItemStore
from seqkern.gram.shard_file import Origin, is_sound, read_contents, read_tiles
from seqkern.gram.tiles import Tile, Tiling
lazy from seqkern.gram.shards import write_shard

log = logging.getLogger(__name__)


def merge_shards(
    path: PathLike, shards: Sequence[PathLike], items: PathLike, kernels: PathLike, code: str = ""
) -> None:
    """Write the raw matrices as one `.npy` array of shape (layers, n, n), a block of rows at a time.

    A shard that is cut off, damaged or foreign is computed again first.
    """
    origin = Origin.of(items, kernels, code, shards=len(shards))
    home: dict[Tile, PathLike] = {}
    for index, shard in enumerate(shards):
        if not is_sound(shard, replace(origin, shard=index)):
            log.warning("%s is damaged, or comes from other data or settings. Computing it again.", shard)
            write_shard(shard, items, kernels, index, len(shards), code)
        tiles, layers, blocks = read_contents(shard)
        home |= dict.fromkeys(tiles, shard)

    tiling = Tiling(ItemStore(items).sizes, blocks)
    count = len(tiling.order)
    with atomic(path) as scratch, scratch.open("wb") as file:
        layout = {"descr": "<f8", "fortran_order": False, "shape": (layers, count, count)}
        np.lib.format.write_array_header_1_0(file, layout)
        start = file.tell()
        for layer in range(layers):
            for i, block in enumerate(tiling.blocks):
                for row, values in zip(block.tolist(), _strip(tiling, home, i, layer), strict=True):
                    file.seek(start + (layer * count + row) * values.nbytes)
                    file.write(values)


def _strip(tiling: Tiling, home: dict[Tile, PathLike], i: int, layer: int) -> np.ndarray:
    """Return the rows of block i, with their columns in the items' order."""
    strip = np.empty((len(tiling.blocks[i]), len(tiling.order)), "<f8")
    wanted = defaultdict(list)
    for j in range(len(tiling.blocks)):
        tile = min(i, j), max(i, j)
        wanted[home[tile]].append(tile)
    for shard, tiles in wanted.items():
        for (first, second), values in zip(tiles, read_tiles(shard, tiles, layer), strict=True):
            strip[:, tiling.blocks[second if first == i else first]] = values if first == i else values.T
    return strip
