import pandas as pd
import pytest

from seqkern.data.dataset import About
from seqkern.data.parallel import parallel_dataset, read_parallel
from seqkern.errors import InputError

ABOUT = About("text", "corpus")
IDS = [str(number) for number in range(1, 13)]


def rows(languages=("fr", "en", "de")):
    cells = [(i, language, f"{language} text {i}", "AB"[int(i) % 2]) for i in IDS for language in languages]
    return pd.DataFrame(cells, columns=["id", "language", "text", "label"])


def changed(column, value, article="3", language="de"):
    table = rows()
    table.loc[(table["id"] == article) & table["language"].str.match(language), column] = value
    return table


def test_shuffled_rows_are_aligned_language_by_language():
    shuffled = rows().sample(frac=1, random_state=0)
    dataset = parallel_dataset(shuffled, ABOUT, ["de", "EN", "French"])
    table = dataset.table
    assert list(table) == ["id", "language", "group", "label"]
    assert table["id"].tolist() == [f"{code}:{i}" for code in ("de", "en", "fr") for i in shuffled["id"].unique()]
    assert dataset.items == [name.replace(":", " text ") for name in table["id"]]
    assert table["label"].tolist() == ["AB"[int(i) % 2] for i in table["group"]]


def test_english_comes_first_and_unknown_languages_stay_as_typed():
    table = rows(["de-CH", "Old Norse", "English"])
    table.loc[4, "language"] = "old norse"
    assert list(parallel_dataset(table, ABOUT).table["language"].unique()) == ["en", "de", "Old Norse"]


def test_a_label_in_one_language_counts_for_all_and_no_label_is_no_column():
    table = rows()
    table.loc[table["language"] != "de", "label"] = ""
    assert parallel_dataset(table, ABOUT, ["en", "fr"]).table["label"].tolist() == ["B", "A"] * 12
    assert "label" not in parallel_dataset(table.assign(label=""), ABOUT).table


def test_labels_that_differ_only_in_the_kind_of_space_are_one():
    table = rows().assign(label=["Title 1", "Title\xa01", "Title  1"] * 12)
    assert set(parallel_dataset(table, ABOUT).table["label"]) == {"Title 1"}


def test_a_gap_in_an_unused_language_does_no_harm():
    assert len(parallel_dataset(changed("text", ""), ABOUT, ["en", "fr"]).table) == 24


@pytest.mark.parametrize(
    ("table", "languages", "message"),
    [
        (rows().drop([8, 11]), None, "article 3, 4 is missing in de"),
        (changed("text", " "), None, "article 3 is empty in de"),
        (changed("id", "4"), None, "article 4 is repeated in de"),
        (rows(["en", "pt-BR", "pt-PT"]), None, "pt-BR, pt-PT are one language"),
        (changed("label", "C"), None, r"labels of article 3 differ between languages \(3 has 'B', 'C'\)"),
        (changed("label", "", language=".*"), None, "article 3 has no label"),
        (changed("id", ""), None, "no id in row 8"),
        (rows(["en"]), None, "en only.*at least 2 languages"),
        (rows(), ["en", "English"], "at least 2 languages"),
        (rows(), ["en", "Italian"], "no text in it. Choose `languages` from fr, en, de"),
        (rows()[:27], None, "too few articles.*at least 10"),
    ],
)
def test_errors_name_the_articles(table, languages, message):
    with pytest.raises(InputError, match=message):
        parallel_dataset(table, ABOUT, languages)


def test_a_file_from_a_spreadsheet(tmp_path):
    path, table = tmp_path / "charter.csv", rows()
    table.rename(columns=str.title).to_csv(path, sep=";", index=False, encoding="utf-8-sig", lineterminator="\r\n")
    dataset, expected = read_parallel(path), parallel_dataset(table, ABOUT)
    pd.testing.assert_frame_equal(dataset.table, expected.table)
    assert (dataset.items, dataset.about) == (expected.items, About("text", "charter.csv"))
    changed("language", "").to_csv(path, index=False)
    with pytest.raises(InputError, match=r"charter\.csv has no language in line 10"):
        read_parallel(path)
