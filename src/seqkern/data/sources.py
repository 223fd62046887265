"""Where a study's data come from, and the files that hold them once read."""

from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from seqkern.atomic import PathLike
from seqkern.data.corpora.catalogue import CORPORA
from seqkern.data.dataset import Dataset
from seqkern.data.languages import language_code
from seqkern.data.parallel import read_parallel
from seqkern.data.readers.dispatch import read_data
from seqkern.data.results import write_table
from seqkern.data.spreadsheet import parse_numbers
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
        dataset = read_data(path, test=test, **{name: options[name] for name in ("kind", "columns", "sample_rate")})
        language, dimensions = language_code(options["language"] or ""), dataset.table.attrs.get("dimensions", ())
        about = replace(dataset.about, language=language, dimensions=dimensions, columns=options["columns"])
        return replace(dataset, about=about, table=_with_targets(dataset) if task == "regress" else dataset.table)
    known = CORPORA[corpus]
    if known.licensed:
        if not data:
            raise InputError(f"{corpus} is licensed. Name the folder of your copy as `data` of the study.")
        folder = Path(data).expanduser()
    return known.module.load(folder, **{name: options[name] for name in known.options})


def _with_targets(dataset: Dataset) -> pd.DataFrame:
    """Return the table with its labels as numbers, in one spelling."""
    table, name = dataset.table, dataset.about.name
    if "label" not in table:
        raise InputError(f"{name} has no values to predict. Name their column, as in `columns: {{label: price}}`.")
    try:
        targets = parse_numbers(name, table.set_index("id")["label"])
    except InputError as error:
        raise InputError(str(error).replace(", line ", ", item ", 1) + " For classes, use `task: classify`.") from None
    return table.assign(label=[repr(target) for target in targets.tolist()])


def save_dataset(dataset: Dataset, items: PathLike, table: PathLike, about: PathLike) -> None:
    """If any items are equal, the table gains `original`: the id of the first item with the same content."""
    originals = dataset.table["id"].groupby(np.array(write_items(items, dataset.items))).transform("first")
    write_table(table, dataset.table if originals.is_unique else dataset.table.assign(original=originals))
    write_json(about, asdict(dataset.about))
