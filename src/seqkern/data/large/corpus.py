"""A corpus of strings that jobs read in independent parts, with flat memory."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Self

lazy import pandas as pd

from seqkern.atomic import PathLike
from seqkern.data.dataset import About, Kind
from seqkern.data.large.heads import Survey
from seqkern.data.large.marks import Marker
from seqkern.data.large.sources import Source, open_strings
from seqkern.data.readers.checks import check_distinct, settle_marks
from seqkern.data.readers.dispatch import checked_request, data_name, inferred_kind
from seqkern.data.readers.entry import Entry
from seqkern.data.readers.fasta import Fasta, is_nucleotides, letters
from seqkern.data.readers.folders import parts_with_test
from seqkern.data.readers.lines import is_gzipped
from seqkern.data.readers.strings import Record, Strings
from seqkern.errors import InputError

CHUNK_ITEMS, CHUNK_LETTERS = 2048, 8_000_000


@dataclass(frozen=True)
class LargeCorpus:
    """`marks` tells which of label, group, split and fold the items have. `items` and `letters` are estimates.

    `size` is the bytes on disk, and `most_parts` is about how many parts can have work.
    """

    about: About
    marks: tuple[str, ...]
    items: int
    letters: int
    size: int
    most_parts: int
    _sources: list[Source] = field(repr=False)
    _head: list[Entry] = field(repr=False)
    _ids_clash: bool = field(repr=False)

    @classmethod
    def open(
        cls,
        data: PathLike,
        test: PathLike | None = None,
        kind: Kind | None = None,
        columns: Mapping[str, str] | None = None,
    ) -> Self | None:
        """Take what `read_data` takes, and read only the heads of a few files.

        Return nothing unless the data are tables of strings, JSON Lines or FASTA.
        """
        request = checked_request(kind, columns)
        if kind in ("audio", "series"):
            return None
        surveys: list[Survey] = []
        head: list[Entry] = []
        path, clash = Path(data).expanduser(), False
        for part in parts_with_test(path, None if test is None else Path(test).expanduser()):
            survey = Survey.of(part, replace(request, classes=frozenset(entry.label for entry in head)))
            if survey is None:
                return None
            clash |= not {entry.id for entry in head}.isdisjoint(entry.id for entry in survey.entries)
            head += survey.entries
            surveys.append(survey)
        for entry in head if clash else ():
            entry.id = f"{entry.split}/{entry.id}"
        about = About(kind or inferred_kind(head), data_name(path))
        marks = tuple(settle_marks(head))
        check_distinct(head)
        sources = [source for survey in surveys for source in survey.sources]
        items, size = round(sum(survey.items for survey in surveys)), sum(survey.size for survey in surveys)
        plain = [source.weight for source in sources if not is_gzipped(source.file.path)]
        most_parts = len(sources) - len(plain) + items * sum(plain) // sum(source.weight for source in sources)
        count = round(sum(survey.letters for survey in surveys))
        return cls(about, marks, items, count, size, max(most_parts, len(sources)), sources, head, clash)

    def read(self, part: int, parts: int) -> Iterator[tuple[pd.DataFrame, list[str]]]:
        """Yield the items of one of `parts` shares, counted from 0, as tables of `id` and `marks`, and strings."""
        if not 0 <= part < parts:
            raise InputError(f"There is no part {part} of {parts}. Count them from 0.")
        items, marker = self._items(part, parts), Marker(self.marks, self._head)
        while True:
            rows, texts, size = [], [], 0
            settled: dict[tuple, list[str]] = {}
            for source, record in items:
                name = f"{source.split}/{source.id(record)}" if self._ids_clash else source.id(record)
                cells = (source.label, *record.marks[1:]) if source.label else record.marks
                if (marks := settled.get((cells, source.split))) is None:
                    marks = settled[cells, source.split] = marker.settle(cells, source.split, name, record.place)
                rows.append((name, *marks))
                texts.append(record.text)
                if (size := size + len(record.text)) >= CHUNK_LETTERS or len(texts) == CHUNK_ITEMS:
                    break
            if not texts:
                return
            yield pd.DataFrame(rows, columns=["id", *self.marks], dtype=str), texts

    def _items(self, part: int, parts: int) -> Iterator[tuple[Source, Record]]:
        total = sum(source.weight for source in self._sources)
        low, high = total * part // parts, total * (part + 1) // parts
        for source in self._sources:
            if source.takes_part(low, high):
                strings = _strings(source)
                unchecked = self.about.kind == "biosequence" and not isinstance(strings, Fasta)
                guessed = unchecked and source.request.kind is None and strings.kind == "text"
                for record in source.records(strings, low, high):
                    if guessed and not is_nucleotides(record.text):
                        raise InputError(
                            f"{record.place} is text, but the first items are nucleotides. Set `kind` to text or "
                            "to biosequence."
                        )
                    if unchecked:
                        record.text = letters(record.text, record.place)
                    yield source, record
            low, high = low - source.weight, high - source.weight


def _strings(source: Source) -> Strings:
    if (strings := open_strings(source.file, source.request)) is None:
        raise InputError(
            f"{source.file.path} has no column text or sequence, but other files have one. Name the columns alike, "
            "or move the file away."
        )
    return strings
