"""The printed lines of a PDF, with the type and place that tell body text from headings and notes."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import pypdfium2
from pypdfium2 import raw

BREAK = "\ufffe"  # PDFium puts this in place of a hyphen and the line end after it
BOLD_WEIGHT = 600


@dataclass(frozen=True)
class Line:
    """A line, whether it starts in bold, and where, in points. A hyphen at its end is written as `BREAK`."""

    text: str
    bold: bool
    page: int
    left: float


def read_lines(path: Path, min_size: float, margin: float) -> Iterator[Line]:
    """Yield the lines in reading order, without smaller type and the top and bottom margins (both in points)."""
    with pypdfium2.PdfDocument(path) as document:
        for number, page in enumerate(document):
            characters = page.get_textpage()
            text = characters.get_text_range()
            for line in re.finditer(f"[^\r\n{BREAK}]+{BREAK}?", text):
                kept = [i for i in range(*line.span()) if text[i] == " " or _size(characters, i) >= min_size]
                first = next((i for i in kept if text[i] != " "), None)
                if first is None:
                    continue
                left, bottom, _, _ = characters.get_charbox(first)
                if margin < bottom < page.get_height() - margin:
                    words = " ".join("".join(text[i] for i in kept).split())
                    bold = raw.FPDFText_GetFontWeight(characters, first) >= BOLD_WEIGHT
                    yield Line(re.sub(r"(?<=\w)-\Z", BREAK, words), bold, number, left)


def _size(characters: pypdfium2.PdfTextPage, index: int) -> float:
    """Return the size as printed: the font's own, scaled by the text matrix."""
    matrix = raw.FS_MATRIX()
    raw.FPDFText_GetMatrix(characters, index, matrix)
    return raw.FPDFText_GetFontSize(characters, index) * matrix.d
