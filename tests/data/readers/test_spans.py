import gzip
import random
import sys
import unicodedata
from pathlib import Path
from unittest import mock

import pytest
from hypothesis import given
from hypothesis import strategies as st

from seqkern.data.readers import spans
from seqkern.data.readers.spans import Span, line_start, placed_lines, unpacked_size


@given(st.text("ae\r\n\u0301\u2019\u2001\u212b\u1100\u1161", max_size=40), st.integers(1, 9), st.integers(0, 120))
def test_lines_and_their_places_from_any_offset(tmp_path_factory, text, size, offset):
    path = tmp_path_factory.getbasetemp() / "lines.txt"
    path.write_bytes(data := text.encode())
    offset, lines = min(offset, len(data)), data.splitlines(keepends=True)
    starts = [sum(map(len, lines[:count])) for count in range(len(lines) + 1)]
    cut = line_start(path, offset)
    assert cut == min(start for start in starts if start >= offset)
    with mock.patch.object(spans, "BLOCK_BYTES", size):
        halves = (Span(path, 0, cut), Span(path, cut))
        found = [(place.line, place.offset, line) for span in halves for place, line in placed_lines(span)]
    texts = [unicodedata.normalize("NFC", line.decode().rstrip("\r\n")) + "\n" for line in lines]
    assert found == list(zip(range(1, len(lines) + 1), starts, texts, strict=False))


def test_what_is_taken_for_nfc_neither_changes_nor_joins():
    taken = [chr(code) for code in range(0x3000) if spans._is_nfc(f"{chr(code):<40}".encode())]
    assert {"é", "\u2019", "€"} <= set(taken)
    parts = (unicodedata.decomposition(chr(code)).split() for code in range(min(sys.maxunicode, 0x30000)))
    joining = {chr(int(pair[1], 16)) for pair in parts if len(pair) == 2 and pair[0][0] != "<"}
    assert joining.isdisjoint(taken)
    assert all(unicodedata.is_normalized("NFC", letter) and not unicodedata.combining(letter) for letter in taken)


@pytest.mark.parametrize("members", [1, 40])
def test_a_gzipped_file_s_size_is_estimated_from_its_head(write, members):
    member = gzip.compress(random.Random(0).randbytes(8_000_000 // members).hex().encode(), compresslevel=1)
    Path("a.gz").write_bytes(member * members)
    assert unpacked_size(Path("a.gz")) == pytest.approx(16_000_000, rel=0.1)
