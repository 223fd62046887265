import json
import re
from difflib import SequenceMatcher

import pytest

from seqkern.data.corpora import swiss
from seqkern.errors import InputError


@pytest.fixture(scope="module")
def dataset(shared_data, tmp_path_factory):
    return swiss.load(tmp_path_factory.mktemp("swiss"), [*swiss.LANGUAGES, "Romansh"])


@pytest.fixture(scope="module")
def texts(dataset):
    return dict(zip(dataset.table["id"], dataset.items, strict=True))


def test_every_language_has_195_articles_under_six_titles(dataset):
    assert list(dataset.table["language"].unique()) == ["en", "fr", "de", "it", "rm"]
    for _, part in dataset.table.groupby("language"):
        assert part["group"].tolist() == [str(number) for number in range(1, 196)]
        assert part.groupby("label").size().to_dict() == {
            "Title 1 General Provisions": 6,
            "Title 2 Fundamental Rights": 35,
            "Title 3 Confederation, Cantons and Communes": 94,
            "Title 4 The People and the Cantons": 7,
            "Title 5 Federal Authorities": 49,
            "Title 6 Revision of the Federal Constitution": 4,
        }
    chapters = dataset.table.set_index("id")["chapter"]
    assert chapters[["de:6", "de:54", "de:195"]].tolist() == ["", "Chapter 2 Powers", "Chapter 1 Revision"]


def test_headings_page_furniture_and_line_ends_leave_no_trace(texts):
    assert texts["en:3"].endswith("not vested in the Confederation.")
    assert texts["de:92"].startswith("Das Post- und Fernmeldewesen")
    assert texts["en:139"].startswith("Any 100,000 persons")  # its heading has two lines
    assert texts["de:6"].endswith("Gesellschaft bei.")  # a Title follows
    assert not [name for name, text in texts.items() if re.search(r"\ufffe|\b101\b|Art\. \d+[a-z]? [A-Z]", text)]


@pytest.mark.parametrize("language", swiss.LANGUAGES)
def test_the_text_matches_an_independent_later_edition(texts, shared_data, language):
    path = shared_data.parent / "swiss-crosscheck.json"
    if not path.is_file():
        pytest.skip("needs swiss-crosscheck.json beside the SEQKERN_DATA folder")
    differing = []
    articles = json.loads(path.read_text("utf-8"))
    for article in articles:
        pair = texts[f"{language}:{article['article']}"], article["text"][language]
        ours, theirs = (re.findall(r"\w+", text.lower()) for text in pair)
        if SequenceMatcher(None, ours, theirs, autojunk=False).ratio() < 0.9:
            differing.append(article["article"])
    assert len(articles) == 195
    assert differing in ([], [118])


def test_english_labels_come_without_the_english_text(shared_data, tmp_path):
    table = swiss.load(tmp_path, ["IT", "German"]).table
    assert table.iloc[0].tolist() == ["it:1", "it", "1", "Title 1 General Provisions", ""]
    assert len(table) == 390


def test_an_unknown_language_is_refused_before_any_download(tmp_path, monkeypatch):
    monkeypatch.setenv("SEQKERN_DATA", str(tmp_path))
    with pytest.raises(InputError, match=r"no text in es\. Choose `languages` from en, fr, de, it, rm"):
        swiss.load(tmp_path, ["en", "Spanish"])
