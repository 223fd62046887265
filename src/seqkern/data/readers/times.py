"""A column of times, which may be numbers, dates or times of day."""

import itertools
import re
from datetime import datetime
from pathlib import Path

import numpy as np
import pandas as pd

from seqkern.data.spreadsheet import parse_numbers
from seqkern.errors import InputError

_DAYS = [
    *(f"{day}{year}" for day in ("%d/%m/", "%m/%d/", "%d-%m-", "%m-%d-", "%d.%m.", "%d-%b-") for year in ("%Y", "%y")),
    *(day.replace("%b", month) for day in ("%d %b %Y", "%b %d, %Y", "%b %Y") for month in ("%b", "%B")),
    "%Y/%m/%d",
    "",
]
_CLOCKS = ["", "%H:%M", "%H:%M:%S", "%H:%M:%S.%f", "%I:%M %p", "%I:%M:%S %p"]
_FORMATS = [f"{day} {clock}".strip() for day, clock in itertools.product(_DAYS, _CLOCKS) if day or clock]
_DATE = re.compile(r".*(\d[-/:]\d|[A-Za-z]{3}|\d\.\d\d?\.\d)")


def rank_times(path: Path, times: pd.Series) -> np.ndarray:
    """Return ranks that order the cells of a column, equal for equal times. Its index holds their lines."""
    if len(blank := times.index[times == ""]):
        raise InputError(f"{path}, line {blank[0]}: the row has no time. Add it, or remove the row.")
    if not _DATE.match(times.iloc[0]):
        return _ranks(parse_numbers(path, times))
    forms = [form for form in _FORMATS if _fits(times.iloc[0], form)] or ["ISO8601"]
    readings = [pd.to_datetime(times, format=form, errors="coerce", utc=True) for form in forms]
    whole = [_ranks(dates) for dates in readings if dates.notna().all()]
    if not whole:
        line = max(dates.isna().idxmax() for dates in readings)
        raise InputError(
            f"{path}, line {line}: {times[line]!r} is no time, or is written unlike those above. "
            "Use numbers, or dates like 2024-01-31 14:05:00."
        )
    if len(differ := np.flatnonzero(whole[0] != whole[-1])):
        raise InputError(
            f"{path}, line {times.index[differ[0]]}: {times.iloc[differ[0]]!r} may start with the day or the month, "
            "and the order of the rows depends on which. Write dates like 2024-01-31."
        )
    return whole[0]


def _fits(cell: str, form: str) -> bool:
    try:
        datetime.strptime(cell, form)
    except ValueError:
        return False
    return True


def _ranks(values: pd.Series) -> np.ndarray:
    return pd.factorize(values, sort=True)[0]
