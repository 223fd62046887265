"""k-mer counts in a fixed number of columns, through hashes that don't depend on the batch.

A k-mer's key is the sum of its code points times fixed odd factors, plus a constant for its feature space, modulo
2^64. A word is hashed first, and then counts as one letter. Saved models hold keys, so none of this may change.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from seqkern.compute.jit import inline
from seqkern.compute.kmers import Shapes
from seqkern.compute.letters import loop
from seqkern.compute.threads import stopped

BLOCK = 512  # k-mers whose keys are computed together
MOST_KEYS = 2**15 - 1  # a slot holds the number of a key in 15 bits, and one flag
SLOTS_A_KEY = 8
LAST_SPACE = 0x3000
_SPACES = np.array([chr(point).isspace() for point in range(LAST_SPACE + 1)])


class Letters(NamedTuple):
    """Strings back to back. String i is `values[ends[i]:ends[i + 1]]`."""

    values: np.ndarray
    ends: np.ndarray
    scales: np.ndarray  # a factor for the k-mers that start at each letter, or empty

    @classmethod
    def of(cls, strings: Sequence[str], words: bool = False) -> Self:
        values = np.frombuffer("".join(strings).encode("utf-32-le", "surrogatepass"), "<u4")
        ends = np.cumsum([0, *map(len, strings)], dtype=np.int64)
        if words:
            hashes = np.empty((len(values) + len(ends)) // 2 + 1, np.uint64)
            _hash_words(values, _SPACES, ends, hashes)
            values = hashes[: ends[-1]]
        return cls(values, ends, np.empty(0))


class Patterns(NamedTuple):
    """The shapes of several feature spaces in one table. Shape s reads at `offsets[ends[s]:ends[s + 1]]`."""

    offsets: np.ndarray
    ends: np.ndarray
    windows: np.ndarray
    spans: np.ndarray
    weights: np.ndarray
    salts: np.ndarray
    factors: np.ndarray

    @classmethod
    def of(cls, spaces: Sequence[Shapes]) -> Self:
        counts, sizes = np.array([space.offsets.shape for space in spaces]).T
        return cls(
            np.concatenate([space.offsets.ravel() for space in spaces]),
            np.cumsum([0, *np.repeat(sizes, counts)], dtype=np.int64),
            np.repeat([int(space.window) for space in spaces], counts),
            np.concatenate([space.spans for space in spaces]).astype(np.int64),
            np.concatenate([space.weights for space in spaces]),
            np.repeat(_constants(1, len(spaces)), counts),
            _constants(2, sizes.max()) | np.uint64(1),
        )

    def keys(self, letters: Letters, shape: int) -> np.ndarray:
        """Return the key of each occurrence of one shape."""
        keys = np.empty(len(letters.values), np.uint64)
        return keys[: _list_keys(tuple(letters), tuple(self), shape, keys)]


@dataclass(frozen=True)
class Sketch:
    """Columns of their own for some keys, then `spare` columns that all other keys share, each with a random sign."""

    keys: np.ndarray  # and one more, for the empty slots to point at
    table: np.ndarray
    spare: int
    seed: np.uint64

    @classmethod
    def of(cls, keys: np.ndarray, columns: int, seed: int) -> Self:
        """The earlier keys are found the sooner."""
        if keys.ndim != 1 or not len(keys) < columns or len(keys) > MOST_KEYS:
            raise ValueError(f"{columns} columns can't hold keys of shape {keys.shape}.")
        keys, table = np.append(keys.astype(np.uint64), np.uint64(0)), (SLOTS_A_KEY * len(keys) + 1).bit_length()
        slots = np.full(1 << table, len(keys) - 1, np.uint16)
        _insert(keys, slots, 64 - table)
        return cls(keys, slots, int(columns) - len(keys) + 1, _constants(3 + seed, 1)[0])

    def fill(self, letters: Letters, patterns: Patterns, normalise: bool, out: np.ndarray, stop: np.ndarray) -> None:
        """Write a row of weighted counts for each string."""
        lookup = (self.keys, self.table, 65 - len(self.table).bit_length(), self.spare, self.seed)
        bins = np.zeros(len(self.keys) - 1 + 2 * self.spare)
        scratch = (np.empty(BLOCK, np.uint64), np.empty(BLOCK, np.uint32), bins)
        _fill(tuple(letters), tuple(patterns), lookup, scratch, out, stop)
        if normalise:
            lengths = np.sqrt(np.vecdot(out, out))
            out *= (1 / np.where(lengths > 0, lengths, 1))[:, None]


def _constants(stream: int, count: int) -> np.ndarray:
    """Return numbers that look random, by SplitMix64. NumPy doesn't promise to keep its generators' streams."""
    x = (np.arange(count, dtype=np.uint64) + np.uint64((stream << 24) + 1)) * np.uint64(0x9E3779B97F4A7C15)
    x = (x ^ x >> np.uint64(30)) * np.uint64(0xBF58476D1CE4E5B9)
    x = (x ^ x >> np.uint64(27)) * np.uint64(0x94D049BB133111EB)
    return x ^ x >> np.uint64(31)


@inline
def _stir(x: np.uint64) -> np.uint64:
    """A bijection whose high bits depend on all bits of x."""
    return (x ^ (x >> np.uint64(32))) * np.uint64(0xD6E8FEB86659FD93)


@loop
def _hash_words(points: np.ndarray, spaces: np.ndarray, ends: np.ndarray, hashes: np.ndarray) -> None:
    """Hash the words that `str.split` finds, and make `ends` count words. No branch depends on where a word ends."""
    start, count = 0, np.uint64(0)
    for item in range(1, len(ends)):
        state, inside = np.uint64(0), np.uint64(0)
        for i in range(start, ends[item]):
            point = points[np.uint64(i)]
            letter = np.uint64(point >= len(spaces) or not spaces[point])
            hashes[count] = state
            count += inside & ~letter
            state, inside = _stir(state + np.uint64(point) + np.uint64(1)) & (np.uint64(0) - letter), letter
        hashes[count] = state
        count += inside
        start, ends[item] = ends[item], count


@inline
def _hash(values: np.ndarray, start: int, size: int, patterns: tuple, shape: int, keys: np.ndarray, to: int) -> None:
    offsets, ends, _, _, _, salts, factors = patterns
    salt = salts[shape]
    for i in range(size):
        keys[np.uint64(to + i)] = salt
    for digit in range(ends[shape + 1] - ends[shape]):
        at, factor = start + offsets[ends[shape] + digit], factors[digit]
        for i in range(size):
            keys[np.uint64(to + i)] += factor * np.uint64(values[np.uint64(at + i)])


@loop
def _list_keys(letters: tuple, patterns: tuple, shape: int, keys: np.ndarray) -> int:
    values, ends, _ = letters
    windows, spans, count = patterns[2], patterns[3], 0
    for item in range(len(ends) - 1):
        length = ends[item + 1] - ends[item]
        if length >= windows[shape]:
            _hash(values, ends[item], length - spans[shape] + 1, patterns, shape, keys, count)
            count += length - spans[shape] + 1
    return count


@loop
def _insert(keys: np.ndarray, table: np.ndarray, shift: int) -> None:
    """Probe linearly, and flag each slot that a key had to pass. A search ends at the first slot with no flag."""
    for number in range(len(keys) - 1):
        slot = keys[number] >> np.uint64(shift)
        while table[slot] != len(keys) - 1:
            table[slot] |= MOST_KEYS + 1
            slot = (slot + np.uint64(1)) & np.uint64(len(table) - 1)
        table[slot] = number


@inline
def _find_bins(codes: np.ndarray, size: int, lookup: tuple, targets: np.ndarray) -> None:
    """A spare column has two bins, one for each sign. Few slots have a flag, so the only branch is seldom taken."""
    keys, table, shift, spare, seed = lookup
    own = np.uint64(len(keys) - 1)
    for i in range(size):
        targets[i] = own + ((_stir(codes[i] ^ seed) >> np.uint64(32)) * np.uint64(2 * spare) >> np.uint64(32))
    for i in range(size):
        code, shared = codes[i], np.uint64(targets[i])
        slot = code >> np.uint64(shift)
        entry = np.uint64(table[slot])
        while entry > MOST_KEYS and keys[entry & np.uint64(MOST_KEYS)] != code:
            slot = (slot + np.uint64(1)) & np.uint64(len(table) - 1)
            entry = np.uint64(table[slot])
        number = entry & np.uint64(MOST_KEYS)
        targets[i] = shared + (number - shared) * np.uint64(keys[number] == code)


@loop
def _fill(letters: tuple, patterns: tuple, lookup: tuple, scratch: tuple, out: np.ndarray, stop: np.ndarray) -> None:
    values, ends, scales = letters
    windows, spans, weights = patterns[2], patterns[3], patterns[4]
    codes, targets, bins = scratch
    own, spare = len(lookup[0]) - 1, lookup[3]
    for item in range(len(ends) - 1):
        start, length = ends[item], ends[item + 1] - ends[item]
        for shape in range(len(spans)):
            last, slack, weight = length - windows[shape], windows[shape] - spans[shape], weights[shape]
            places = last + slack + 1 if last >= 0 else 0
            for done in range(0, places, BLOCK):
                if stopped(stop):
                    return
                size = min(BLOCK, places - done)
                _hash(values, start + done, size, patterns, shape, codes, 0)
                _find_bins(codes, size, lookup, targets)
                if slack or len(scales):
                    for i in range(size):  # a k-mer counts once for each window that holds it
                        times = min(done + i, last) - max(done + i - slack, 0) + 1
                        scale = scales[np.uint64(start + done + i)] if len(scales) else 1.0
                        bins[targets[i]] += weight * times * scale
                else:
                    for i in range(size):
                        bins[targets[i]] += weight
        for column in range(own):
            out[item, column] = bins[column]
        for column in range(spare):
            out[item, np.uint64(own + column)] = bins[np.uint64(own + column)] - bins[np.uint64(own + spare + column)]
        for column in range(len(bins)):
            bins[column] = 0
