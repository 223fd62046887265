"""Where a study's data come from, and the files that hold them once read."""

import importlib
from dataclasses import asdict
from pathlib import Path
from types import ModuleType

from seqkern.atomic import PathLike
from seqkern.data.dataset import About, Dataset
from seqkern.data.results import write_table
from seqkern.data.store import write_items
from seqkern.errors import InputError
from seqkern.records import read_json, write_json

MODULES = {"an4-eset": "an4", "fsdd": "fsdd", "ti46": "ti46", "demo-speech": "demo_speech"}


def corpus_module(corpus: str) -> ModuleType:
    return importlib.import_module(f"seqkern.data.corpora.{MODULES[corpus]}")


def load_dataset(corpus: str | None, data: str | None, folder: Path, seed: int) -> Dataset:
    """Read a shipped corpus. `folder` holds its download, or takes what it generates."""
    if corpus is None:
        raise InputError("Name a corpus.")
    if corpus == "demo-speech":
        return corpus_module(corpus).load(folder, seed)
    if corpus == "ti46":
        if not data:
            raise InputError("TI46 is licensed (LDC93S9). Name the folder of your copy as `data` of the study.")
        folder = Path(data).expanduser()
    return corpus_module(corpus).load(folder)


def save_dataset(dataset: Dataset, items: PathLike, table: PathLike, about: PathLike) -> None:
    write_items(items, dataset.items)
    write_table(table, dataset.table)
    write_json(about, asdict(dataset.about))


def read_about(path: PathLike) -> About:
    return About(**read_json(path))
