"""Notes on values that lie far from all the others, as a logger's -9999 does."""

from collections.abc import Iterable, Sequence

import numpy as np

from seqkern.data.store import ItemStore
from seqkern.features.scaling import Spread
from seqkern.studies.plan import WARNING

SAMPLE_VALUES, FEWEST_ITEMS = 5e6, 30
MOST_NAMED = 10


def wild_value_notes(store: ItemStore, ids: Iterable[str], dimensions: Sequence[str], what: str) -> list[str]:
    """Name the series that have a wild value, by the bounds of a sample."""
    order = np.random.default_rng(0).permutation(len(store))
    count = max(FEWEST_ITEMS, int(np.searchsorted(store.sizes[order].cumsum(), SAMPLE_VALUES / store.dims)))
    spread, found = Spread.of(list(map(np.asarray, store.take(order[:count])))), []
    for name, x in zip(ids, map(np.asarray, store), strict=True) if spread.has_wild else ():
        for frame, dimension in np.argwhere(spread.is_wild(x))[:1]:
            column = dimensions[dimension] if dimensions and dimensions[dimension] else f"dimension {dimension}"
            found.append(f"{name} ({x[frame, dimension]:g} in {column}{f', frame {frame}' * (len(x) > 1)})")
    return _notes(what, found)


def wild_target_notes(targets: np.ndarray, ids: Sequence[str]) -> list[str]:
    wild = Spread.of(targets[:, None]).is_wild(targets[:, None])
    return _notes("targets", [f"{ids[row]} ({targets[row]:g})" for row in np.flatnonzero(wild).tolist()])


def _notes(what: str, found: list[str]) -> list[str]:
    if not found:
        return []
    more = f", and {len(found) - MOST_NAMED:,} more" if len(found) > MOST_NAMED else ""
    return [
        f"{WARNING}Some {what} lie far from all the others, and play no part in the scales. Check whether they "
        f"stand for missing ones: {', '.join(found[:MOST_NAMED])}{more}."
    ]
