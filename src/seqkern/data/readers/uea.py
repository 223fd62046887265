"""The `.ts` format of the UEA archive, sktime and aeon."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from seqkern.data.readers.entry import Entry, File, Request, frames
from seqkern.data.readers.lines import read_lines, read_numbers
from seqkern.errors import InputError

_STAMPED = re.compile(r"\(([^()]*),([^(),]*)\)")


@dataclass(frozen=True)
class _Header:
    """What the lines before `@data` promise. `classes` maps the folded labels to their spelling there."""

    stamped: bool
    labelled: bool
    targets: bool
    classes: dict[str, str]
    dims: int | None
    length: int | None


def read_uea(file: File, request: Request) -> Iterator[Entry]:
    path = file.path
    lines = ((line, text.strip()) for line, text in read_lines(path) if text.lstrip()[0] not in "#%")
    header = _read_header(path, lines)
    for count, (line, text) in enumerate(lines, start=1):
        label = ""
        if header.labelled or header.targets:
            text, _, last = text.rpartition(":")
            if not text or last.count(",") > 1:
                raise InputError(
                    f"{path}, line {line}: the series has no label after a colon. Add it, or if no series has one, "
                    "write `@classLabel false`. If the file is cut off, copy it again."
                )
            if not request.predicting:
                label = _label(last.strip(), header, path, line) if header.labelled else last.strip()
        parts = _unstamped(text, path, line) if header.stamped else [part.split(",") for part in text.split(":")]
        _check_shape(parts, header, path, line)
        values = read_numbers([cell for part in parts for cell in part], path, line).reshape(len(parts), -1)
        series = frames(np.ascontiguousarray(values.T), path, f"line {line}: item {count}")
        yield Entry(f"{file.name}:{count}", "series", series, path, f"line {line}", label)


def _read_header(path: Path, lines: Iterator[tuple[int, str]]) -> _Header:
    tags: dict[str, list[str]] = {}

    def flag(tag: str) -> bool:
        return [word.lower() for word in tags.get(tag, [])[:1]] == ["true"]

    def count(tag: str) -> int | None:
        word = "".join(tags.get(tag, []))
        return int(word) if word.isdecimal() else None

    for line, text in lines:
        tag, *words = text.split()
        if tag.lower() == "@data":
            if tags.keys().isdisjoint(("@classlabel", "@targetlabel")):
                raise InputError(f"{path}, line {line}: add `@classLabel true` or `@classLabel false` above @data.")
            return _Header(
                stamped=flag("@timestamps"),
                labelled=flag("@classlabel"),
                targets=flag("@targetlabel"),
                classes={name.casefold(): name for name in tags.get("@classlabel", [])[1:]}
                | {name: name for name in tags.get("@classlabel", [])[1:]},
                dims=1 if flag("@univariate") else count("@dimensions"),
                length=count("@serieslength") if flag("@equallength") else None,
            )
        if not tag.startswith("@"):
            raise InputError(
                f"{path}, line {line}: {text[:30]!r} comes before @data. Put a line `@data` above the first series, "
                "and start a comment with #."
            )
        tags[tag.lower()] = words
    raise InputError(f"{path} has no line `@data`, so it is not in the .ts format. Copy it again, or rename it.")


def _label(cell: str, header: _Header, path: Path, line: int) -> str:
    if cell in ("", "?") or not header.classes:
        return "" if cell == "?" else cell
    if label := header.classes.get(cell) or header.classes.get(cell.casefold()):
        return label
    raise InputError(
        f"{path}, line {line}: the label {cell[:50]!r} is not in @classLabel. Correct it, or add it there."
    )


def _unstamped(text: str, path: Path, line: int) -> list[list[str]]:
    parts = [_STAMPED.findall(part) for part in re.split(r"(?<=\))\s*:", text)]
    stamps = {tuple(stamp.strip() for stamp, _ in part) for part in parts}
    if len(stamps) > 1 or not parts[0] or _STAMPED.sub("", text).strip(",: "):
        raise InputError(
            f"{path}, line {line}: write each value as (time,value), with the same times in all dimensions."
        )
    return [[value for _, value in part] for part in parts]


def _check_shape(parts: list[list[str]], header: _Header, path: Path, line: int) -> None:
    lengths = set(map(len, parts))
    if header.dims and len(parts) != header.dims:
        fault = f"has {len(parts)} dimensions, but the header says {header.dims}"
    elif len(lengths) > 1:
        fault = f"has dimensions of {min(lengths)} and of {max(lengths)} values"
    elif header.length and lengths != {header.length}:
        fault = f"has {min(lengths)} frames, but the header says {header.length}"
    else:
        return
    raise InputError(f"{path}, line {line}: the series {fault}. Correct the row or the header.")
