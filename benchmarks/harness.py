"""What a row of the benchmark is, and how it is checked, timed and printed."""

import platform
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from importlib import metadata
from pathlib import Path
from typing import Any

import pandas as pd
from llvmlite import binding
from numba import config

from seqkern.errors import InputError

SECONDS_AN_ENTRY = 3.0  # an entry repeats until it has had this long, and its best time counts
MOST_REPEATS = 15


@dataclass(frozen=True)
class Entry:
    """A call to time. A slow peer may get a part of the input, so times are divided by `work`."""

    name: str
    call: Callable[[], Any]
    work: float


@dataclass(frozen=True)
class Race:
    """`ours` against the fastest of `rivals`. Whoever builds it has checked the results, and so compiled."""

    title: str
    ours: Entry
    rivals: list[Entry]
    target: float | None = None  # the least acceptable ratio of the rival's time to ours
    unit: str = "cell"


Row = Callable[[], Iterator[Race]]
ROWS: dict[str, Row] = {}


def row(build: Row) -> Row:
    """Register a function that yields races. The row takes the function's name and docstring."""
    ROWS[build.__name__.replace("_", "-")] = build
    return build


def best_seconds(entries: list[Entry]) -> list[float]:
    """Time the entries in turn, so that a slow spell of the machine falls on all of them."""
    times: list[list[float]] = [[] for _ in entries]
    for _ in range(MOST_REPEATS):
        for entry, seconds in zip(entries, times, strict=True):
            if sum(seconds) < SECONDS_AN_ENTRY:
                start = time.perf_counter()
                entry.call()
                seconds.append(time.perf_counter() - start)
    return [min(seconds) for seconds in times]


def report(names: list[str], tsv: Path | None) -> int:
    """Run the rows and print their races. Return 1 if one fell short of its target."""
    processor = config.CPU_NAME or binding.get_host_cpu_name()
    print(f"{platform.machine()} {processor}, Python {platform.python_version()}, {_versioned('numba')}")
    records, short = [], False
    for name in names:
        try:
            for race in ROWS[name]():
                entries = [race.ours, *race.rivals]
                seconds = best_seconds(entries)
                rates = [1e9 * spent / entry.work for entry, spent in zip(entries, seconds, strict=True)]
                ratio = float(min(rates[1:]) / rates[0])
                missed = race.target is not None and ratio < race.target
                short |= missed
                verdict = f" (target {race.target:g}x{', NOT MET' * missed})" if race.target else ""
                print(f"\n{name}: {race.title}: {ratio:.3g}x{verdict}")
                for entry, spent, rate in zip(entries, seconds, rates, strict=True):
                    label = _versioned(entry.name)
                    print(f"  {label:34} {rate:10.4g} ns a {race.unit}  {spent:8.3f} s", flush=True)
                    records.append((name, race.title, label, spent, rate, race.unit, ratio, race.target))
        except (ModuleNotFoundError, InputError) as missing:
            print(f"\n{name}: skipped: {missing}")
    if tsv:
        columns = ["row", "race", "entry", "seconds", "ns_a_unit", "unit", "ratio", "target"]
        pd.DataFrame(records, columns=columns).to_csv(tsv, sep="\t", index=False)
    return int(short)


def _versioned(name: str) -> str:
    """Add the version to the name of an installed package."""
    try:
        return f"{name} {metadata.version(name)}"
    except metadata.PackageNotFoundError:
        return name
