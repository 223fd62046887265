"""The arrays behind the figures that show how the alignment kernel works."""

import numpy as np
import pandas as pd

from seqkern.data.series import as_series
from seqkern.data.store import ItemStore
from seqkern.gram.stored import StoredGram
from seqkern.kernels.dtw import dtw_path
from seqkern.kernels.global_alignment import GlobalAlignment, soft_alignment
from seqkern.studies.pictures import Alignment, Conditioning, thinned

MOST_FRAMES = 1000


def illustrate(
    stored: StoredGram, setting: int, store: ItemStore, table: pd.DataFrame, train: np.ndarray
) -> tuple[Alignment, Conditioning]:
    kernel = stored.sweep.kernels[setting]
    assert isinstance(kernel, GlobalAlignment)
    labels = table["label"].to_numpy(str)
    by_class = train[np.argsort(labels[train], kind="stable")]
    shown = thinned(by_class)
    log = stored.raw(setting)[np.ix_(shown, shown)]
    own = log.diagonal()
    unit = np.exp(log - own[:, None] / 2 - own[None, :] / 2)
    conditioned = kernel.condition(log, own[:, None], own[None, :])
    conditioning = Conditioning(labels[shown], log, unit, conditioned, np.array(kernel.conditioning))

    # The two items of the first class whose lengths lie on either side of its median
    first = by_class[labels[by_class] == labels[by_class[0]]]
    by_length = first[np.argsort(store.sizes[first], kind="stable")]
    pair = by_length[[len(first) // 3, 2 * len(first) // 3]]
    x, y = (series[:MOST_FRAMES] for series in kernel.scaled(as_series(store.take(pair))))
    band = kernel.band if kernel.band and abs(len(x) - len(y)) < kernel.band else None
    shares = soft_alignment(x, y, sigma=kernel.sigma_, band=band, local=kernel.local)
    ids = table["id"].to_numpy(str)[pair]
    return Alignment(ids, np.array(labels[pair[0]]), x, y, dtw_path(x, y, band=band)[0], shares), conditioning
