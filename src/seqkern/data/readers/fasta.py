"""FASTA files."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from seqkern.data.readers.entry import Entry, File, Request
from seqkern.data.readers.lines import read_lines
from seqkern.errors import InputError

_FIELD = re.compile(r"""(?<![^\s|;,\[])(label|group|split|fold) ?= ?(?:"([^"]*)"|([^\s|;,\]]*))""", re.IGNORECASE)
_BARE_WORD = re.compile(r"(?:[;,]|,?\s+)([^\s|;,=\[\]]++)(?! ?=)")
_NUCLEOTIDES = re.compile(r"[ACGTUN]*", re.IGNORECASE)
_NOT_A_LETTER = re.compile(r"[^A-Za-z*.-]")


def read_fasta(file: File, request: Request) -> Iterator[Entry]:
    path = file.path
    headers = Counter(text.strip()[1:].strip() for _, text in read_lines(path) if text.lstrip().startswith(">"))
    named = len({_name(header) for header in headers} - {""}) == headers.total()
    # A name belongs to one sequence, and a label to many. A small test file may only repeat the training file's.
    labelled = not any(map(_FIELD.search, headers)) and (
        2 * len(headers) <= headers.total() or headers.keys() <= request.classes
    )
    del headers
    for count, (line, header, sequence) in enumerate(_records(path), start=1):
        if not sequence:
            raise InputError(f"{path}, line {line}: >{header[:50]} has no sequence. Add it, or remove the header.")
        name = file.id(_name(header)) if named and not labelled else f"{file.name}:{count}"
        entry = Entry(name, "biosequence", sequence, path, f"line {line}", header if labelled else "")
        for field in () if request.predicting else _FIELD.finditer(header):
            mark, quoted, plain = field.groups()
            if plain and mark.lower() != "split" and (word := _BARE_WORD.match(header, field.end())):
                raise InputError(
                    f"{path}, line {line}: {word[1][:50]!r} may be part of the {mark} {plain[:50]!r}, or start a "
                    f'description. Put the whole value in double quotes, as {mark}="a b", or | before a description.'
                )
            setattr(entry, mark.lower(), quoted or plain)
        yield entry


def letters(text: str, where: str) -> str:
    """Return a sequence in upper case, without white space."""
    text = "".join(text.split())
    if other := _NOT_A_LETTER.search(text):
        raise InputError(f"{where}: {other[0]!r} can't be in a biosequence. Use only the letters A to Z, and * . -")
    return text.upper()


def is_nucleotides(text: str) -> bool:
    return bool(_NUCLEOTIDES.fullmatch(text.replace("\n", "")))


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


def _name(header: str) -> str:
    return "".join(_FIELD.sub("", header).split()[:1]).rstrip("|;,")


def _records(path: Path) -> Iterator[tuple[int, str, str]]:
    start, header = 0, ""
    parts: list[str] = []
    for line, raw in read_lines(path):
        text = raw.strip()
        if text.startswith(">"):
            if start:
                yield start, header, "".join(parts)
            start, header, parts = line, text[1:].strip(), []
        elif not text.startswith((";", "#")):
            if not start:
                raise InputError(f"{path}, line {line}: FASTA starts with a header. Add a line such as >name above.")
            parts.append(letters(text, f"{path}, line {line}"))
    if start:
        yield start, header, "".join(parts)
