"""Shards to one matrix on disk."""

import hashlib
import io
import json
import zipfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from seqkern.atomic import PathLike, atomic
from seqkern.data.store import ItemStore
from seqkern.errors import InputError
from seqkern.gram.tiles import Tile, Tiling

HEADER = "shard.json"


def member_name(tile: Tile, layer: int) -> str:
    return f"{tile[0]}-{tile[1]}-{layer}.npy"


def origin_of(*paths: PathLike) -> list[str]:
    """Return the digests of the files that a shard is computed from."""
    digests = []
    for path in paths:
        with Path(path).open("rb") as file:
            digests.append(hashlib.file_digest(file, "sha256").hexdigest())
    return digests


def merge_shards(path: PathLike, shards: Sequence[PathLike], items_path: PathLike, kernels_path: PathLike) -> None:
    """Write the raw matrices as one `.npy` array of shape (layers, n, n), a block of rows at a time."""
    tiling, origin = Tiling(ItemStore(items_path).sizes), origin_of(items_path, kernels_path)
    home: dict[Tile, PathLike] = {}
    for shard in shards:
        with _open(shard) as archive:
            header = json.loads(archive.read(HEADER))
        if header["origin"] != origin:
            raise InputError(f"{shard} was computed from other items or settings. Delete it and run again.")
        home |= dict.fromkeys(map(tuple, header["tiles"]), shard)
    if missing := set(tiling.tiles) - set(home):
        raise InputError(f"The shards of {path} lack {len(missing)} tiles. Delete them and run again.")

    count, layers = len(tiling.order), header["layers"]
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
    tiles = [(min(i, j), max(i, j)) for j in range(len(tiling.blocks))]
    for shard in {home[tile] for tile in tiles}:
        with _open(shard) as archive:
            for j, tile in enumerate(tiles):
                if home[tile] == shard:
                    values = np.load(io.BytesIO(archive.read(member_name(tile, layer))))  # read checks the CRC
                    strip[:, tiling.blocks[j]] = values if i <= j else values.T
    return strip


@contextmanager
def _open(shard: PathLike) -> Iterator[zipfile.ZipFile]:
    try:
        with zipfile.ZipFile(shard) as archive:
            yield archive
    except (zipfile.BadZipFile, KeyError) as error:
        raise InputError(f"{shard} is damaged ({error}). Delete it and run again.") from None
