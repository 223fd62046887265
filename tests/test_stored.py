"""What users stored with a release opens, and gives what it gave then."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from reference.stored import TRAINED, items_of, scores

import seqkern as sk
from seqkern.data.results import read_table
from seqkern.gram.stored import StoredGram

STORED = Path(__file__).parent / "stored"


def each(pattern):
    return pytest.mark.parametrize("path", sorted(STORED.glob(pattern)), ids=lambda path: str(path.relative_to(STORED)))


def saved_again(path, folder):
    sk.save(sk.load(path), folder / "again.npz")
    return sk.load(folder / "again.npz")


@each("*/models/*.npz")
def test_a_model_from_the_library_gives_its_scores(path, tmp_path):
    release = path.parents[1]
    expected = json.loads((release / "scores.json").read_text())[path.stem]
    X = items_of(release / "inputs", expected["data"])[TRAINED:]
    for model in (sk.load(path), saved_again(path, tmp_path)):
        np.testing.assert_allclose(scores(model, X), expected["scores"], rtol=1e-7, atol=1e-9)


@each("*/studies/*/model.npz")
@pytest.mark.filterwarnings("ignore:No prediction")
def test_a_model_from_a_study_gives_its_predictions(path, tmp_path):
    expected = pd.DataFrame(json.loads(path.with_name("expected.json").read_text()))
    data = path.parents[2] / "inputs" / expected.pop("data")[0]
    for model in (sk.load(path), saved_again(path, tmp_path)):
        pd.testing.assert_frame_equal(pd.concat(model.predict_files([data])), expected, check_dtype=False, atol=1e-6)


@each("*/grams/*/raw.npy")
def test_a_gram_folder_gives_its_matrix(path):
    gram = StoredGram(path, path.with_name("kernels.json")).gram()
    np.testing.assert_allclose(gram, np.load(path.with_name("expected.npy")), rtol=1e-12)


@each("*/studies/*/*.tsv")
def test_a_result_table_opens_whole(path):
    header, *rows = path.read_text(encoding="utf-8").splitlines()
    table = read_table(path)
    assert (list(table), len(table)) == (header.split("\t"), len(rows))
    assert set(table.get("label", [])) <= {"NA", "007", "=b"}
