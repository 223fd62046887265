import numpy as np
import pytest
from reference.ti46 import mock_ti46, write_sphere

from seqkern.data.corpora import ti46
from seqkern.errors import InputError


@pytest.fixture
def root(tmp_path):
    return mock_ti46(tmp_path / "ti46", train=2, test=1)


def test_the_e_set_with_the_talks_split(root):
    dataset = ti46.load(root)
    table = dataset.table.set_index("id")
    assert set(table["label"]) == set("BCDEGPTVZ")
    assert table["split"].value_counts().to_dict() == {"train": 36, "test": 18}
    assert table.loc["0zm1s1t0"].to_dict() == {"label": "Z", "group": "m1", "split": "test"}
    assert (dataset.about.sample_rate, len(list(dataset.items))) == (12_500, 54)


@pytest.mark.parametrize("named", [".", "TI_ALPHA"])
def test_case_suffix_and_level_make_no_difference(root, tmp_path, named):
    other = mock_ti46(tmp_path / "cd", train=2, test=1, upper=True, suffix=".sph")
    expected, found = ti46.load(root), ti46.load(other / named)
    assert found.table.equals(expected.table)
    assert all(np.array_equal(x, y) for x, y in zip(found.items, expected.items, strict=True))


def test_missing_stray_and_unconverted_files(root):
    speaker = root / "ti_alpha/train/f1"
    (speaker / "0bf1set0.wav").unlink()
    (speaker / "._0bf1set1.wav").write_bytes(b"left by macOS")
    write_sphere(speaker / "0cf1set0.sph", np.zeros(9), coding="pcm,embedded-shorten-v2.00")
    assert len(ti46.load(root).table) == 53


def test_a_test_token_in_the_training_folder(root):
    (root / "ti_alpha/test/f1/0bf1s1t0.wav").rename(root / "ti_alpha/train/f1/0bf1s1t0.wav")
    with pytest.raises(InputError, match=r"0bf1s1t0\.wav is not a train recording"):
        ti46.load(root)


@pytest.mark.parametrize(("named", "message"), [("typo", "not a folder"), ("ti_alpha/train", "no E-set")])
def test_the_wrong_folder(root, named, message):
    with pytest.raises(InputError, match=f"{message}.*ti_alpha/train/f1"):
        ti46.load(root / named)
