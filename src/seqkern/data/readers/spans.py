"""Stretches of a UTF-8 file, read in blocks of whole lines whose byte offsets are known."""

import functools
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from seqkern.data.readers import lines
from seqkern.data.readers.lines import SAVE_AS, encoding_error, is_gzipped, opened, zero_byte_error
from seqkern.errors import InputError

BLOCK_BYTES = 2**18
_LONE_RETURN = re.compile(rb"\r(?!\n)")


@dataclass(frozen=True)
class Span:
    """The lines from the byte `start` up to `stop`, or to the end. A gzipped file's bytes count once unpacked."""

    path: Path
    start: int = 0
    stop: int | None = None

    @functools.cached_property
    def lines_above(self) -> int:
        """Far into a large file this takes long, so only messages ask for it."""
        count, left = 0, self.start
        with opened(self.path, "rb") as file:
            while left and (data := file.read(min(left, BLOCK_BYTES))):
                left -= len(data)
                halved = data.endswith(b"\r") and file.peek(1).startswith(b"\n")
                count += _with_line_feeds(data).count(b"\n") - halved
        return count


@dataclass(slots=True)
class Place:
    """The line that starts at the byte `offset`, below `index` others of the span. It prints as file and line."""

    span: Span
    index: int
    offset: int

    @property
    def line(self) -> int:
        return self.span.lines_above + self.index + 1

    def __str__(self) -> str:
        return f"{self.span.path}, line {self.line}"


@dataclass(slots=True)
class Block:
    """Lines that each end in a line feed. A reader lowers `used` to get the others again, with more after them."""

    span: Span
    index: int
    text: str
    offsets: np.ndarray
    last: bool
    used: int

    def place(self, line: int) -> Place:
        return Place(self.span, self.index + line, self.offsets.item(line))


def blocks(span: Span, size: int = 0, remedy: str = SAVE_AS, nfc: bool = True) -> Iterator[Block]:
    with opened(span.path, "rb") as file:
        offset, index, data, last = file.seek(span.start), 0, b"", False
        while not last:
            if len(data) > lines.MAX_CHARACTERS:
                raise InputError(
                    f"{Place(span, index, offset)}: the item takes more than {lines.MAX_CHARACTERS:,} bytes, which is "
                    "the limit. If a quote is left open, close it. Otherwise use a part of the item."
                )
            wanted = len(data) + max(size or BLOCK_BYTES, len(data))  # doubling keeps a long item's time linear
            data += file.read((wanted if span.stop is None else min(wanted, span.stop - offset)) - len(data))
            last = len(data) < wanted
            whole = _with_line_feeds(data if last else data[: max(data.rfind(b"\n"), data.rfind(b"\r", 0, -1)) + 1])
            size_read = len(whole)
            if whole and not whole.endswith(b"\n"):
                whole += b"\n"
            ends = np.flatnonzero(np.frombuffer(whole, np.uint8) == ord("\n")) + 1
            block = Block(span, index, "", np.append(0, ends.clip(max=size_read)) + offset, last, len(ends))
            block.text = _decoded(whole, block, remedy)
            if nfc and not block.text.isascii() and not _is_nfc(whole):
                block.text = unicodedata.normalize("NFC", block.text)
            yield block
            following = block.offsets.item(block.used)
            offset, index, data = following, index + block.used, data[following - offset :]


def placed_lines(span: Span, remedy: str = SAVE_AS, nfc: bool = True) -> Iterator[tuple[Place, str]]:
    for block in blocks(span, remedy=remedy, nfc=nfc):
        start = 0
        for line in range(block.used):
            end = block.text.find("\n", start) + 1
            yield block.place(line), block.text[start:end]
            start = end


def line_start(path: Path, offset: int) -> int:
    """Return the first offset from `offset` on at which a line starts or the file ends. The file is not gzipped."""
    if not offset:
        return 0
    with opened(path, "rt", encoding="latin-1", newline="") as file:  # a character a byte, and any line ending
        file.buffer.seek(offset - 1)
        return offset - 1 + len(file.readline(lines.MAX_CHARACTERS))


def unpacked_size(path: Path) -> int:
    """Return the file's bytes. Those of a gzipped file are estimated from how its head unpacks."""
    with opened(path, "rb") as file:
        size = path.stat().st_size
        if not is_gzipped(path):
            return size
        packed = unpacked = 0
        while data := file.read(2**14):
            # gzip reads ahead. It has used up most of what it had when it takes more.
            if packed and file.fileobj.tell() > packed and (packed >= 2**22 or unpacked >= 2**25):
                return size * unpacked // packed
            packed, unpacked = file.fileobj.tell(), unpacked + len(data)
        return unpacked


def _with_line_feeds(data: bytes) -> bytes:
    return _LONE_RETURN.sub(b"\n", data) if b"\r" in data else data


def _decoded(data: bytes, block: Block, remedy: str) -> str:
    try:
        text = (data.replace(b"\r", b"") if b"\r" in data else data).decode("utf-8")
    except UnicodeDecodeError as error:
        raise encoding_error(block.place(error.object.count(b"\n", 0, error.start)), remedy) from None
    if b"\0" in data:
        raise zero_byte_error(block.place(data.count(b"\n", 0, data.find(b"\0"))), remedy)
    return text if block.offsets[0] else text.removeprefix("\ufeff")


def _is_nfc(data: bytes) -> bool:
    """A quick test for Latin text: nothing below U+0300 or from U+2010 to U+20BF changes or joins another character."""
    codes = np.frombuffer(data, np.uint8)
    leads = np.flatnonzero(codes >= 0xCC)
    if len(leads) > len(codes) // 16:
        return False
    second, third = codes[leads + 1], codes[leads + 2]
    punctuation = (codes[leads] == 0xE2) & (second <= 0x82) & ((second > 0x80) | (third >= 0x90))
    return bool(punctuation.all())
