import numpy as np
import pandas as pd
import pytest

import seqkern as sk
from seqkern.data.corpora import demo_text, swiss
from seqkern.features.text import stems
from seqkern.studies.parallel import classification, correlation, structure
from seqkern.studies.parallel.corpus import Parallel

KERNELS = {"words": sk.BagOfWords(), "2-mers": sk.Spectrum(2), "4-mers": sk.Spectrum(4)}


def prepared(dataset):
    texts = list(map(stems, dataset.items, dataset.table["language"], strict=True))
    return Parallel(dataset.table, texts, {name: kernel(texts) for name, kernel in KERNELS.items()}), texts


@pytest.fixture(scope="module")
def charter(tmp_path_factory):
    return prepared(demo_text.load(tmp_path_factory.mktemp("charter"), ["en", "de"]))


def test_language_splits_are_balanced_and_keep_translations_together(charter):
    corpus, _ = charter
    tested = np.isfinite(classification._language_trials(corpus, "svm", "de", 5, 0.0, seed=0))
    np.testing.assert_array_equal(*np.split(tested, 2, axis=1))
    assert set(tested.sum(axis=1)) == {2 * round(0.2 * corpus.count)}
    assert len({row.tobytes() for row in tested}) == 5


def test_flipping_training_labels_raises_the_error(charter):
    errors = [np.nanmean(classification._language_trials(charter[0], "fda", "de", 10, noise, 0)) for noise in (0, 0.5)]
    assert errors[0] < 0.02
    assert 0.3 < errors[1] < 0.7


def test_held_out_articles_are_not_found_when_the_pairing_is_random(charter):
    corpus, _ = charter
    order = np.r_[np.arange(corpus.count), corpus.count + np.random.default_rng(0).permutation(corpus.count)]
    shuffled = Parallel(
        corpus.table, corpus.texts, {name: gram[np.ix_(order, order)] for name, gram in corpus.grams.items()}
    )
    assert correlation.held_out(shuffled, seed=0)[1]["first_pct"].mean() < 25
    assert correlation.held_out(corpus, seed=0)[1]["first_pct"].mean() > 40


def test_word_weights_are_the_primal_form_of_the_components(charter, monkeypatch):
    corpus, texts = charter
    monkeypatch.setattr(correlation, "SHOWN_WORDS", 10**6)
    cca, _ = correlation.fit_cca(corpus.views("words"), seed=0)
    listed = correlation.heaviest_words(corpus, cca).query("component == 1 and language == 'en'")
    features, words = sk.BagOfWords().features(texts[: corpus.count])
    primal = features @ listed.set_index("word")["weight"][words].to_numpy()
    assert np.corrcoef(primal, correlation.projection(corpus, cca)["x"][: corpus.count])[0, 1] > 0.999


def test_a_foreign_text_is_the_most_unusual(charter):
    corpus, texts = charter
    texts = [*texts[:7], "zzyzx qwxq 9999 jjjj", *texts[8:]]
    unusual = structure.unusual(Parallel(corpus.table, texts, {"4-mers": sk.Spectrum(4)(texts)}))
    assert unusual["id"].iloc[0] == corpus.table["id"][7]


def test_repeated_articles_are_left_out_in_every_language(charter):
    corpus, texts = charter
    texts = [*texts[:-1], texts[-2]]
    distinct = Parallel(corpus.table, texts, corpus.grams).distinct()
    assert distinct.count == corpus.count - 1
    np.testing.assert_array_equal(distinct.view("words", "de"), corpus.view("words", "de")[:-1, :-1])


def test_the_swiss_constitution(shared_data, tmp_path):
    corpus, _ = prepared(swiss.load(tmp_path))
    errors = classification.language_errors(corpus, seed=0)
    assert len(errors) == 6
    assert errors["error_pct"].max() <= 1
    indices = structure.clusters(corpus, seed=0).set_index(["target", "method", "features"])
    assert indices.loc[("language", "spectral", "4-mers"), "adjusted_rand_index"] >= 0.99
    found = correlation.held_out(corpus, seed=0)[1].query("features == '4-mers'")
    pd.testing.assert_series_equal(found["n_test"], pd.Series(39, found.index, name="n_test"))
    assert found["first_pct"].mean() >= 95
