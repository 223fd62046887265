"""Labels that are numbers to predict."""

import pandas as pd

from seqkern.data.readers.entry import Entry
from seqkern.data.spreadsheet import parse_numbers
from seqkern.errors import InputError


def settle_targets(entries: list[Entry], source: str, column: str) -> None:
    """Give the labels one spelling. What `1.250` means depends on the separator of the table that it stands in."""
    if not entries[0].label:
        raise InputError(f"{source} has no values to predict. Name their column, as in `columns: {{label: price}}`.")
    by_separator: dict[str, list[Entry]] = {}
    for entry in entries:
        by_separator.setdefault(entry.row.separator if entry.row else "", []).append(entry)
    for separator, alike in by_separator.items():
        cells = pd.Series({entry.id: entry.label for entry in alike}, name=column, dtype=str)
        cells.attrs["separator"] = separator
        try:
            targets = parse_numbers(source, cells)
        except InputError as error:
            message = str(error).replace(", line ", ", item ", 1)
            raise InputError(f"{message} For classes, use `task: classify`.") from None
        for entry, target in zip(alike, targets.tolist(), strict=True):
            entry.label = repr(target)
