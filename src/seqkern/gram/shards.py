"""Computing a share of a matrix's tiles."""

import functools
import json
import zipfile

import numpy as np

from seqkern.atomic import PathLike, atomic
from seqkern.data.store import ItemStore
from seqkern.gram.merge import HEADER, member_name, origin_of
from seqkern.gram.sweep import Sweep
from seqkern.gram.tiles import Tiling


def write_shard(path: PathLike, items_path: PathLike, kernels_path: PathLike, shard: int, shards: int) -> None:
    """Write one of `shards` parts of about equal cost, holding one tile's items and values at a time."""
    store, sweep = ItemStore(items_path), Sweep.load(kernels_path)
    tiling = Tiling(store.sizes)
    tiles = tiling.divide(tiling.costs(functools.partial(sweep.cost, dims=store.dims)), shards)[shard]
    header = {"origin": origin_of(items_path, kernels_path), "layers": len(sweep.layers), "tiles": tiles}
    with atomic(path) as scratch, zipfile.ZipFile(scratch, "w") as archive:
        archive.writestr(zipfile.ZipInfo(HEADER), json.dumps(header))
        for i, j in tiles:
            rows = store.take(tiling.blocks[i])
            for layer, values in enumerate(sweep.raw(rows, None if i == j else store.take(tiling.blocks[j]))):
                with archive.open(member_name((i, j), layer), "w") as member:
                    np.save(member, values)
