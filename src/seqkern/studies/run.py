"""A study in one process: the same steps that the workflow packs into jobs."""

import json
import os
import shutil
import tempfile
import weakref
from collections.abc import Collection, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from sklearn import config_context
from threadpoolctl import threadpool_limits

from seqkern.config import Study, load_config
from seqkern.data.arrays import as_column, read_items
from seqkern.data.corpora.catalogue import CORPORA
from seqkern.data.dataset import About, Dataset, Item
from seqkern.data.languages import language_code
from seqkern.errors import InputError
from seqkern.features.mfcc import as_waveforms
from seqkern.home import HOME
from seqkern.memory import memory_limit
from seqkern.studies.folder import ABOUT, ITEMS, TABLE, Folder
from seqkern.studies.prepare import prepare
from seqkern.studies.reading import is_stemmed, reading_steps
from seqkern.studies.saving import save_dataset
from seqkern.studies.stream.route import Route, route_of, route_of_count

WORTH_THREADS = 1000  # items. On fewer, waking the threads of BLAS takes longer than the algebra.


class Run:
    """A study in a scratch folder, which lasts as long as this object. Steps are done on demand."""

    def __init__(self, study: Study, dataset: Dataset | None = None, tests: bool = True) -> None:
        self.folder, self._done = Folder(tempfile.mkdtemp(prefix="seqkern-")), set[str]()
        self.close = weakref.finalize(self, shutil.rmtree, self.folder.path, ignore_errors=True)
        if dataset is not None:
            route = route_of_count(study, len(dataset.table))
            save_dataset(dataset, self.folder / ITEMS, self.folder / TABLE, self.folder / ABOUT, is_stemmed(study))
        elif (route := route_of(study)) != Route.IN_PLACE:
            for step in reading_steps(study, {}, _fetch(study.corpus)):
                step.run(self.folder)
        self.plan = prepare(self.folder, study, route, memory_limit() / 1e9, tests=tests)

    def make(self, files: Collection[str]) -> None:
        """Do the steps that lead to these files."""
        wanted, due = set(files), []
        for step in reversed(self.plan.steps):
            if step.outputs[0] not in self._done and not wanted.isdisjoint(step.outputs):
                wanted.update(step.inputs)
                due.append(step)
        threads = 1 if self.plan.items < WORTH_THREADS else None
        with config_context(transform_output="default"), threadpool_limits(threads, "blas"):
            for step in reversed(due):
                step.run(self.folder)
                self._done.add(step.outputs[0])


def checked_study(name: str, settings: Mapping[str, Any]) -> Study:
    """Check settings as a config's are checked. They may hold paths, tuples and NumPy's values."""

    def plain(value: Any) -> Any:
        if isinstance(value, os.PathLike):
            return os.fspath(value)
        if isinstance(value, np.ndarray | np.generic | range):
            return np.asarray(value).tolist()
        raise InputError(f"A study's settings are names and numbers, as in its config, and can't hold {value!r}.")

    entry = json.loads(json.dumps({key: value for key, value in settings.items() if value is not None}, default=plain))
    return replace(load_config({"studies": {"study": entry}}, HOME).studies["study"], name=name)


def items_of(X: Any, study: Study) -> tuple[About, list[Item]]:
    about, items = read_items(X, study.kind, study.sample_rate)
    if about.kind == "audio":
        items = [waveform.astype(np.float32) for waveform in as_waveforms(items, study.sample_rate or 0)]
    return replace(about, language=language_code(study.language or ""), trim=study.trim is not False), items


def table_of(count: int, **columns: Any) -> pd.DataFrame:
    """Number the items, and spell out those of the columns that are given."""
    names = {"label": "y", "group": "groups"}
    given = {k: as_column(names.get(k, k), values, count) for k, values in columns.items() if values is not None}
    return pd.DataFrame({name: list(map(str, values)) for name, values in ({"id": range(count)} | given).items()})


def _fetch(corpus: str | None) -> str | None:
    """Downloads go where the workflow keeps them."""
    if corpus is None or not CORPORA[corpus].downloaded:
        return None
    CORPORA[corpus].module.fetch(Path("resources", corpus))
    return f"resources/{corpus}"
