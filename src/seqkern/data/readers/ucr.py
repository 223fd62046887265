"""The UCR archive's format: a series a line, after its label, between tabs."""

import itertools
import re
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from seqkern.data.readers.entry import Entry, File, Request, frames
from seqkern.data.readers.lines import THOUSANDS, TOTAL, read_lines, read_numbers, total_error
from seqkern.errors import InputError

PEEK = 100
"""This many first rows settle the decimal mark, and whether there are labels."""

_DECIMAL = re.compile(r"[+-]?([0-9]*\.[0-9]+([eE][+-]?[0-9]+)?|[0-9]+[eE]-[0-9]+)")
_TABLE = " If the file is a table, give it a header with a column path, text or id."


def read_ucr(file: File, request: Request) -> Iterator[Entry]:
    path = file.path
    lines = ((line, text.replace('"', "")) for line, text in read_lines(path) if text.strip('"\t '))
    head = _without_header(list(itertools.islice(lines, PEEK)), path)
    commas = _has_decimal_commas(head, path)
    firsts = [text.partition("\t")[0].strip().replace(",", ".") for _, text in head]
    labelled = not any(_DECIMAL.fullmatch(cell) and round(float(cell), 2) != float(cell) for cell in firsts)
    for count, (line, text) in enumerate(itertools.chain(head, lines), start=1):
        first, _, rest = text.partition("\t")
        if not rest.strip():
            raise InputError(
                f"{path}, line {line}: {text[:50]!r} has no values after a tab. Separate the label and the values "
                f"with tabs, or remove the row if it is a note.{_TABLE}"
            )
        label = _label(first.strip(), path, line) if labelled else ""
        text = rest if labelled else text
        values = read_numbers((text.replace(",", ".") if commas else text).split("\t"), path, line, _TABLE)
        series = frames(values[:, None], path, f"line {line}: item {count}")
        yield Entry(f"{file.name}:{count}", "series", series, path, f"line {line}", label)


def _without_header(head: list[tuple[int, str]], path: Path) -> list[tuple[int, str]]:
    """Drop a title, and a header that starts with `label`. Refuse another header, which could pass for a series."""
    rows = list(itertools.dropwhile(lambda row: "\t" not in row[1].strip(), head))
    if not rows or any(re.search(r"\d[ ,;]+[-+.\d]+[ ,;]+[-+.\d]", text) for _, text in head[: -len(rows)]):
        return head
    line, text = rows[0]
    first, *cells = (cell.strip() for cell in text.rstrip().split("\t"))
    if first.casefold() in ("label", "class", "target"):
        return rows[1:]
    counting = [[str(number) for number in np.arange(len(cells)) + start] for start in (0, 1)]
    if first.casefold() in ("", "0", "id") and len(cells) > 4 and cells in counting:
        raise InputError(
            f"{path}, line {line} counts the columns, as a header does. Remove it, or call the first column `label`. "
            "If it is a series, move it down."
        )
    return rows


def _has_decimal_commas(head: list[tuple[int, str]], path: Path) -> bool:
    cells = [(line, cell.strip()) for line, text in head for cell in text.split("\t")[1:]]
    marked = [(line, cell) for line, cell in cells if "," in cell]
    if marked and (any("." in cell for _, cell in cells) or all(re.fullmatch(THOUSANDS, cell) for _, cell in marked)):
        raise InputError(
            f"{path}, line {marked[0][0]}: {marked[0][1][:50]!r} may have decimals or a thousands separator. "
            f"Write numbers like 1234.5.{_TABLE}"
        )
    return bool(marked)


def _label(cell: str, path: Path, line: int) -> str:
    if TOTAL.fullmatch(cell):
        raise total_error(path, line, cell)
    if not _DECIMAL.fullmatch(number := cell.replace(",", ".")):
        return "" if cell == "?" else cell
    if float(number).is_integer():
        return str(int(float(number)))  # the archive writes 1 as 1.0000000e+00 too
    raise InputError(
        f"{path}, line {line}: {cell!r} may be a label or a series' first value. Use words or whole numbers as "
        "labels. For series without labels, start every line with a tab."
    )
