import pytest

from seqkern.features.text import has_stemmer, stems


@pytest.mark.parametrize(
    ("text", "language", "expected"),
    [
        ("The Cantons' rights, protected!", "en", "the canton right protect"),
        ("L\N{RIGHT SINGLE QUOTATION MARK}eau des sous-sols", "French", "l eau de sous sol"),
        ("Die Kan\N{SOFT HYPHEN}tone\r\n  (Art. 3)", "de-CH", "die kanton art 3"),
        ("Ils chantuns e\N{COMBINING GRAVE ACCENT}n suverans.", "rm", "ils chantuns èn suverans"),
        ("हिन्दी, ภาษาที่ 中文。", "unknown", "हिन्दी ภาษาที่ 中 文"),
        ("İL KIZ", "tr", "il k\N{LATIN SMALL LETTER DOTLESS I}z"),
        ("… _ ❤\N{VARIATION SELECTOR-16}", "en", ""),
        ("", "it", ""),
    ],
)
def test_stems(text, language, expected):
    assert stems(text, language) == expected


def test_which_languages_have_a_stemmer():
    assert all(map(has_stemmer, ["en", "fr", "German", "IT", "nb"]))
    assert not any(map(has_stemmer, ["rm", "zh", "porter", "Vèneto", ""]))
