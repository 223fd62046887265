"""Counting k-mers, contiguous or not, in time linear in the corpus.

A k-mer's key is its letters as digits, modulo 2^64. Where k digits don't fit, equal keys are confirmed letter by
letter, so two k-mers never share a column.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import psutil

from seqkern.compute.jit import inline
from seqkern.compute.letters import Runs, loop
from seqkern.compute.products import Features
from seqkern.errors import InputError

CHUNK = 512  # k-mers whose keys are computed together
LETTERS_A_CALL = 2**22  # compiled code returns this often, so that Ctrl-C is seen
SLOTS_AN_ENTRY = 4
GOLDEN = np.uint64(0x9E3779B97F4A7C15)


@dataclass(frozen=True)
class Shapes:
    """Ways to read a k-mer out of a window of letters.

    Shape s reads the letters at `offsets[s]` from its start, and adds `weights[s]` for each place in each window
    where its `spans[s]` letters fit.
    """

    window: int
    offsets: np.ndarray
    spans: np.ndarray
    weights: np.ndarray  # above 0

    @classmethod
    def mask(cls, window: int, kept: tuple[int, ...] | range) -> Shapes:
        return cls(window, np.array([kept], np.int64), np.array([window]), np.ones(1))


class _Dictionary(NamedTuple):
    """The k-mers met so far, by column."""

    keys: np.ndarray
    origins: np.ndarray  # where the k-mer first occurred: its start times the number of shapes, plus its shape
    tallies: np.ndarray  # its count in the item at hand
    table: np.ndarray  # a hash table of columns plus 1, with linear probing
    shift: int  # how many bits of a hash to drop


def count(runs: Runs, shapes: Shapes) -> Features:
    """Return each item's weighted counts. Columns are numbered in the order in which their k-mers first occur."""
    kept, k = runs.lengths >= shapes.window, shapes.offsets.shape[1]
    starts, lengths, owners = runs.starts[kept], runs.lengths[kept], runs.owners[kept]
    base = runs.alphabet | 1  # an even base would shift the first letters out of a long key
    possible = min(base ** min(k, 65), 2**65)
    most = int(np.minimum(np.bincount(owners, lengths) * len(shapes.spans), float(possible)).sum())
    _check_fits(most)
    columns, values, ends = np.empty(most + 1, np.uint32), np.empty(most), np.zeros(runs.items + 1, np.int64)
    dictionary = _dictionary(1 << (min(most, possible, 2**14) + CHUNK).bit_length())
    scratch, state, distinct = (np.empty(CHUNK, np.uint64), np.empty(CHUNK, np.uint8)), np.zeros(6, np.int64), 0
    while state[0] < len(starts):
        if distinct + CHUNK > len(dictionary.keys):
            dictionary = _doubled(dictionary, distinct)
        distinct = _count(
            (runs.letters, starts, lengths, owners),
            (shapes.window, shapes.offsets, shapes.spans, shapes.weights, base, possible > 2**64),
            tuple(dictionary),
            (ends, columns, values),
            scratch,
            state,
        )
    ends = np.maximum.accumulate(ends)
    return Features(ends, columns[: ends[-1]], values[: ends[-1]], distinct, not (shapes.weights % 1).any())


def _check_fits(counts: int) -> None:
    if counts > 2**24 and 12 * counts > (memory := psutil.virtual_memory().total):
        raise InputError(
            f"The k-mer counts of these strings can take {12 * counts / 1e9:,.0f} GB, and this machine has "
            f"{memory / 1e9:,.0f} GB. Pass fewer strings at a time, allow fewer gaps, or run a study, which shards."
        )


def _dictionary(size: int) -> _Dictionary:
    table = np.zeros(SLOTS_AN_ENTRY * size, np.uint32)
    shift = 65 - len(table).bit_length()
    return _Dictionary(np.empty(size, np.uint64), np.empty(size, np.int64), np.zeros(size), table, shift)


