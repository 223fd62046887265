"""The cells of CSV and TSV text.

The rules are those of the `csv` module's strict reader, except that spaces may surround a quoted cell. That reader
takes a step for each character; searching for the next quote or line end is several times quicker on long texts.
"""

import re
from collections.abc import Iterator

_SPACES = {mark: re.compile(f"[^\\S\n{mark}]*") for mark in "\t;,"}


class QuoteError(ValueError):
    """In the row that starts in `line`, a quoted cell is `unclosed` when the text ends, or goes on after its quote."""

    def __init__(self, line: int, unclosed: bool) -> None:
        self.line, self.unclosed = line, unclosed


def split_rows(text: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    """Yield each row's first line, counted from 0, and its stripped cells. The text ends in a line feed."""
    start = line = 0
    while start < len(text):
        end = text.find("\n", start)
        if text.find('"', start, end) < 0:
            cells, breaks = text[start:end].split(separator), 0
        else:
            first_end = end
            cells, end = _split_quoted(text, start, end, separator, line)
            breaks = text.count("\n", first_end, end)
        yield line, list(map(str.strip, cells))
        start, line = end + 1, line + breaks + 1


def _split_quoted(text: str, start: int, end: int, separator: str, line: int) -> tuple[list[str], int]:
    """Return the cells of the row whose first line runs from `start` to `end`, and where its last line ends."""
    cells: list[str] = []
    while (quote := text.find('"', start, end)) >= 0:
        cells += text[start:quote].split(separator)
        if cells[-1].strip():  # a quote within a cell is a character like any other
            stop = end if (found := text.find(separator, quote, end)) < 0 else found
            cells[-1] += text[quote:stop]
        else:
            first = close = text.find('"', quote + 1)
            while close >= 0 and text[close + 1] == '"':
                close = text.find('"', close + 2)
            if close < 0:
                raise QuoteError(line, unclosed=True)
            cells[-1] = text[quote + 1 : close] if close == first else text[quote + 1 : close].replace('""', '"')
            stop = _SPACES[separator].match(text, close + 1).end()  # type: ignore[union-attr]
            if text[stop] not in (separator, "\n"):
                raise QuoteError(line, unclosed=False)
            if stop > end:
                end = text.find("\n", stop)
        if stop == end:
            return cells, end
        start = stop + 1
    return cells + text[start:end].split(separator), end
