"""Where a study's data come from, and the files that hold them once read."""

from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import numpy as np

from seqkern.atomic import PathLike
from seqkern.data.corpora.catalogue import CORPORA
from seqkern.data.dataset import Dataset
from seqkern.data.languages import language_code
from seqkern.data.parallel import read_parallel
from seqkern.data.readers.dispatch import read_data
from seqkern.data.results import write_table
from seqkern.data.store import write_items
from seqkern.errors import InputError
from seqkern.records import write_json


def load_dataset(folder: Path, task: str, corpus: str | None, data: str | None, **options: Any) -> Dataset:
    """Read a study's `corpus`, or else its `data`. `folder` holds a corpus's download, or takes what it generates."""
    if corpus is None:
        path = Path(data or "").expanduser()
        if task == "parallel-text":
            return read_parallel(path, options["languages"])
        test = options["test"] and Path(options["test"]).expanduser()
        reading = {name: options[name] for name in ("kind", "columns", "sample_rate")}
        dataset = read_data(path, test=test, targets=task == "regress", **reading)
        language, dimensions = language_code(options["language"] or ""), dataset.table.attrs.get("dimensions", ())
        about = replace(dataset.about, language=language, dimensions=dimensions, columns=options["columns"])
        if options["trim"] is not None:
            if about.kind != "audio":
                raise InputError(f"{path} holds {about.kind}, and only audio has `trim`. Remove that setting.")
            about = replace(about, trim=options["trim"])
        return replace(dataset, about=about)
    known = CORPORA[corpus]
    if known.licensed:
        if not data:
            raise InputError(f"{corpus} is licensed. Name the folder of your copy as `data` of the study.")
        folder = Path(data).expanduser()
    return known.module.load(folder, **{name: options[name] for name in known.options})


def save_dataset(dataset: Dataset, items: PathLike, table: PathLike, about: PathLike) -> None:
    """If any items are equal, the table gains `original`: the id of the first item with the same content."""
    originals = dataset.table["id"].groupby(np.array(write_items(items, dataset.items))).transform("first")
    write_table(table, dataset.table if originals.is_unique else dataset.table.assign(original=originals))
    write_json(about, asdict(dataset.about))
