import pytest

from seqkern.data.languages import CODES, NAMES, language_code, language_name


@pytest.mark.parametrize("typed", ["de", " DE ", "German", "deutsch", "deu", "de-CH", "de_DE", "de-Latn-CH"])
def test_names_and_tags_become_codes(typed):
    assert language_code(typed) == "de"


@pytest.mark.parametrize("typed", ["Klingon", "de_old", "en-v2", "xx-CH"])
def test_unknown_languages_stay_as_typed(typed):
    assert language_code(typed) == language_name(typed) == typed


def test_no_name_stands_for_two_languages():
    assert len(CODES) == sum(names.count(",") + 2 for names in NAMES.values())
    assert language_name("rm") == "Romansh"
