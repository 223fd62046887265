import numpy as np

from seqkern.data.corpora import demo_text


def test_forty_aligned_articles_under_four_titles(tmp_path):
    dataset = demo_text.load(tmp_path)
    assert list(dataset.table["language"].unique()) == ["en", "fr", "de", "it"]
    assert dataset.table.groupby(["language", "label"]).size().tolist() == [10] * 16
    assert all(200 <= len(text) <= 400 for text in dataset.items)
    sentences = np.reshape([text.count(".") for text in dataset.items], (4, 40))
    assert (sentences == sentences[0]).all()
    assert "model-written" in dataset.about.name
    assert "model-written" in dataset.about.credit


def test_languages_can_be_chosen(tmp_path):
    assert demo_text.load(tmp_path, ["Italian", "fr"]).table["id"][[0, 40]].tolist() == ["it:1", "fr:1"]
