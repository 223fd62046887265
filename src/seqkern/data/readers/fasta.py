"""FASTA files."""

import re
import string
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import ClassVar, Self

from seqkern.data.dataset import Kind
from seqkern.data.readers.entry import MARKS, Entry, File, Request, no_items_error
from seqkern.data.readers.spans import Place, Span, blocks, line_start
from seqkern.data.readers.strings import Record, read_strings
from seqkern.errors import InputError

HEAD_BYTES, FEWEST_HEADERS, MOST_HEADERS = 2**22, 200, 10_000
"""A file's head, which tells what its headers are where it can't be read twice."""

_FIELD = re.compile(r"""(?<![^\s|;,\[])(label|group|split|fold) ?= ?(?:"([^"]*)"|([^\s|;,\]]*))""", re.IGNORECASE)
_BARE_WORD = re.compile(r"(?:[;,]|,?\s+)([^\s|;,=\[\]]++)(?! ?=)")
_NOT_A_LETTER = re.compile(r"[^A-Za-z*.-]")
_CAPITALS = bytes(0 if _NOT_A_LETTER.match(chr(code)) else code for code in range(256)).upper()
_WHITE_SPACE = string.whitespace.encode()


@dataclass(frozen=True)
class Fasta:
    """The headers are `labelled` if they are labels, and `named` if their first words are ids."""

    path: Path
    named: bool
    labelled: bool
    marked: bool
    kind: ClassVar[Kind] = "biosequence"

    @classmethod
    def open(cls, path: Path, request: Request, whole: bool = False) -> Self:
        """Judge the headers by those of the head, or of the `whole` file."""
        headers: Counter[str] = Counter()
        for count, (place, header, _) in enumerate(_records(Span(path)), start=1):
            headers[header] += 1
            if not whole and count >= (FEWEST_HEADERS if place.offset > HEAD_BYTES else MOST_HEADERS):
                break
        if not headers:
            raise no_items_error(path)
        # A name belongs to one sequence, and a label to many. A small test file may only repeat the training file's.
        labelled = not any(map(_FIELD.search, headers)) and (
            2 * len(headers) <= headers.total() or headers.keys() <= request.classes
        )
        named = not labelled and len({_name(header) for header in headers} - {""}) == headers.total()
        return cls(path, named, labelled, marked=not request.predicting)

    def records(self, start: int = 0, stop: int | None = None) -> Iterator[Record]:
        for place, header, body in _records(Span(self.path, start, stop)):
            if not (sequence := _capitals(body) or _without_notes(body, place)):
                raise InputError(f"{place}: >{header[:50]} has no sequence. Add it, or remove the header.")
            marks: tuple[str, ...] = (header if self.labelled else "", "", "", "")
            if self.marked and "=" in header:
                marks = _fields(header, marks, place)
            yield Record(place, _name(header) if self.named else "", sequence, marks)

    def record_start(self, offset: int) -> int:
        for block in blocks(Span(self.path, line_start(self.path, offset))):
            if (start := _next_header(block.text, 0)) < len(block.text):
                return block.place(block.text.count("\n", 0, start)).offset
        return block.place(block.used).offset


def read_fasta(file: File, request: Request) -> Iterator[Entry]:
    return read_strings(file, Fasta.open(file.path, request, whole=not request.predicting))


def letters(text: str, where: object) -> str:
    """Return a sequence in upper case, without white space."""
    if sequence := _capitals(text):
        return sequence
    text = "".join(text.split())
    if other := _NOT_A_LETTER.search(text):
        raise InputError(f"{where}: {other[0]!r} can't be in a biosequence. Use only the letters A to Z, and * . -")
    return text.upper()


def is_nucleotides(text: str) -> bool:
    return text.isascii() and not text.encode().translate(None, b"ACGTUNacgtun\n")


def is_prose(text: str) -> bool:
    """Whether white space parts words. A sequence may be wrapped, or written as single letters or in tens."""
    words = text.split()
    return any(1 < len(word) < 10 for word in words[:-1]) and not is_nucleotides("".join(words))


def are_biosequences(strings: Sequence[str]) -> bool:
    """Whether strings of unknown kind are letters of one case, and nucleotides, capitals or longer than words."""
    text = "".join(strings)
    if _NOT_A_LETTER.search(text):
        return False
    return text.isupper() or (text.islower() and (is_nucleotides(text) or len(text) >= 25 * len(strings)))


def _capitals(text: str) -> str:
    """The quick way to `letters`. It gives nothing unless the text is all letters and ASCII's white space."""
    data = text.encode().translate(_CAPITALS, _WHITE_SPACE)
    return "" if b"\0" in data else data.decode()


def _without_notes(body: str, header: Place) -> str:
    return "".join(
        letters(text, Place(header.span, index, header.offset))
        for index, text in enumerate(body.split("\n"), start=header.index + 1)
        if not _is_note(text)
    )


def _is_note(text: str) -> bool:
    return text.lstrip()[:1] in ";#"


def _name(header: str) -> str:
    return "".join((_FIELD.sub("", header) if "=" in header else header).split()[:1]).rstrip("|;,")


def _fields(header: str, others: tuple[str, ...], place: Place) -> tuple[str, ...]:
    marks = list(others)
    for field in _FIELD.finditer(header):
        mark, quoted, plain = field.groups()
        if plain and mark.lower() != "split" and (word := _BARE_WORD.match(header, field.end())):
            raise InputError(
                f"{place}: {word[1][:50]!r} may be part of the {mark} {plain[:50]!r}, or start a description. "
                f'Put the whole value in double quotes, as {mark}="a b", or | before a description.'
            )
        marks[MARKS.index(mark.casefold())] = quoted or plain or ""
    return tuple(marks)


def _next_header(text: str, start: int) -> int:
    """Return where the next line with > at its front starts, or else where the text ends."""
    while (mark := text.find(">", start)) >= 0:
        if not text[(line := text.rfind("\n", 0, mark) + 1) : mark].strip():
            return line
        start = text.find("\n", mark)
    return len(text)


def _records(span: Span) -> Iterator[tuple[Place, str, str]]:
    """Yield each header, and the lines below it."""
    for block in blocks(span):
        text = block.text
        start = _next_header(text, 0)
        above = text[:start].split("\n")
        if stray := [line for line, note in enumerate(above) if not _is_note(note)]:
            raise InputError(f"{block.place(stray[0])}: FASTA starts with a header. Add a line such as >name above.")
        line = len(above) - 1
        while start < len(text):
            below = text.find("\n", start) + 1
            end = _next_header(text, below)
            if end == len(text) and not block.last:
                block.used = line
                break
            yield block.place(line), text[start:below].strip()[1:].strip(), text[below:end]
            start, line = end, line + 1 + text.count("\n", below, end)
