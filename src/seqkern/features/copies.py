"""The key that an item shares with its copies, on every route."""

import hashlib
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from typing import Any, Self

import numpy as np

from seqkern.data.dataset import Kind
from seqkern.features.text import is_letter

BLANK = 0
"""The key of an empty text or a silent recording. Such items tell a model nothing, so they count as distinct."""
NUCLEOTIDE_SHARE = 0.9  # of the letters, which leaves room for ambiguity codes

_ASCII = bytes(range(128))
_ASCII_LOWER = bytes(range(256)).lower()
_ASCII_OTHERS = bytes(code for code in _ASCII if not is_letter(chr(code)))
_COMPLEMENTS = bytes.maketrans(b"ACGTRYKMBVDH", b"TGCAYRMKVBHD")
_TURKISH = {"\N{LATIN SMALL LETTER DOTLESS I}": "i", "\N{COMBINING DOT ABOVE}": ""}  # so that all four i's are one


@dataclass(frozen=True)
class CopyKey:
    """Ignores a text's case, spaces and punctuation, the strand of `nucleotides`, and zeros at a recording's ends."""

    kind: Kind
    nucleotides: bool = False

    @classmethod
    def of(cls, kind: Kind, some: Iterable[Any]) -> Self:
        """Tell nucleotides from proteins by `some` items together, since a short peptide can be spelt like DNA."""
        letters = "".join(some).encode() if kind == "biosequence" else b""
        return cls(kind, len(letters.translate(None, b"ACGTUN-.")) < (1 - NUCLEOTIDE_SHARE) * len(letters))

    def __call__(self, item: Any, stems: str = "") -> int:
        """Return a number of 64 bits. Give a text's `stems` where the study uses them."""
        if self.kind == "text":
            content = _letters(stems or item) or item.strip().encode()
        elif self.kind == "biosequence":
            content = _either_strand(item) if self.nucleotides else item.encode()
        else:
            values = _trimmed(item) if self.kind == "audio" else item
            content = (values + 0.0).tobytes()  # Adding zero turns a negative zero into a positive one.
        return int.from_bytes(hashlib.sha256(content).digest()[:8]) if content else BLANK


def _letters(text: str) -> bytes:
    """Return the letters and digits in lower case. Bytes are translated many times quicker than a string is."""
    letters = unicodedata.normalize("NFC", text).encode().translate(_ASCII_LOWER, _ASCII_OTHERS)
    for old, new in filter(None, map(_change, set(letters.translate(None, _ASCII).decode()))):
        letters = letters.replace(old, new)
    return letters


@cache
def _change(character: str) -> tuple[bytes, bytes] | None:
    kept = "".join(_TURKISH.get(c, c) for c in character.casefold()) if is_letter(character) else ""
    return None if kept == character else (character.encode(), kept.encode())


def _either_strand(sequence: str) -> bytes:
    strand = sequence.encode().replace(b"U", b"T")
    return min(strand, strand.translate(_COMPLEMENTS)[::-1])


def _trimmed(waveform: np.ndarray) -> np.ndarray:
    sounding = np.flatnonzero(waveform)
    return waveform[sounding[0] : sounding[-1] + 1] if sounding.size else waveform[:0]
