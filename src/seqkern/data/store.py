"""Items on disk, so that a job reads only those that it needs."""

import hashlib
import itertools
import zlib
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np

from seqkern.atomic import PathLike, atomic
from seqkern.data.dataset import Item
from seqkern.errors import InputError

LETTER = np.dtype("<U1")


def write_items(path: PathLike, items: Iterable[Item]) -> None:
    """Write the items' values back to back, then their sizes, checksums and digest, and where those start."""
    sizes, checksums, digests, values = [], [], [], np.empty(0)
    with atomic(path) as scratch, scratch.open("wb") as file:
        for item in items:
            values = np.frombuffer(item.encode("utf-32-le"), LETTER) if isinstance(item, str) else item
            data = values.tobytes()
            file.write(data)
            digests.append(hashlib.sha256(repr(values.shape).encode() + data).digest())
            sizes.append(len(values))
            checksums.append(zlib.crc32(data))
        start = file.tell()
        np.save(file, values[:0])  # an empty item records the type and the frame's shape
        np.save(file, np.array([sizes, checksums], dtype=np.int64))
        file.write(hashlib.sha256(b"".join(digests)).digest())
        file.write(start.to_bytes(8, "little"))


class ItemStore:
    """Reads what `write_items` wrote. `sizes` holds each item's number of frames, samples or letters."""

    def __init__(self, path: PathLike) -> None:
        self.path = Path(path)
        with self.path.open("rb") as file:
            file.seek(-8, 2)
            file.seek(int.from_bytes(file.read(8), "little"))
            self._empty: np.ndarray = np.load(file)
            self.sizes, self._checksums = np.load(file)
            self.digest = file.read(32).hex()
        self.dims = int(np.prod(self._empty.shape[1:]))
        self._offsets = [0, *itertools.accumulate(self.sizes.tolist())]

    def __len__(self) -> int:
        return len(self.sizes)

    def __iter__(self) -> Iterator[Item]:
        return self.read(range(len(self)))

    def take(self, indices: Iterable[int]) -> list[Item]:
        return list(self.read(indices))

    def read(self, indices: Iterable[int]) -> Iterator[Item]:
        empty = self._empty
        frame = self.dims * empty.itemsize
        with self.path.open("rb") as file:
            for index in indices:
                file.seek(self._offsets[index] * frame)
                data = bytearray(file.read(int(self.sizes[index]) * frame))
                if zlib.crc32(data) != self._checksums[index]:
                    raise InputError(f"{self.path} is damaged. Delete it and run again.")
                if empty.dtype == LETTER:
                    yield data.decode("utf-32-le")
                else:
                    yield np.frombuffer(data, empty.dtype).reshape(-1, *empty.shape[1:])
