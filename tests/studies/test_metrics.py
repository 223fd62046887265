import itertools

import numpy as np
import pytest
from scipy.stats import binomtest

from seqkern.studies.intervals import error_interval, holm, paired_p_value


@pytest.mark.parametrize("errors", [0, 7, 200])
def test_independent_items_get_the_exact_binomial_interval(errors):
    interval = error_interval(np.arange(200) < errors, np.arange(200))
    assert interval == pytest.approx(tuple(binomtest(errors, 200).proportion_ci()), abs=1e-3)


def test_interval_covers_the_true_rate_when_speakers_differ():
    rng, groups = np.random.default_rng(0), np.repeat(np.arange(40), 30)
    samples = [rng.random(1200) < rng.beta(1, 6, 40)[groups] for _ in range(400)]

    def coverage(groups):
        return np.mean([low < 1 / 7 < high for low, high in (error_interval(wrong, groups) for wrong in samples)])

    assert coverage(groups) > 0.92
    assert coverage(np.arange(1200)) < 0.8


def test_paired_test_equals_a_list_of_every_swap():
    a, b = np.random.default_rng(1).random((2, 90)) < [[0.35], [0.2]]
    groups = np.arange(90) % 9
    differences = np.bincount(groups, a * 1.0 - b)
    totals = np.array(list(itertools.product([-1, 1], repeat=9))) @ differences
    assert paired_p_value(a, b, groups) == pytest.approx(np.mean(np.abs(totals) >= abs(differences.sum())))
    mcnemar = binomtest(int(np.sum(a & ~b)), int(np.sum(a != b))).pvalue
    assert paired_p_value(a, b, np.arange(90)) == pytest.approx(mcnemar)
    assert paired_p_value(a, a, groups) == 1


def test_holm():
    np.testing.assert_allclose(holm(np.array([0.04, 0.01, 0.03, 0.9])), [0.09, 0.04, 0.09, 0.9])
