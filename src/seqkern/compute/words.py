"""Texts as runs of numbered words, split where `str.split` splits."""

from collections.abc import Sequence
from functools import cache

import numpy as np

from seqkern.compute.jit import inline
from seqkern.compute.kmers import GOLDEN
from seqkern.compute.letters import Runs, code_points, loop

LAST_SPACE = 0x3000


def encode_words(texts: Sequence[str]) -> tuple[Runs, list[str]]:
    """Return one run for each text, whose letters are words, and the words in the order in which they first appear."""
    whole = " ".join([*texts, ""])
    most = len(whole) // 2
    table, spans, numbers = (
        np.zeros(2 << most.bit_length(), np.uint32),
        np.empty((most, 2), np.int64),
        np.empty(most, np.uint32),
    )
    sizes, lengths = np.fromiter(map(len, texts), np.int64, len(texts)), np.zeros(len(texts), np.int64)
    distinct = _number(
        code_points(whole), sizes, _spaces(), table, 65 - len(table).bit_length(), spans, numbers, lengths
    )
    runs = Runs(
        numbers[: lengths.sum()], distinct, np.cumsum(lengths) - lengths, lengths, np.arange(len(texts)), len(texts)
    )
    return runs, [whole[start:end] for start, end in spans[:distinct].tolist()]


@cache
def _spaces() -> np.ndarray:
    """Mark the code points of white space. The last entry stands for all later ones."""
    return np.array([chr(point).isspace() for point in range(LAST_SPACE + 2)])


@loop
def _number(
    points: np.ndarray,
    sizes: np.ndarray,
    spaces: np.ndarray,
    table: np.ndarray,
    shift: int,
    spans: np.ndarray,
    numbers: np.ndarray,
    lengths: np.ndarray,
) -> int:
    """Number the words of texts of these sizes, each followed by a space, and return how many differ.

    `table` is a hash table of numbers plus 1, with linear probing. A word first occurs at `spans[number]`.
    """
    at = count = distinct = 0
    for text in range(len(sizes)):
        end, first = at + sizes[text], count
        while at <= end:
            start, key = at, np.uint64(0)
            while not spaces[min(points[np.uint64(at)], np.uint32(LAST_SPACE + 1))]:
                key, at = (key ^ (key >> np.uint64(32)) ^ points[np.uint64(at)]) * GOLDEN, at + 1
            if at > start:
                slot = key >> np.uint64(shift)
                while table[slot] and not _same(
                    points, start, at, spans[table[slot] - 1, 0], spans[table[slot] - 1, 1]
                ):
                    slot = (slot + np.uint64(1)) & np.uint64(len(table) - 1)
                if not table[slot]:
                    spans[distinct, 0], spans[distinct, 1] = start, at
                    distinct += 1
                    table[slot] = distinct
                numbers[count] = table[slot] - 1
                count += 1
            at += 1
        lengths[text] = count - first
    return distinct


@inline
def _same(points: np.ndarray, start: int, end: int, other_start: int, other_end: int) -> bool:
    differences = 0 if end - start == other_end - other_start else 1
    for i in range(0 if differences else end - start):
        differences += points[np.uint64(start + i)] != points[np.uint64(other_start + i)]
    return not differences
