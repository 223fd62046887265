"""The first items of a few files, which stand for a corpus."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

from seqkern.data.large.size import HEAD_BYTES, spread
from seqkern.data.large.sources import FORMATS, Source, open_strings
from seqkern.data.readers.checks import settle_split
from seqkern.data.readers.entry import Entry, File, Request
from seqkern.data.readers.folders import Member, Part, are_flat_fasta, file_label, members_of
from seqkern.data.readers.formats import format_of
from seqkern.data.readers.lines import is_gzipped
from seqkern.data.readers.spans import unpacked_size
from seqkern.data.readers.strings import Strings, as_entry
from seqkern.errors import InputError

HEAD_ITEMS = 2000


@dataclass(frozen=True)
class Head:
    """A file's first `entries`, which fill `used` of the bytes that it has once `unpacked`."""

    entries: list[Entry]
    used: int
    unpacked: int

    @classmethod
    def read(cls, source: Source, strings: Strings) -> Self:
        entries: list[Entry] = []
        unpacked = unpacked_size(source.file.path)
        for record in strings.records():
            if entries and (record.place.offset > HEAD_BYTES or len(entries) == HEAD_ITEMS):
                return cls(entries, record.place.offset, max(unpacked, record.place.offset))
            entry = as_entry(record, source.id(record), strings.kind)
            entry.label = source.label or entry.label
            entry.split = settle_split(entry.split, source.split, record.place)
            entries.append(entry)
        return cls(entries, unpacked, unpacked)


@dataclass(frozen=True)
class Survey:
    """The files of a `Part`, their `size` on disk, their first `entries`, and estimates of `items` and `letters`."""

    sources: list[Source]
    entries: list[Entry]
    size: int
    items: float
    letters: float

    @classmethod
    def of(cls, part: Part, request: Request) -> Self | None:
        """Return nothing unless the files hold many strings each."""
        folder = part.path.is_dir()
        members = members_of(part.path, part.prefix, request) if folder else [Member(File(part.path, part.path.name))]
        if any(format_of(member.file.path) not in FORMATS for member in members):
            return None
        sources = [Source(member.file, request, member.label, part.split, _size(member.file)) for member in members]
        size, heads = sum(source.weight for source in sources), []
        for source in (sample := spread(sources)):
            if (strings := open_strings(source.file, request)) is None:
                return None
            heads.append(Head.read(source, strings))
        entries = [entry for head in heads for entry in head.entries]
        if are_flat_fasta(members) and len(entries) > len(heads) and not any(entry.label for entry in entries):
            sources = [replace(source, label=file_label(source.file.path)) for source in sources]
            for entry in entries:
                entry.label = file_label(entry.path)
        sources = _unpacked(sources, sample, heads)
        scale = sum(source.weight for source in sources) / sum(head.unpacked for head in heads)
        shares = [(entry, scale * head.unpacked / head.used) for head in heads for entry in head.entries]
        items = sum(share for _, share in shares)
        return cls(sources, entries, size, items, sum(share * len(str(entry.item)) for entry, share in shares))


def _size(file: File) -> int:
    """An empty file counts as a byte, so that one part opens it, and refuses it."""
    try:
        return max(1, file.path.stat().st_size)
    except OSError as error:
        raise InputError(
            f"{file.path} can't be opened: {error.strerror}. Check the path and its permissions."
        ) from None


def _unpacked(sources: list[Source], sample: Sequence[Source], heads: Sequence[Head]) -> list[Source]:
    """Weigh the gzipped files by how much those of the sample grow."""
    pairs = [(s.weight, head.unpacked) for s, head in zip(sample, heads, strict=True) if is_gzipped(s.file.path)]
    packed, unpacked = map(sum, zip(*pairs or [(1, 3)], strict=True))
    return [
        replace(source, weight=max(1, source.weight * unpacked // packed)) if is_gzipped(source.file.path) else source
        for source in sources
    ]
