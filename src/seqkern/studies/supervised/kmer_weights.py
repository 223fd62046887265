"""`kernel(words, support) @ coefficients` for very many windows or words, mostly without that matrix."""

from itertools import islice
from typing import Any

import numpy as np
import pandas as pd
from scipy.sparse import csr_array
from sklearn.utils import gen_batches

from seqkern.compute.kmers import Shapes, count
from seqkern.compute.letters import Runs, encode
from seqkern.kernels.strings import StringKernel

# Each pattern takes a pass over the windows. Beyond these numbers, comparing them with the support is quicker.
MOST_TABLES, MOST_COUNTS = 5000, 500
MOST_KEYS = 2**20  # of a table. float32 holds each exactly.
MOST_HELD_LETTERS = 2**27
CHUNK_VALUES = 2**21


def weigh_words(kernel: Any, words: list[str], support: list[str], coefficients: np.ndarray, /) -> np.ndarray:
    features, known = kernel.features(support)
    return pd.DataFrame(features.T @ coefficients, known).reindex(words, fill_value=0.0).to_numpy()


def weigh_windows(kernel: Any, windows: list[str], support: list[str], coefficients: np.ndarray, /) -> np.ndarray:
    patterns, length = list(islice(kernel.patterns(), MOST_TABLES + 1)), len(windows[0])
    scaled, runs = coefficients / _norms(kernel, support), encode([*support, *windows], 1)
    if patterns and _suits_tables(patterns, runs, length):
        return _by_tables(patterns, runs, scaled) / _norms(kernel, windows[:1])  # all windows have one norm
    if 0 < len(patterns) <= MOST_COUNTS:
        return _by_counts(patterns, runs, scaled) / _norms(kernel, windows)
    batches = gen_batches(len(windows), max(1024, CHUNK_VALUES // len(support)))
    return np.vstack([kernel.raw(windows[batch], support) @ scaled for batch in batches]) / _norms(kernel, windows)


def _by_counts(patterns: list[Shapes], runs: Runs, scaled: np.ndarray) -> np.ndarray:
    """Count the features of the support, which comes first in `runs`, and of the windows in the same columns."""
    weights = np.zeros((runs.items - len(scaled), scaled.shape[1]))
    for shapes in patterns:
        found = count(runs, shapes)
        counts = csr_array((found.values, found.columns, found.ends), (runs.items, found.width))
        weights += counts[len(scaled) :] @ (counts[: len(scaled)].T @ scaled)
    return weights


def _suits_tables(patterns: list[Shapes], runs: Runs, length: int) -> bool:
    places = np.maximum(0, runs.lengths - length + 1).sum()
    masks = all(p.spans.tolist() == [length] and runs.alphabet**p.offsets.size <= MOST_KEYS for p in patterns)
    return masks and len(patterns) <= MOST_TABLES and places * length <= MOST_HELD_LETTERS


def _by_tables(masks: list[Shapes], runs: Runs, scaled: np.ndarray) -> np.ndarray:
    """Under a mask a window has one feature, whose letters are the digits of its place in a table of weights."""
    length = masks[0].window
    counts = np.maximum(0, runs.lengths - length + 1)
    starts = np.repeat(runs.starts - (counts.cumsum() - counts), counts) + np.arange(counts.sum())
    letters = np.array([runs.letters[starts + offset] for offset in range(length)], np.float32)
    known = runs.owners < len(scaled)
    shares = np.repeat(scaled[runs.owners[known]].T, counts[known], axis=1)
    powers = np.zeros((len(masks), length), np.float32)
    for row, mask in zip(powers, masks, strict=True):
        row[mask.offsets[0]] = runs.alphabet ** np.arange(mask.offsets.size)
    weights = np.zeros((len(shares), runs.items - len(scaled)))
    for batch in gen_batches(len(masks), max(1, CHUNK_VALUES // len(starts))):
        for mask, keys in zip(masks[batch], powers[batch] @ letters, strict=True):
            theirs, own = np.split(keys.astype(np.intp), [shares.shape[1]])
            for total, share in zip(weights, shares, strict=True):
                table = np.bincount(theirs, share, runs.alphabet**mask.offsets.size)
                total += (table * mask.weights[0] ** 2).take(own)
    return weights.T


def _norms(kernel: StringKernel, strings: list[str]) -> np.ndarray:
    """Return what the kernel divides each string's features by, as a column."""
    squares = kernel.diagonal_for_conditioning(strings)
    return np.sqrt(np.where(squares > 0, squares, 1))[:, None]
