"""Checks of parameter values. An error names the parameter, the value and what is allowed."""

import math
from collections.abc import Collection
from numbers import Integral, Real
from typing import Any

from seqkern.errors import InputError
from seqkern.memory import memory_limit


def check_number(name: str, value: Any, *, zero: bool = False, most: float = math.inf) -> None:
    """Require a finite number above 0 (or from 0, with `zero`), and up to `most`."""
    real = isinstance(value, Real) and not isinstance(value, bool) and math.isfinite(value)
    if not (real and (value >= 0 if zero else value > 0) and value <= most):
        allowed = ("of at least 0" if zero else "above 0") + (f" and at most {most:g}" if most < math.inf else "")
        raise InputError(f"{name} must be a finite number {allowed}, not {value!r}.")


def check_integer(name: str, value: Any, *, least: int = 1, most: float = math.inf) -> None:
    if isinstance(value, bool) or not (isinstance(value, Integral) and least <= int(value) <= most):
        allowed = f"from {least} to {most}" if most < math.inf else f"of at least {least}"
        raise InputError(f"{name} must be a whole number {allowed}, not {value!r}.")


def check_choice(name: str, value: Any, choices: Collection[Any]) -> None:
    if value not in list(choices):
        raise InputError(f"{name} must be one of {', '.join(map(repr, choices))}, not {value!r}.")


def check_matrix_fits(rows: int, columns: int, copies: int = 1) -> None:
    needed, memory = 8 * rows * columns * copies, memory_limit()
    if needed > memory:
        raise InputError(
            f"A matrix of {rows:,} by {columns:,} items needs {needed / 1e9:,.1f} GB, and this process may use "
            f"{memory / 1e9:,.1f} GB. Pass fewer rows at a time, or run a study, which writes it to disk in shards."
        )
