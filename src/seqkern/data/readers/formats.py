"""Which reader a file's name calls for."""

from collections.abc import Iterator
from pathlib import Path

from seqkern.data.readers.entry import Entry, File, Request, Segment, no_items_error
from seqkern.data.readers.fasta import read_fasta
from seqkern.data.readers.jsonl import read_jsonl
from seqkern.data.readers.lines import is_gzipped, read_text
from seqkern.data.readers.npy import read_npy
from seqkern.data.readers.uea import read_uea
from seqkern.errors import InputError
lazy from seqkern.data.readers.tables import read_table

SUFFIXES = {
    "audio": (".wav", ".wave", ".flac", ".sph", ".nist"),
    "uea": (".ts",),
    "table": (".csv", ".tsv", ".xlsx", ".xlsm", ".xls", ".ods", ".numbers"),
    "npy": (".npy",),
    "text": (".txt",),
    "jsonl": (".jsonl", ".ndjson"),
    "fasta": (".fasta", ".fa", ".fna", ".faa", ".fas", ".ffn", ".fsa"),
}
KINDS = {
    "audio": "audio", "uea": "series", "table": "series", "npy": "series", "text": "text", "jsonl": "text",
    "fasta": "biosequence",
}  # fmt: skip
"""The kind of each format's files in a folder."""

KNOWN = ".wav, .flac, .sph, .ts, .csv, .tsv, .npy, .txt, .jsonl and .fasta"
_FORMATS = {suffix: name for name, suffixes in SUFFIXES.items() for suffix in suffixes}


def unzipped(path: Path) -> Path:
    return path.with_suffix("") if is_gzipped(path) else path


def format_of(path: Path) -> str | None:
    name = _FORMATS.get(unzipped(path).suffix.lower())
    return None if name in ("audio", "npy") and is_gzipped(path) else name


def read_file(file: File, request: Request) -> Iterator[Entry]:
    """Yield a file's items, of which there must be one or more."""
    entries = _entries(file, request)
    if (first := next(entries, None)) is None:
        raise no_items_error(file.path)
    yield first
    yield from entries


def _entries(file: File, request: Request) -> Iterator[Entry]:
    path = file.path
    name = format_of(path)
    if name == "audio":
        return iter([Entry(file.name, "audio", Segment(), path)])
    if name == "text" and request.kind != "series":
        text = read_text(path).strip()
        if not (request.kind == "biosequence" and text.startswith(">")):
            return iter([Entry(file.name, "text", text, path)])
        name = "fasta"
    if name in ("table", "text"):
        return read_table(file, request, read_file)
    if name is None:
        raise InputError(f"{path} is in no known format. Convert or rename it: the formats are {KNOWN}.")
    return {"uea": read_uea, "npy": read_npy, "jsonl": read_jsonl, "fasta": read_fasta}[name](file, request)
