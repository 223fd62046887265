"""Which items are copies."""

import numpy as np
import pandas as pd
import pytest
import soundfile
from reference.leaks import saved_table

from seqkern.data.dataset import About, Dataset
from seqkern.data.readers.dispatch import read_data
from seqkern.studies.parallel.corpus import repeated
from seqkern.studies.splits import inner_splits, outer_splits, shared_groups


def originals(folder, kind, items, stemmed=False):
    dataset = Dataset(About(kind, "", language="en"), pd.DataFrame({"id": range(len(items))}).astype(str), items)
    table = saved_table(folder, dataset, stemmed)
    return table.get("original", table["id"]).astype(int).tolist()


@pytest.mark.parametrize("stemmed", [False, True])
@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        (["Don't stop, now!", "dont stop now", "DON\u2019T  STOP… «now»", "do stop now"], [0, 0, 0, 3]),
        (
            ["Été à Paris", "e\u0301te\u0301 a\u0300 paris.", "Straße", "STRASSE", "ILIK", "\u0131l\u0131k"],
            [0, 0, 2, 2, 4, 4],
        ),
        (["!!!", "???", "👍", "❤️", "✔️", "👍 "], [0, 1, 2, 3, 4, 2]),
        (["", "", " ", "a"], [0, 1, 2, 3]),
    ],
)
def test_case_and_punctuation_hide_no_copy(tmp_path, texts, expected, stemmed):
    assert originals(tmp_path, "text", texts, stemmed) == expected


def test_stems_make_copies_only_where_they_are_used(tmp_path):
    assert [originals(tmp_path, "text", ["dogs walked", "dog walks"], used) for used in (0, 1)] == [[0, 1], [0, 0]]


def test_a_reverse_complement_is_a_copy_except_among_proteins(tmp_path):
    sequences = ["AACGTTTGCR", "YGCAAACGTT", "AACGUUUGCR", "CGTTTGCAAA" * 3]
    assert originals(tmp_path, "biosequence", sequences) == [0, 0, 0, 3]
    assert originals(tmp_path, "biosequence", ["AACG", "CGTT", "MKVLEEPQW"]) == [0, 1, 2]


@pytest.mark.parametrize("rate", [None, 6000])
def test_zeros_at_the_ends_of_a_recording_hide_no_copy(tmp_path, rate):
    sound = np.random.default_rng(0).uniform(-0.5, 0.5, 800)
    for name, samples in enumerate([sound, np.pad(sound, (13, 70)), np.insert(sound, 9, 0), 0 * sound, 0 * sound]):
        soundfile.write(tmp_path / f"{name}.wav", samples, 8000)
    table = saved_table(tmp_path, read_data(tmp_path, sample_rate=rate))
    assert table["original"].str[0].tolist() == list("00234")


def test_articles_repeat_whatever_their_case():
    assert repeated(["One.", "Two.", "two", "Eins.", "Zwei.", "Drei."], 2).tolist() == [False, False, True]


def test_a_copy_in_every_group_is_left_out_of_training(tmp_path):
    texts = [f"text {row}" if row % 10 else "Thanks" + "!" * row for row in range(60)]
    rows = pd.DataFrame({"id": range(60), "label": list("ab") * 30, "group": np.arange(60) // 10}).astype(str)
    table = saved_table(tmp_path, Dataset(About("text", ""), rows, texts))
    for split in outer_splits(table, 3, 0):
        for fold in [split, *inner_splits(table, split, 3, 0)]:
            assert (fold.train % 10).all() and not shared_groups(table, fold)
