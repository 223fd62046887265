"""UTF-8 files, gzipped if named so, and the numbers in their lines."""

import gzip
import re
import unicodedata
import zlib
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from seqkern.errors import InputError

MAX_CHARACTERS = 2**30
"""The limit for what is read at once: a text, a line, or one item of the formats that stream."""

SAVE_AS = "Save it as UTF-8 text."
MISSING = ("", "?", "NA", "N/A", "#N/A", "NaN", "nan", "NAN")
NUMBER = r"[+-]?([0-9]+[.,]?[0-9]*|[.,][0-9]+)([eE][+-]?[0-9]+)?"
THOUSANDS = r"[+-]?[1-9][0-9]{0,2}[.,][0-9]{3}"
TOTAL = re.compile(r"((grand|sub)[ -]?)?(totals?|totale|totaal|sum|summe|gesamt(ergebnis)?)\s*:?", re.IGNORECASE)
_GROUPED = re.compile(r"([+-]?[1-9][0-9]{0,2})([.,'\u2019\s])([0-9]{3}(?:\2[0-9]{3})*)((?!\2)[.,][0-9]+)?")
_UNDECODED = re.compile("[\udc80-\udcff]")


def read_text(path: Path, remedy: str = SAVE_AS) -> str:
    """Return the file as NFC, with every line ending as a line feed."""
    with _opened(path) as file:
        return _checked(file.read(MAX_CHARACTERS + 1), path, 1, remedy)


def read_lines(path: Path) -> Iterator[tuple[int, str]]:
    """Yield the number and the NFC text of each line that is not blank, without its ending."""
    with _opened(path) as file:
        for number, line in enumerate(iter(lambda: file.readline(MAX_CHARACTERS + 1), ""), start=1):
            if not line.isspace():
                yield number, _checked(line, path, number, SAVE_AS).rstrip("\n")


def read_numbers(cells: list[str], path: Path, line: int, remedy: str = "") -> np.ndarray:
    """Return the cells as floats, with NaN for the missing."""
    try:
        return np.array(cells, dtype=np.float64)
    except ValueError:
        values = np.full(len(cells), np.nan)
    for index, cell in enumerate(map(str.strip, cells)):
        if cell not in MISSING:
            try:
                values[index] = float(cell.replace("\N{MINUS SIGN}", "-"))
            except ValueError:
                raise InputError(
                    f"{path}, line {line}: {cell[:50]!r} is not a number. Write it like 1234.5, with no units.{remedy}"
                ) from None
    return values


def ungrouped(cell: str) -> str:
    """Remove the thousands separators that can be nothing else, as in `1,234.5` or `1 234`."""
    match = _GROUPED.fullmatch(cell)
    return cell.replace(match[2], "") if match and not re.fullmatch(THOUSANDS, cell) else cell


def total_error(path: object, line: int, cell: str) -> InputError:
    return InputError(
        f"{path}, line {line}: the row {cell!r} looks like a spreadsheet's total. Remove it, or rename it."
    )


def encoding_error(where: object, remedy: str) -> InputError:
    return InputError(f"{where}: not UTF-8, but another encoding or a binary file. {remedy}")


def zero_byte_error(where: object, remedy: str) -> InputError:
    return InputError(f"{where} holds zero bytes, as UTF-16 and workbooks do, so it is not UTF-8 text. {remedy}")


def is_gzipped(path: Path) -> bool:
    return path.name[-3:].lower() == ".gz"


@contextmanager
def opened(path: Path, mode: str, **options: Any) -> Iterator[Any]:
    try:
        with (gzip.open if is_gzipped(path) else open)(path, mode, **options) as file:
            yield file
    except gzip.BadGzipFile, EOFError, zlib.error:
        raise InputError(f"{path} is cut off, or is not gzipped. Copy it again, or remove .gz from its name.") from None
    except OSError as error:
        raise InputError(f"{path} can't be opened: {error.strerror}. Check the path and its permissions.") from None


def _opened(path: Path) -> AbstractContextManager:
    return opened(path, "rt", encoding="utf-8-sig", errors="surrogateescape")  # to find a bad byte's line


def _checked(text: str, path: Path, line: int, remedy: str) -> str:
    if len(text) > MAX_CHARACTERS:
        raise InputError(
            f"{path} holds more than {MAX_CHARACTERS:,} characters, the limit for a text or a line. Use a part of it."
        )
    if not text.isascii():
        if byte := _UNDECODED.search(text):
            line += text.count("\n", 0, byte.start())
            raise encoding_error(f"{path}, line {line}", remedy)
        text = unicodedata.normalize("NFC", text)
    if "\0" in text:
        raise zero_byte_error(path, remedy)
    return text
