"""A set of items whose size doesn't grow with the corpus."""

from dataclasses import dataclass, field

import numpy as np

BITS = 2**27


@dataclass(frozen=True)
class Seen:
    """A Bloom filter with one hash. It holds every number that was added, and a random share of the others.

    That share is under 1% after a million numbers, and 38% after 64 million.
    """

    bits: np.ndarray = field(default_factory=lambda: np.zeros(BITS // 8, np.uint8))

    def add(self, hashes: np.ndarray) -> None:
        np.bitwise_or.at(self.bits, *_places(hashes))

    def holds(self, hashes: np.ndarray) -> np.ndarray:
        places, masks = _places(hashes)
        return self.bits[places] & masks > 0

    def __add__(self, other: Seen) -> Seen:
        return Seen(self.bits | other.bits)


def _places(hashes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    places, shifts = np.divmod((hashes % BITS).astype(int), 8)
    return places, (1 << shifts).astype(np.uint8)
