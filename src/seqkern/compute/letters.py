"""Strings as arrays of small numbers, and the three shapes of a job on them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from seqkern.compute.jit import jit

MIRROR_ROWS = 128

loop = partial(jit, allocates=False)


@dataclass(frozen=True)
class Runs:
    """Stretches of letters, in the order of the items that own them. No window crosses the end of a run."""

    letters: np.ndarray  # uint32, each below `alphabet`
    alphabet: int
    starts: np.ndarray
    lengths: np.ndarray
    owners: np.ndarray
    items: int


def encode(strings: Sequence[str], shortest: int, alphabet: str | None = None) -> Runs:
    """Return the strings as runs, cut at letters outside `alphabet`, without those shorter than `shortest`."""
    points = code_points("".join(strings))
    lengths = np.fromiter(map(len, strings), np.int64, len(strings))
    ends = np.cumsum(lengths)
    starts, owners = ends - lengths, np.arange(len(strings))
    if alphabet is not None:
        foreign = np.flatnonzero(~np.isin(points, code_points(alphabet)))
        starts = np.sort(np.r_[starts, foreign + 1])
        lengths = np.sort(np.r_[ends, foreign]) - starts
        owners = np.searchsorted(ends, starts, side="right")
    letters = np.empty(len(points), np.uint32)
    count = _rank(points, np.zeros(int(points.max(initial=0)) + 1, np.uint32), letters)
    kept = lengths >= shortest
    return Runs(letters, count, starts[kept], lengths[kept], owners[kept], len(strings))


def code_points(text: str) -> np.ndarray:
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), "<u4")


@loop
def _rank(points: np.ndarray, ranks: np.ndarray, letters: np.ndarray) -> int:
    """Number the letters in the order in which they first appear, and return how many there are."""
    count = 0
    for i in range(len(points)):
        if not ranks[points[i]]:
            count += 1
            ranks[points[i]] = count
        letters[i] = ranks[points[i]] - 1
    return count


@dataclass(frozen=True)
class Job:
    """Which pairs of a list of items are wanted: its first `rows` items against its last `columns`.

    In a `square` job those are the same items, and routines need to fill only the lower triangle. In a `diagonal`
    job, each item meets only itself.
    """

    strings: list[str]
    rows: int
    columns: int
    square: bool = False
    diagonal: bool = False

    @classmethod
    def between(cls, X: list[str], Y: list[str] | None) -> Job:
        return cls(X, len(X), len(X), square=True) if Y is None else cls(X + Y, len(X), len(Y))

    @classmethod
    def within(cls, X: list[str]) -> Job:
        return cls(X, len(X), len(X), diagonal=True)

    @property
    def first_column(self) -> int:
        return len(self.strings) - self.columns

    def zeros(self) -> np.ndarray:
        return np.zeros((self.rows, 1 if self.diagonal else self.columns))

    def finish(self, out: np.ndarray) -> np.ndarray:
        """Return the result from what the routines have added to `zeros()`."""
        if self.square:
            for start in range(0, len(out), MIRROR_ROWS):
                end = start + MIRROR_ROWS
                block = out[start:end, start:end]
                block[:] = np.where(np.tri(len(block), dtype=bool), block, block.T)
                out[:start, start:end] = out[start:end, :start].T
        return out[:, 0] if self.diagonal else out
