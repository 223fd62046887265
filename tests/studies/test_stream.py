"""The steps of a streamed study, run in one process."""

import functools
import operator
from collections import Counter

import numpy as np
import pandas as pd
import pytest
from reference.items import two_genomes, warped_waves
from reference.leaks import random_texts, windows

from seqkern.config import Study
from seqkern.data.corpora import demo_text
from seqkern.data.dataset import About, Dataset
from seqkern.data.results import read_table
from seqkern.data.store import ItemStore
from seqkern.errors import InputError
from seqkern.studies.planning import Planner
from seqkern.studies.saving import save_dataset
from seqkern.studies.splits import article_splits, load_splits, outer_splits, save_splits
from seqkern.studies.stream import files, route, survey
from seqkern.studies.stream.analysis import Analysis
from seqkern.studies.stream.blocks import InPlace, read_part
from seqkern.studies.stream.holdout import Holdout
from seqkern.studies.stream.planning import plan_in_place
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
    return analyse(folder, study, plan, pieces)


def analyse(folder, study, plan, pieces):
    found, analyses, counted = total(Survey.of(blocks, plan.splits, 0) for blocks in pieces), [], files.Sums()
    for split in dict.fromkeys([*plan.splits, plan.final_split]):
        analysis = Analysis.begin(study, plan, split, found)
        analysis.solve(total(map(analysis.accumulate, pieces)), analysis.holdout.mark(found.sample))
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


def in_place(folder, **columns):
    pd.DataFrame({"label": "a"} | columns).to_csv(folder / "t.csv", index=False)
    return InPlace.open(str(folder / "t.csv"), **OPTIONS)


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("groups", [0, 1, 5, 100])
def test_a_fifth_is_tested_and_groups_and_copies_stay_on_one_side_unless_blank(tmp_path, groups, seed):
    texts = [f"text {i % 1000}" for i in range(2000)] + [" "] * 1000
    named = {"group": [f"g{i % groups}" for i in range(3000)]} if groups else {}
    whole = total(in_place(tmp_path, text=texts, **named).blocks(["holdout"], 0, 1))
    held = Holdout.of(whole, 5, seed).mark(whole).table.assign(text=texts, tested=lambda table: table["held"] != "")
    assert held["tested"].mean() == pytest.approx(0.2, abs=0.03)
    assert held["tested"][2000:].mean() == pytest.approx(0.2, abs=0.04)
    assert held[:2000].groupby("group" if groups > 1 else "text")["tested"].nunique().max() == 1


def run_in_place(folder, features="raw", language=None, **columns):
    pd.DataFrame(columns).to_csv(folder / "t.csv", index=False)
    source = InPlace.open(str(folder / "t.csv"), **OPTIONS | {"language": language})
    settings = {"features": [features], "methods": ["fda-spectrum"], "kernels": {"spectrum": {"k": 3}}, "rank": 500}
    study = Study("s", "classify", 0, scale="stream", **settings)
    plan = plan_in_place(study, source)
    return analyse(folder, study, plan, [list(source.blocks(plan.splits, part, 2)) for part in range(2)])


def test_common_texts_leak_into_neither_the_test_part_nor_the_inner_folds(tmp_path, monkeypatch):
    monkeypatch.setattr(survey, "SAMPLE_ITEMS", 600)
    texts, labels = random_texts(200)
    _, tables = run_in_place(tmp_path, text=texts * 20, label=labels * 20)
    assert tables["errors"]["error_pct"].item() > 30
    assert tables["settings"]["inner_error_pct"].item() > 30
    assert tables["table"]["n_train"].item() + tables["errors"]["n_test"].item() == 4000


def test_texts_with_the_same_stems_stay_on_one_side_in_place(tmp_path):
    texts, labels = random_texts(200)
    texts = [f"{text} {ending}" for ending in ("walks", "Walked!", "walking") for text in texts]
    assert run_in_place(tmp_path, "stems", "en", text=texts, label=labels * 3)[1]["errors"]["error_pct"].item() > 30


def test_a_copy_from_a_training_group_is_not_tested_in_place(tmp_path):
    texts, labels = random_texts(300)
    groups = np.random.default_rng(0).integers(10, size=700)
    texts, labels = (values[:100] * 5 + values[100:] for values in (texts, labels))
    analysis, tables = run_in_place(tmp_path, text=texts, label=labels, group=groups)
    whole = analysis.holdout.mark(total(InPlace.open(str(tmp_path / "t.csv"), **OPTIONS).blocks(["holdout"], 0, 1)))
    new = set(whole.tested("holdout").items) - set(whole.training("holdout").items)
    assert tables["errors"]["n_test"].item() == sum(text in new for text in texts) > 10


def test_windows_that_overlap_a_tested_one_are_not_streamed_into_training(tmp_path):
    analysis, _ = run(
        tmp_path, windows(tmp_path, ["a", "b"], 30), "classify", 2, rank=10, kernels={"gak": {"width": 1}}
    )
    stored, splits = [tmp_path / name for name in ("items", "table", "about", "splits")], analysis.plan.splits
    whole = total(read_part(0, stored, {}, None, "", splits, 1))
    for name in splits:
        split = load_splits(stored[3])[name]
        assert len(split.left_out) and np.flatnonzero(whole.trains(name)).tolist() == split.train.tolist()
    assert len(set(analysis.holdout.units(whole))) == 10


def test_the_sample_ignores_the_parts_and_a_large_test_part_crowds_nothing_out(tmp_path):
    source = in_place(tmp_path, text=[f"text {i}" for i in range(9000)], split=["train"] * 300 + ["test"] * 8700)
    splits = ["holdout"]
    one, many = (total(Survey.of(source.blocks(splits, i, n), splits, 0) for i in range(n)) for n in (1, 9))
    assert one.sample.table["held"].value_counts().to_dict() == {"": 300, "holdout": 1000}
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
