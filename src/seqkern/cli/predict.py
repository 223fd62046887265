"""`seqkern predict`."""

import io
import sys
import warnings
from collections.abc import Sequence
from pathlib import Path

from tqdm import tqdm

import seqkern
from seqkern.data.results import write_table


def predict(model: Path, files: Sequence[Path]) -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # as every table that seqkern writes
    watched = sys.stderr.isatty() and not sys.stdout.isatty()
    with (
        warnings.catch_warnings(),
        tqdm(desc="Predicted", unit=" items", delay=2, leave=False, disable=not watched) as count,
    ):
        warnings.showwarning = lambda message, *_, **__: tqdm.write(f"Warning: {message}", file=sys.stderr)
        for index, table in enumerate(seqkern.load(model).predict_files(files)):
            write_table(sys.stdout, table, header=index == 0)
            sys.stdout.flush()
            count.update(len(table))
