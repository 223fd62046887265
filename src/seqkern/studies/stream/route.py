"""Which route a study takes, and the tree in which its parts merge. The Snakefile reads it, so it imports little."""

import math
from contextlib import suppress
from enum import StrEnum

from seqkern.config import Study
from seqkern.errors import InputError
lazy from seqkern.data.large.corpus import LargeCorpus
lazy from seqkern.data.large.size import estimate_items

MOST_EXACT_ITEMS = {"classify": 20_000, "explore": 15_000, "parallel-text": 20_000}
"""Larger studies are streamed on every machine, so that results don't depend on it. These fit in about 16 GB."""
MOST_STORED_ITEMS, MOST_STORED_BYTES = 20_000, 100e6
"""Files of strings beyond these are read where they lie."""
FAN_IN = 16


class Route(StrEnum):
    EXACT = "exact"
    STORED = "stored"  # streamed from the study's copy of the items
    IN_PLACE = "in-place"  # streamed from the user's files


def route_of(study: Study) -> Route:
    """Choose from a quick look at the files. A fault in them is left for the reader to name."""
    if study.corpus is None and study.scale != "exact" and study.can_stream:
        with suppress(InputError, OSError):
            items = estimate_items([path for path in (study.data, study.test) if path], study.columns)
            if study.scale == "stream" or items > MOST_EXACT_ITEMS[study.task]:
                return Route.IN_PLACE if _reads_in_place(study) else Route.STORED
    return Route.STORED if study.scale == "stream" else Route.EXACT


def _reads_in_place(study: Study) -> bool:
    if study.task == "parallel-text" or not study.data:
        return False
    corpus = LargeCorpus.open(study.data, study.test, study.kind, study.columns)
    return bool(corpus and (corpus.items > MOST_STORED_ITEMS or corpus.letters > MOST_STORED_BYTES))


def children(parts: int, level: int, index: int) -> range:
    """The nodes one level down that a node merges. Level 0 holds the parts."""
    return range(FAN_IN * index, min(FAN_IN * (index + 1), math.ceil(parts / FAN_IN ** (level - 1))))


def top_level(parts: int) -> int:
    """The level of the root."""
    return next(level for level in range(1, 64) if FAN_IN**level >= parts)
