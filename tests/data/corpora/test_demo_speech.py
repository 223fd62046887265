import numpy as np
import pandas as pd
import pytest

from seqkern.data.corpora import demo_speech
from seqkern.features.mfcc import mfcc
from seqkern.methods.hmm import HMMClassifier


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    folder = tmp_path_factory.mktemp("demo")
    dataset = demo_speech.load(folder)
    return folder, dataset, list(dataset.items)


def test_an_e_set_with_unseen_test_speakers(demo):
    folder, dataset, waveforms = demo
    assert dataset.about.synthetic
    assert set(dataset.table["label"]) == set("BCDEGPTVZ")
    assert dataset.table.groupby("group")["split"].nunique().eq(1).all()
    assert all(0.3 < np.abs(x).max() < 0.9 for x in waveforms)
    manifest = pd.read_csv(folder / "manifest.csv", dtype=str)
    assert manifest.drop(columns="path").equals(dataset.table.drop(columns="id"))
    assert {path.name for path in folder.iterdir()} == {"manifest.csv", *manifest["path"]}


@pytest.mark.parametrize("seed", [0, 1])
def test_the_seed_decides_the_sound(demo, tmp_path, seed):
    again = demo_speech.load(tmp_path, seed).items
    assert {np.array_equal(x, y) for x, y in zip(again, demo[2], strict=True)} == {seed == 0}


def test_the_letters_are_neither_trivial_nor_noise(demo):
    _, dataset, waveforms = demo
    X = pd.Series([mfcc(x, dataset.about.sample_rate, deltas=True) for x in waveforms])
    y, train = dataset.table["label"], dataset.table["split"] == "train"
    assert 0.6 < HMMClassifier().fit(X[train], y[train]).score(X[~train], y[~train]) < 0.97
