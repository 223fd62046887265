"""A corpus's files, and the bytes of each that fall to a part."""

from collections.abc import Iterator
from dataclasses import dataclass

from seqkern.data.readers.contents import has_contents, open_sheet
from seqkern.data.readers.entry import File, Request
from seqkern.data.readers.fasta import Fasta
from seqkern.data.readers.formats import format_of
from seqkern.data.readers.jsonl import JsonLines
from seqkern.data.readers.lines import is_gzipped
from seqkern.data.readers.sheet import uncut_error
from seqkern.data.readers.strings import Record, Strings
from seqkern.data.readers.texts import TextTable

FORMATS = ("table", "jsonl", "fasta")


def open_strings(file: File, request: Request) -> Strings | None:
    """Return the reader of a file in one of `FORMATS`, or nothing if it is a table of something else."""
    form = format_of(file.path)
    if form == "table":
        known = has_contents(file.path, request.columns)
        return TextTable.of(open_sheet(file, request), request) if known else None
    return JsonLines.open(file, request) if form == "jsonl" else Fasta.open(file.path, request)


@dataclass(frozen=True)
class Source:
    """A file, how to read it, and the `label` and `split` of all its items, if any.

    `weight` is its share of the work: its bytes, or if it is gzipped, about as many as it unpacks to.
    """

    file: File
    request: Request
    label: str
    split: str
    weight: int

    def takes_part(self, low: int, high: int) -> bool:
        """Whether the range of its weight may hold items. A gzipped file goes to the range that holds its middle."""
        if is_gzipped(self.file.path):
            return low <= self.weight // 2 < high
        return max(low, 0) < min(high, self.weight)

    def records(self, strings: Strings, low: int, high: int) -> Iterator[Record]:
        """Yield the items of a range that takes part. Neighbouring ranges move their shared end alike."""
        if is_gzipped(self.file.path):
            return strings.records()
        start = strings.record_start(low) if low > 0 else 0
        stop = strings.record_start(high) if high < self.weight else self.weight
        if start > stop:
            raise uncut_error(f"{self.file.path}, near byte {stop:,}")
        return strings.records(start, stop if stop < self.weight else None)

    def id(self, record: Record) -> str:
        return self.file.id(record.id) if record.id else f"{self.file.name}@{record.place.offset}"
