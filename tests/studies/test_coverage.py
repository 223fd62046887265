"""A quick run of the simulation in benchmarks/coverage.py."""

import runpy
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

from seqkern.plots.classification import comparison
from seqkern.studies.supervised.judge import Judge
from seqkern.studies.supervised.verdict import metrics_table
from seqkern.studies.tasks.regress import errors_table

simulation = SimpleNamespace(**runpy.run_path(str(Path(__file__).parents[2] / "benchmarks/coverage.py")))


@pytest.mark.parametrize("groups", [2, 3, 5, 10, 40])
@pytest.mark.parametrize(("unequal", "targets", "errors"), [(0, 0, 0), (0, 0.6, 0), (0, 0, 0.7), (1, 0.3, 0.3)])
def test_the_regression_interval_covers_with_few_groups(groups, unequal, targets, errors):
    assert (
        simulation.coverage(simulation.regression, simulation.Design(groups, 30, unequal, targets, errors), 400) > 0.915
    )


@pytest.mark.parametrize("items", [5, 10, 100])
def test_the_regression_interval_covers_with_few_items(items):
    assert 0.91 < simulation.coverage(simulation.regression, simulation.Design(items, 1), 500) < 0.98


def test_the_error_interval_covers_with_unequal_groups():
    assert simulation.coverage(simulation.error, simulation.Design(5, unequal=True, errors=0.3), 1000) > 0.94


@pytest.mark.parametrize("name", ["balanced_accuracy", "macro_f1", "auprc", "log_loss", "rmse", "mae", "spearman"])
def test_each_metrics_interval_covers_where_groups_differ(name):
    assert simulation.coverage(simulation.of_metric(name), simulation.Design(8, 30, True, 0.3, 0.3), 150) > 0.89


def tables(truth, gaps, groups):
    rows = pd.DataFrame({"label": truth, "predicted": truth + gaps, "split": "holdout"})
    metrics = metrics_table({("m", "raw"): Judge("rmse", []).tested(rows, groups)}, "regress", np.zeros(1))
    return errors_table(metrics, len(truth)), metrics


def test_groups_that_happen_to_agree_do_not_narrow_the_interval():
    truth, gaps = np.tile(np.random.default_rng(0).normal(size=(2, 50)), 3)
    for alone, grouped in zip(*(tables(truth, gaps, np.arange(150) // size) for size in (1, 50)), strict=True):
        pd.testing.assert_frame_equal(alone, grouped)


def test_an_endless_interval_can_be_drawn():
    truth = np.repeat([1.0, 2.0], 20)
    errors, metrics = tables(truth, np.random.default_rng(0).normal(size=40) / 4, truth)
    assert errors[["ci_low", "ci_high"]].to_numpy().tolist() == [[0, np.inf]]
    assert "cut at 200" in comparison("", errors, metrics, pd.DataFrame()).axes[0].get_xlabel()
