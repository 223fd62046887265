"""A shard on disk: a zip archive of tiles, each with a checksum, and a header that says what they came from."""

import hashlib
import io
import json
import zipfile
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Self

import numpy as np

from seqkern.atomic import PathLike, atomic
from seqkern.data.store import ItemStore
from seqkern.gram.tiles import Tile

HEADER = "shard.json"


@dataclass(frozen=True)
class Origin:
    """All that a shard's values depend on: digests of the items, the fitted kernels and the code, and its share."""

    items: str
    kernels: str
    code: str
    shard: int = 0
    shards: int = 1

    @classmethod
    def of(cls, items: PathLike, kernels: PathLike, code: str, shard: int = 0, shards: int = 1) -> Self:
        return cls(ItemStore(items).digest, hashlib.sha256(Path(kernels).read_bytes()).hexdigest(), code, shard, shards)


def write_tiles(
    path: PathLike, origin: Origin, tiles: list[Tile], layers: int, blocks: int, values: Iterable[np.ndarray]
) -> None:
    """`values` yields each layer of the first tile, then of the second, and so on."""
    with atomic(path) as scratch, zipfile.ZipFile(scratch, "w") as archive:
        header = {"origin": asdict(origin), "tiles": tiles, "layers": layers, "blocks": blocks}
        archive.writestr(zipfile.ZipInfo(HEADER), json.dumps(header))
        for name, array in zip(_names(tiles, layers), values, strict=True):
            with archive.open(name, "w") as member:
                np.save(member, array)


def is_sound(path: PathLike, origin: Origin) -> bool:
    """Whether the shard is there, whole, and computed from `origin`."""
    try:
        with zipfile.ZipFile(path) as archive:
            header = json.loads(archive.read(HEADER))
            whole = archive.namelist() == [HEADER, *_names(header["tiles"], header["layers"])]
            return header["origin"] == asdict(origin) and whole and archive.testzip() is None
    except zipfile.BadZipFile, OSError, EOFError, KeyError, ValueError, RuntimeError:
        return False


def read_contents(path: PathLike) -> tuple[list[Tile], int, int]:
    """Return a shard's tiles their number of layers, and the `blocks` of their tiling."""
    with zipfile.ZipFile(path) as archive:
        header = json.loads(archive.read(HEADER))
    return [(i, j) for i, j in header["tiles"]], header["layers"], header["blocks"]


def read_tiles(path: PathLike, tiles: list[Tile], layer: int) -> Iterable[np.ndarray]:
    with zipfile.ZipFile(path) as archive:
        for i, j in tiles:
            yield np.load(io.BytesIO(archive.read(f"{i}-{j}-{layer}.npy")))


def _names(tiles: list[Tile], layers: int) -> list[str]:
    return [f"{i}-{j}-{layer}.npy" for i, j in tiles for layer in range(layers)]
