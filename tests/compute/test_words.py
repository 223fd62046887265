import sys

import pytest
from reference.strings import strings

from seqkern.compute.words import encode_words

EVERY_LETTER = "".join(map(chr, range(sys.maxunicode + 1)))


@pytest.mark.parametrize(
    "texts",
    [
        [""],
        ["a"],
        ["", " ", "a b", "", "c"],
        ["a", "b"] * 8,
        strings(200, "ab\0😀 \n", (0, 60)),
        ["x".join(EVERY_LETTER)],
    ],
    ids=["empty", "one letter", "blanks", "as many words as fit", "random", "every letter"],
)
def test_words_are_those_of_split_numbered_as_they_first_appear(texts):
    runs, words = encode_words(texts)
    assert words == list(dict.fromkeys(" ".join(texts).split()))
    assert runs.alphabet == len(words)
    for text, start, length in zip(texts, runs.starts, runs.lengths, strict=True):
        assert [words[number] for number in runs.letters[start : start + length]] == text.split()
