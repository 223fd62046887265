"""The compiled loops of k-means and the sphere."""

import numpy as np

from seqkern.compute.jit import inline, jit


@jit
def hartigan(gram: np.ndarray, weights: np.ndarray, labels: np.ndarray, count: int, tolerance: float) -> float:
    """Move one item at a time to the cluster that lowers the weighted sum of squares most, and return that sum.

    An item's distance from its own cluster is taken without it, so a heavy diagonal can't hold it in place. Each
    move lowers the sum whether the matrix is definite or not. An item with all or nearly all of its cluster's weight
    stays, since what it left behind would be lost in rounding.
    """
    n = len(gram)
    sums, sizes, totals = np.zeros((count, n)), np.zeros(count), np.zeros(count)
    for i in range(n):
        row, weight, into = gram[i], weights[i], sums[labels[i]]
        sizes[labels[i]] += weight
        for j in range(n):
            into[j] += weight * row[j]
    for i in range(n):
        totals[labels[i]] += weights[i] * sums[labels[i], i]
    moved = True
    while moved:
        moved = False
        for i in range(n):
            old, weight, own = labels[i], weights[i], weights[i] ** 2 * gram[i, i]
            if weight > 0.999 * sizes[old]:
                continue
            without = totals[old] - 2 * weight * sums[old, i] + own
            new, best = old, totals[old] / sizes[old] - without / (sizes[old] - weight) + tolerance
            for c in range(count):
                gain = (totals[c] + 2 * weight * sums[c, i] + own) / (sizes[c] + weight) - totals[c] / sizes[c]
                if c != old and gain > best:
                    new, best = c, gain
            if new != old:
                totals[old] = without
                totals[new] += 2 * weight * sums[new, i] + own
                sizes[old] -= weight
                sizes[new] += weight
                labels[i], moved = new, True
                row, source, into = gram[i], sums[old], sums[new]
                for j in range(n):
                    source[j] -= weight * row[j]
                    into[j] += weight * row[j]
    inertia = 0.0
    for i in range(n):
        inertia += weights[i] * (gram[i, i] - sums[labels[i], i] / sizes[labels[i]])
    return inertia


@jit
def admit(
    rows: np.ndarray, gram: np.ndarray, members: np.ndarray, known: int, weights: np.ndarray, reach: np.ndarray
) -> None:
    """Take the members from `known` on into the sphere's working set: fill their part of `gram`, and count their pull.

    `rows` has the members' kernel values with all items, and `gram` those among them. Both may have room to spare.
    `reach` is each item's squared distance from the centre, less a constant.
    """
    for i in range(known, len(members)):
        _pull(reach, rows[i], weights[members[i]])
        for j in range(len(members)):
            gram[i, j] = rows[i, np.uint64(members[j])]
    for start in range(known, len(members), 16):  # a few columns at a time stay in the cache
        for j in range(known):
            for i in range(start, min(start + 16, len(members))):
                gram[j, np.uint64(i)] = gram[np.uint64(i), j]


@jit
def settle(
    rows: np.ndarray,
    gram: np.ndarray,
    members: np.ndarray,
    weights: np.ndarray,
    reach: np.ndarray,
    cap: float,
    tolerance: float,
    beyond: np.ndarray,
) -> float:
    """Solve for the members' weights, and return how far outside the furthest item below the cap then lies.

    `beyond` receives how far outside each item lies, with 0 for the members.
    """
    own, near = np.empty(len(members)), np.empty(len(members))
    for i in range(len(members)):
        own[i], near[i] = weights[members[i]], reach[members[i]]
    _shift_weights(gram, near, own, cap, tolerance)
    for i in range(len(members)):
        _pull(reach, rows[i], own[i] - weights[members[i]])
        weights[members[i]] = own[i]
    surface, furthest = np.inf, -np.inf
    for t in range(len(reach)):
        surface = min(surface, reach[t] if weights[t] > 0 else np.inf)
        furthest = max(furthest, reach[t] if weights[t] < cap else -np.inf)
    for t in range(len(reach)):
        beyond[t] = reach[t] - surface
    for i in range(len(members)):
        beyond[members[i]] = 0
    return furthest - surface


@inline
def _pull(reach: np.ndarray, row: np.ndarray, weight: float) -> None:
    """Follow the centre as the item that has this row of the kernel matrix gains `weight`."""
    for t in range(len(reach) if weight else 0):
        reach[t] -= 2 * weight * row[t]


@jit
def _shift_weights(gram: np.ndarray, reach: np.ndarray, weights: np.ndarray, cap: float, tolerance: float) -> None:
    """Solve the sphere's dual by moving weight between two items at a time (sequential minimal optimisation).

    Weight goes to the furthest item that can take some, from the nearer one for which the step gains most (Fan,
    Chen and Lin's rule).
    """
    n = len(weights)
    diagonal = np.empty(n)
    for t in range(n):
        diagonal[t] = gram[t, t]
    for _ in range(max(100 * n, 100_000)):
        i, furthest = -1, -np.inf
        for t in range(n):
            if reach[t] > furthest and weights[t] < cap:
                i, furthest = t, reach[t]
        j, best, step = -1, 0.0, 0.0
        for t in range(n):
            gap = furthest - reach[t]
            if weights[t] > 0 and gap > tolerance:
                square = max(diagonal[i] + diagonal[t] - 2 * gram[i, t], tolerance / 4)
                if gap * gap > best * square:
                    j, best, step = t, gap * gap / square, gap / (2 * square)
        if j < 0:
            return
        room = cap - weights[i]
        step = min(step, weights[j], room)
        weights[i] = cap if step == room else weights[i] + step
        weights[j] -= step
        for t in range(n):
            reach[t] -= 2 * step * (gram[i, t] - gram[j, t])
