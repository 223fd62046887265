"""Sums over all pairs of windows of a weight that depends on their Hamming distance.

A mask hides j of a window's positions. Two windows at distance d agree under C(length - d, j - d) of those masks,
so the sum is either a sum of masked spectra, in time linear in the corpus, or a direct comparison of all windows,
which wins on short strings and with many masks. Both give the same whole numbers.
"""

from itertools import combinations
from math import comb

import numpy as np

from seqkern.compute import kmers, windows
from seqkern.compute.letters import Job, Runs
from seqkern.compute.products import add_products

MASK_SECONDS = 2e-4
COUNT_SECONDS = 6e-9  # for each window under each mask
RARE_SECONDS = 3e-8  # the same on top, from `RARE` possible k-mers on, whose dictionary and index miss the caches
RARE = 2**13
MATCH_SECONDS = 1e-9  # for each pair of windows that agree under a mask
DENSE_SECONDS = 2.5e-11  # for each pair of items and each k-mer of one of them, where k-mers are frequent


def masked_matches(job: Job, runs: Runs, length: int, weights: dict[int, int]) -> np.ndarray:
    """Return the sum over j of `weights[j]` times the number of (window, window, mask of j positions) that agree."""
    out = job.zeros()
    by_distance = [
        int(sum(weight * comb(length - d, j - d) for j, weight in weights.items() if j >= d))
        for d in range(max(weights) + 1)
    ]
    if prefers_masks(job, runs, length, list(weights)):
        for hidden, weight in weights.items():
            for kept in combinations(range(length), length - hidden):
                add_products(job, kmers.count(runs, kmers.Shapes.mask(length, kept)), out, float(weight))
    else:
        windows.add_comparisons(job, runs, length, by_distance, out)
    return job.finish(out)


def prefers_masks(job: Job, runs: Runs, length: int, hidden: list[int]) -> bool:
    sizes = np.bincount(runs.owners, runs.lengths - length + 1, runs.items)
    if job.diagonal:
        pairs, cells, compared = 0.0, 0.0, float(sizes @ (sizes + windows.LANES * np.minimum(sizes, windows.PIECE)))
    else:
        rows, columns, share = sizes[: job.rows].sum(), sizes[job.first_column :].sum(), 0.5 if job.square else 1.0
        pairs, cells = share * job.rows * job.columns, share * rows * columns
        compared = cells + share * rows * windows.LANES * min(sizes.max(), windows.PIECE)  # lanes left empty
    sample = np.bincount(runs.letters[:: 1 + len(runs.letters) // 4096]).astype(float)
    variety = sample.sum() ** 2 / (sample @ sample) if len(sample) else 1.0
    masked = mask_seconds(length, hidden, variety, sizes.sum(), pairs, cells)
    return masked < compared * windows.cell_seconds(max(hidden), runs.alphabet)


def mask_seconds(length: int, hidden: list[int], variety: float, size: float, pairs: float, cells: float) -> float:
    """Estimate the time of the masked spectra, where two random letters agree one time in `variety`."""
    seconds = 0.0
    for j in hidden:
        possible = variety ** min(length - j, 24)
        counting = size * (COUNT_SECONDS + RARE_SECONDS * min(1, possible / RARE))
        dense = DENSE_SECONDS * min(pairs * possible, (pairs * cells) ** 0.5) + MATCH_SECONDS * pairs
        seconds += comb(length, j) * (MASK_SECONDS + counting + min(MATCH_SECONDS * cells / possible, dense))
    return seconds
