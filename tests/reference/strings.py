"""The string kernels' feature maps, written from their definitions."""

from collections import Counter
from itertools import combinations, product

import numpy as np


def strings(count, alphabet="abc", lengths=(0, 14), seed=0):
    rng = np.random.default_rng(seed)
    sizes = rng.integers(*lengths, size=count)
    return ["".join(alphabet[i] for i in rng.integers(len(alphabet), size=size)) for size in sizes]


def inner_products(features, X, Y):
    rows, columns = [features(x) for x in X], [features(y) for y in Y]
    return np.array([[sum(a[u] * b[u] for u in a.keys() & b.keys()) for b in columns] for a in rows], dtype=float)


def windows(x, length):
    return [x[i : i + length] for i in range(len(x) - length + 1)]


def spectrum(x, k, blended=False):
    return Counter(u for length in range(1 if blended else k, k + 1) for u in windows(x, length))


def subsequence(x, k, decay):
    features = Counter()
    for places in combinations(range(len(x)), k):
        features["".join(x[i] for i in places)] += decay ** (places[-1] - places[0] + 1)
    return features


def gappy(x, k, g, decay):
    features = Counter()
    for window in windows(x, g):
        features.update({u: weight / decay**k for u, weight in subsequence(window, k, decay).items()})
    return features


def _patterns(x, length, wildcards):
    for window, hidden in product(windows(x, length), combinations(range(length), wildcards)):
        yield tuple(None if i in hidden else letter for i, letter in enumerate(window))


def wildcard(x, k, m, decay):
    return {u: count * decay**j for j in range(m + 1) for u, count in Counter(_patterns(x, k, j)).items()}


def gapped_kmer(x, g, m):
    return Counter(_patterns(x, g, m))


def mismatch(x, k, m, alphabet):
    known = [window for window in windows(x, k) if set(window) <= set(alphabet)]
    return Counter(
        u for u in product(alphabet, repeat=k) for w in known if sum(a != b for a, b in zip(u, w, strict=True)) <= m
    )


def words(x):
    return Counter(x.split())