def _doubled(old: _Dictionary, distinct: int) -> _Dictionary:
    new = _dictionary(2 * len(old.keys))
    for target, source in zip(new[:3], old[:3], strict=True):
        target[:distinct] = source[:distinct]
    _rehash(new.keys[:distinct], new.table, new.shift)
    return new


@inline
def _home(key: int, shift: int) -> np.uint64:
    return (np.uint64(key) * GOLDEN) >> np.uint64(shift)


@loop
def _rehash(keys: np.ndarray, table: np.ndarray, shift: int) -> None:
    for column in range(len(keys)):
        slot = _home(keys[column], shift)
        while table[slot]:
            slot = (slot + np.uint64(1)) & np.uint64(len(table) - 1)
        table[slot] = column + 1


@inline
def _same(letters: np.ndarray, offsets: np.ndarray, start: int, shape: int, origin: int) -> bool:
    other_start, other_shape = origin // len(offsets), origin % len(offsets)
    differences = 0
    for i in range(offsets.shape[1]):
        differences += letters[start + offsets[shape, i]] != letters[other_start + offsets[other_shape, i]]
    return not differences


@loop
def _count(runs: tuple, shapes: tuple, dictionary: tuple, features: tuple, scratch: tuple, state: np.ndarray) -> int:
    """Count on from `state` until the dictionary is full or it is time to return. Return the number of columns.

    Each step has a loop of its own over a chunk, in which no k-mer has to wait for the memory reads of the last.
    """
    letters, starts, lengths, owners = runs
    window, offsets, spans, weights, base, confirm = shapes
    keys, origins, tallies, table, shift = dictionary
    ends, columns, values = features
    codes, new = scratch
    run, shape, done, distinct, filled, first = state[0], state[1], state[2], state[3], state[4], state[5]
    budget = LETTERS_A_CALL
    while run < len(starts) and distinct + CHUNK <= len(keys) and budget > 0:
        start, left = starts[run] + done, lengths[run] - spans[shape] + 1 - done
        size = left if left < CHUNK else CHUNK
        budget -= size * (1 + offsets.shape[1])
        for i in range(size):
            codes[i] = 0
        for digit in range(offsets.shape[1]):
            at = start + offsets[shape, digit]
            for i in range(size):
                codes[i] = codes[i] * np.uint64(base) + letters[np.uint64(at + i)]

        for i in range(size):  # from keys to columns
            slot = _home(codes[i], shift)
            while True:
                if not table[slot]:
                    keys[distinct], origins[distinct] = codes[i], (start + i) * len(offsets) + shape
                    distinct += 1
                    table[slot] = distinct
                column = np.uint64(table[slot] - np.uint64(1))
                if keys[column] == codes[i] and (
                    not confirm or _same(letters, offsets, start + i, shape, origins[column])
                ):
                    break
                slot = (slot + np.uint64(1)) & np.uint64(len(table) - 1)
            codes[i] = column

        last_window, slack, weight = lengths[run] - window, window - spans[shape], weights[shape]
        for i in range(size):
            here, column = done + i, codes[i]
            windows = (here if here < last_window else last_window) - (here - slack if here > slack else 0) + 1
            tally = tallies[column]
            new[i], tallies[column] = tally == 0, tally + weight * windows
        for i in range(size):
            columns[np.uint64(filled)] = codes[i]
            filled += new[i]

        done += size
        if size == left:
            done, shape = 0, shape + 1
        if shape == len(offsets):
            shape, run = 0, run + 1
            if run == len(starts) or owners[run] != owners[run - 1]:
                for at in range(first, filled):
                    column = columns[np.uint64(at)]
                    values[np.uint64(at)], tallies[column] = tallies[column], 0
                first = ends[owners[run - 1] + 1] = filled
    state[0], state[1], state[2], state[3], state[4], state[5] = run, shape, done, distinct, filled, first
    return distinct
