"""The steps of a streamed study, run in one process."""

import functools
import operator
from collections import Counter

import numpy as np
import pandas as pd
import pytest
from reference.items import two_genomes, warped_waves

from seqkern.config import Study
from seqkern.data.corpora import demo_text
from seqkern.data.dataset import About, Dataset
from seqkern.data.results import read_table
from seqkern.data.sources import save_dataset
from seqkern.data.store import ItemStore
from seqkern.errors import InputError
from seqkern.studies.planning import Planner
from seqkern.studies.splits import article_splits, outer_splits, save_splits
from seqkern.studies.stream import files, route
from seqkern.studies.stream.analysis import Analysis
from seqkern.studies.stream.blocks import InPlace, read_part
from seqkern.studies.stream.survey import Survey

OPTIONS = dict.fromkeys(["test", "kind", "columns", "language"])


def total(values):
    return functools.reduce(operator.add, values)


def run(folder, dataset, task, parts=1, **settings):
    """Return the final analysis and the study's tables."""
    stored = [folder / name for name in ("items", "table", "about", "splits")]
    save_dataset(dataset, *stored[:3])
    table, study = read_table(stored[1]), Study("s", task, 0, scale="stream", **settings)
    splits = (outer_splits if task == "classify" else article_splits)(table, study.folds, 0)
    save_splits(stored[3], splits, len(table))
    plan = Planner(study, dataset.about, table, ItemStore(stored[0]), splits).plan(streamed=True)
    pieces = [list(read_part(part, stored, {}, None, "", plan.splits, parts)) for part in range(parts)]
    survey, analyses, counted = total(Survey.of(blocks, len(table), 0) for blocks in pieces), [], files.Sums()
    for split in dict.fromkeys([*plan.splits, plan.final_split]):
        analysis = Analysis.begin(study, plan, split, survey)
        analysis.solve(total(map(analysis.accumulate, pieces)), survey.sample)
        counted += total(analysis.apply_to(blocks, folder / "rows.tsv") for blocks in pieces)
        analyses.append(analysis)
    return analyses[-1], analyses[-1].results(analyses[:-1], counted)


def waves(change=lambda x: x):
    X, y = warped_waves(90)
    table = pd.DataFrame({"id": range(90), "label": y, "split": ["train"] * 60 + ["test"] * 30}).astype(str)
    return Dataset(About("series", "waves"), table, X[:60] + [change(x) for x in X[60:]])


def test_series_are_classified_through_landmarks_whatever_the_parts(tmp_path):
    (one, tables), (many, same) = (run(tmp_path, waves(), "classify", parts, rank=20) for parts in (1, 7))
    assert tables["errors"]["error_pct"].item() < 5
    pd.testing.assert_frame_equal(tables["errors"], same["errors"])
    X = waves().items
    np.testing.assert_allclose(one.model.decision_function(X), many.model.decision_function(X), rtol=1e-6, atol=1e-6)


def test_the_test_items_have_no_say_in_the_model(tmp_path):
    models = [run(tmp_path, data, "classify", rank=20)[0].model for data in (waves(), waves(lambda x: 9 - 5 * x))]
    np.testing.assert_array_equal(*(model.decision_function(waves().items) for model in models))


@pytest.mark.parametrize(("k", "expected"), [(3, "exact k-mer features"), (9, "pivoted Cholesky landmarks")])
def test_landmarks_replace_a_poor_sketch(tmp_path, k, expected):
    table = two_genomes(600, length=60).assign(id=range(600), split=["train", "train", "test"] * 200).astype(str)
    data = Dataset(About("biosequence", "dna"), table.drop(columns="sequence"), table["sequence"])
    analysis, _ = run(tmp_path, data, "classify", methods=["fda-spectrum"], kernels={"spectrum": {"k": k}}, rank=100)
    assert analysis.approximations[0].measures["map"].item() == expected


def test_parallel_text_finds_languages_and_translations(tmp_path):
    _, tables = run(tmp_path, demo_text.load(tmp_path, None), "parallel-text", 3, folds=2, rank=600)
    assert tables["errors"]["error_pct"].max() < 10
    assert tables["clusters"].set_index("features")["adjusted_rand_index"]["2-mers"] > 0.7
    found = tables["translations"].query("features == '4-mers'")
    assert found["first_pct"].mean() > 2 * found["chance_pct"].mean()


@pytest.mark.parametrize("grouped", [False, True])
def test_equal_items_and_groups_stay_on_one_side_and_the_sample_ignores_the_parts(tmp_path, grouped):
    table = pd.DataFrame({"label": "a", "text": [f"text {i % 500}" for i in range(2000)]})
    table.assign(**{"group": table["text"].str[-2:]} if grouped else {}).to_csv(tmp_path / "t.csv", index=False)
    source = InPlace.open(str(tmp_path / "t.csv"), 5, 0, **OPTIONS)
    whole = total(source.blocks(["holdout"], 0, 1))
    assert whole.table.groupby(whole.column("group") if grouped else whole.items)["held"].nunique().max() == 1
    assert 0.1 < len(whole.tested("holdout")) / 2000 < 0.3
    one, many = (total(Survey.of(source.blocks([], i, n), 100_000, 0) for i in range(n)) for n in (1, 9))
    assert 200 < len(one.sample) < 400
    pd.testing.assert_frame_equal(one.sample.table, many.sample.table)


@pytest.mark.parametrize(
    ("counts", "message"),
    [
        ({("a", ""): 5, ("a", "holdout"): 1}, "two classes"),
        ({("a", ""): 5, ("b", ""): 5}, "no test items"),
        ({("a", ""): 5, ("b", "holdout"): 1}, "no training items"),
        ({("spam", ""): 5, ("Spam", "holdout"): 1}, "Spell them alike"),
    ],
)
def test_the_survey_refuses_what_cannot_be_classified(counts, message):
    with pytest.raises(InputError, match=message):
        Survey(Counter(counts)).check(["holdout"])


def test_a_damaged_file_is_never_merged(tmp_path):
    files.save(tmp_path / "part.zip", files.Sums(n=np.zeros(1000)))
    data = bytearray((tmp_path / "part.zip").read_bytes())
    data[4000] ^= 1
    (tmp_path / "part.zip").write_bytes(data)
    with pytest.raises(InputError, match="damaged"):
        files.merged([tmp_path / "part.zip"])


@pytest.mark.parametrize("parts", [1, 16, 17, 256, 257, 500])
def test_the_tree_reaches_each_part_once(parts):
    nodes = [0]
    for level in range(route.top_level(parts), 0, -1):
        nodes = [child for node in nodes for child in route.children(parts, level, node)]
    assert nodes == list(range(parts))
