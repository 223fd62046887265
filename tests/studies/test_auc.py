import numpy as np
import pandas as pd
import pytest
from scipy.special import ndtr
from scipy.stats import t
from sklearn.metrics import roc_auc_score

from seqkern.studies.supervised.auc import roc_curve
from seqkern.studies.supervised.judge import Judge
from seqkern.studies.supervised.metrics import METRICS
from seqkern.studies.supervised.verdict import beside_published
from seqkern.studies.units import tested_units as units_of


def predictions(positive, score, split="all", **columns):
    return pd.DataFrame({"label": np.where(positive, "yes", "no"), "score": score, "split": split, **columns})


def as_tested(table):
    rows = table.assign(predicted="no", probability_no=-table["score"], probability_yes=table["score"])
    return Judge("auc", ["no", "yes"], "yes").tested(rows, units_of(table))


def measured(table):
    auc, tested = METRICS["auc"], as_tested(table)
    return np.round([auc.measure(tested), *auc.interval(auc.measure, tested)], 4)


def by_pairs(table):
    pairs = table.query("label == 'yes'").merge(table.query("label == 'no'"), on="split")
    return (np.sign(pairs["score_x"] - pairs["score_y"]).mean() + 1) / 2


@pytest.mark.parametrize("folds", [1, 4])
def test_the_auc_is_the_share_of_pairs_within_folds_and_the_area_under_the_curve(folds):
    rng = np.random.default_rng(0)
    positive, split = rng.random(90) < 0.3, rng.integers(folds, size=90)
    table = predictions(positive, rng.normal(positive).round(), split)
    assert measured(table)[0] == pytest.approx(by_pairs(table), abs=5e-5)
    false, true = roc_curve(as_tested(table).ranked())
    assert np.trapezoid(true, false) == pytest.approx(by_pairs(table))
    assert (false[0], true[0], false[-1], true[-1]) == (0, 0, 1, 1)
    if folds == 1:
        assert by_pairs(table) == pytest.approx(roc_auc_score(positive, table["score"]))
    rescaled = table.assign(score=table["score"] * (1 + split) + 10 * split)
    lopsided = predictions([True] * 3, [-9.0] * 3, 99)
    np.testing.assert_array_equal(measured(pd.concat([rescaled, lopsided], ignore_index=True)), measured(table))


def test_the_interval_follows_the_jackknife_where_groups_differ_in_how_well_they_rank():
    rng = np.random.default_rng(0)
    group, positive = np.arange(240) // 30, np.arange(240) % 2 == 1
    table = predictions(positive, rng.normal(np.where(positive, 1, -1) * (group % 4 - 1) / 3), group, group=group)
    without = np.array([by_pairs(table[group != left]) for left in range(8)])
    _, low, high = measured(table)
    assert (high - low) / 2 == pytest.approx(t.ppf(0.975, 7) * np.sqrt(7 * without.var()), rel=0.15)
    alone = measured(table.drop(columns="group"))
    assert low < alone[1] < alone[2] < high
    np.testing.assert_array_equal(measured(table.assign(group="one")), alone)


@pytest.mark.parametrize("shift", [1.5, 9])
def test_copies_within_groups_narrow_nothing(shift):
    positive = np.arange(30) < 10
    table = predictions(positive, np.random.default_rng(0).normal(shift * positive), group=range(30))
    np.testing.assert_allclose(measured(pd.concat([table] * 20, ignore_index=True)), measured(table), atol=0.005)


@pytest.mark.parametrize(("positives", "size", "shift"), [(8, 1, 1.5), (5, 10, 2.5)])
def test_the_interval_covers_with_few_positives_or_few_groups(positives, size, shift):
    rng, covered = np.random.default_rng(0), 0
    group = np.arange(40 * size) // size
    for _ in range(40):
        scores = rng.normal(shift * (group < positives) + rng.normal(size=40)[group], 0.3)
        _, low, high = measured(predictions(group < positives, scores, group=group))
        covered += low <= ndtr(shift / np.sqrt(2 * 1.09)) <= high
    assert covered >= 36


def test_a_perfect_ranking_of_few_items_proves_little():
    auc, low, high = measured(predictions([False] * 5 + [True] * 5, np.arange(10.0)))
    assert auc == high == 1
    assert 0.55 < low < 0.75
    np.testing.assert_allclose(measured(predictions([True] * 5 + [False] * 5, np.arange(10.0))), [0, 0, 1 - low])


def test_published_figures_have_columns_of_their_own():
    aucs = pd.DataFrame({"method": ["m"], "auc": 0.75})
    published = pd.DataFrame({"method": ["m", "m", "x"], "auc": [0.9, None, 0.1], "corpus": "c", "source": "s"})
    (row,) = beside_published(aucs, published).to_dict("records")
    assert (row["auc"], row["published_auc"], row["published_source"]) == (0.75, 0.9, "s")
