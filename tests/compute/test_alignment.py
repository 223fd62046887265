import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from reference import alignment as slow

from seqkern.compute import alignment, cpu, strips
from seqkern.errors import InputError

SIGMAS = [0.001, 0.03, 0.2, 1.0, 1000.0]

ROUTINES = {
    "gak": lambda X, Y, **options: alignment.log_gak(X, Y, SIGMAS, **options),
    "dtw": lambda X, Y, **options: alignment.dtw(X, Y, **options)[None],
    "mean": lambda X, Y, **options: alignment.least_mean_cost(X, Y, **options)[None],
    "similarity": lambda X, Y, **options: alignment.log_best_mean_similarity(X, Y, SIGMAS, **options),
}
LISTED = {
    "gak": slow.listed_log_gak,
    "dtw": slow.listed_dtw,
    "mean": slow.listed_least_mean_cost,
    "similarity": slow.listed_log_best_mean_similarity,
}
TABULATED = {
    "gak": slow.log_gak,
    "dtw": slow.dtw,
    "mean": slow.least_mean_cost,
    "similarity": slow.log_best_mean_similarity,
}


def expected(twins, name, X, Y, *settings):
    if name in ("dtw", "mean"):
        return [slow.matrix(twins[name], X, Y, *settings)]
    return [slow.matrix(twins[name], X, Y, sigma, *settings) for sigma in SIGMAS]


def assert_exact(actual, desired):
    assert_allclose(actual, desired, rtol=1e-11, atol=1e-13)


@pytest.mark.parametrize("band", [None, 1, 2, 3])
@pytest.mark.parametrize("name", ROUTINES)
def test_agrees_with_a_list_of_every_path(name, band, walks):
    X, Y = walks([4, 1, 3, 5], 2), walks([2, 5, 1, 4, 3], 2)
    assert_exact(ROUTINES[name](X, Y, band=band), expected(LISTED, name, X, Y, band))


@pytest.mark.parametrize("band", [None, 3])
def test_plain_local_kernel_agrees_with_a_list_of_every_path(band, walks):
    X, Y = walks([4, 1, 3], 2), walks([2, 5, 4], 2)
    actual = alignment.log_gak(X, Y, SIGMAS, band=band, plain=True)
    assert_exact(actual, expected(LISTED, "gak", X, Y, band, True))


@pytest.mark.parametrize("band", [None, 9])
@pytest.mark.parametrize("name", ROUTINES)
def test_agrees_with_a_whole_table(name, band, walks):
    X, Y = walks([70, 17, 33], 3), walks([64, 1, 75, 29, 18], 3)
    assert_exact(ROUTINES[name](X, Y, band=band), expected(TABULATED, name, X, Y, band))


@pytest.mark.parametrize("extra", [0, 1, strips.DIMS_A_PASS + 3])
def test_distances_that_take_several_passes(extra, walks):
    X = walks([70, 3, 21], strips.DIMS_A_PASS + extra)
    assert_exact(ROUTINES["dtw"](X, None), expected(TABULATED, "dtw", X, X))


def test_a_lone_pair_of_many_dimensions_has_the_same_bits_as_in_company(walks):
    X = walks(range(900, 940, 5), strips.DIMS_A_PASS + 3)
    assert_array_equal(alignment.dtw(X[:1], X[5:6]), alignment.dtw(X[:1], X)[:, 5:6])


@pytest.mark.parametrize("size", [1, 24, 100, 10_000])
@pytest.mark.parametrize(("n", "m", "symmetric"), [(1, 1, True), (21, 21, True), (1, 19, False), (19, 3, False)])
def test_batches_hold_each_pair_once(n, m, symmetric, size):
    batches = alignment._batches(np.arange(n), np.arange(m), symmetric, 4, size)
    pairs = sorted(pair for batch in batches for pair in zip(*batch, strict=True))
    assert pairs == [(i, j) for i in range(n) for j in range(i if symmetric else 0, m)]


@pytest.mark.parametrize("name", ROUTINES)
def test_ties_and_repeated_frames(name):
    rng = np.random.default_rng(1)
    X = [rng.integers(2, size=(n, 1)).astype(float) for n in (9, 9, 12, 20)] + [np.zeros((7, 1))]
    actual = ROUTINES[name](X, X)
    assert_exact(actual, expected(TABULATED, name, X, X))
    assert_array_equal(actual, actual.transpose(0, 2, 1))


@pytest.mark.parametrize("lengths", [(1, 5000), (5000, 2), (150, 164), (150, 165), (1200, 900)])
@pytest.mark.parametrize("offset", [0, 1e6])
def test_log_gak_is_exact_at_any_length_width_and_offset(lengths, offset, walks):
    x, y = (series + offset for series in walks(lengths))
    assert_exact(alignment.log_gak([x], [y], SIGMAS), expected(TABULATED, "gak", [x], [y]))


def test_log_gak_of_5000_frames(walks):
    x, y = walks([5000, 5000])
    assert_exact(alignment.log_gak([x], [y], [0.01]).item(), slow.log_gak(x, y, 0.01))


def test_log_gak_is_exact_where_plain_products_run_out(walks):
    x, y = walks([60, 50])
    sigmas = np.geomspace(0.2, 0.8, 120)
    desired = np.array([slow.log_gak(x, y + 2, sigma) for sigma in sigmas])
    assert desired.min() < -3000 and desired.max() > -700
    assert_exact(alignment.log_gak([x], [y + 2], sigmas).ravel(), desired)


def test_smooth_series_of_20000_frames():
    """Constant series have a closed form: K = sum over k of the paths with k diagonal steps, each a power."""
    from scipy.special import gammaln, logsumexp

    n, k = 20_000, np.arange(20_000)
    x, y = np.zeros((n, 1)), np.full((n, 1), 0.7)
    log_paths = gammaln(2 * n - 1 - k) - gammaln(k + 1) - 2 * gammaln(n - k)
    desired = logsumexp(log_paths + (2 * n - 1 - k) * slow.log_local(x, y, 0, 0, 1.0))
    assert_exact(alignment.log_gak([x], [y], [1.0]).item(), desired)
    time = np.linspace(0, 30, n)[:, None]
    x, y = np.sin(time), np.sin(1.01 * time)
    assert 0 < alignment.log_gak([x], [y], [1.0]).item() < alignment.log_gak_diag([x, y], [1.0]).mean()


@pytest.mark.parametrize("name", ["gak", "similarity"])
@pytest.mark.parametrize("size", [1e-50, 1e12, 1e58])
def test_extreme_ratios_of_distance_to_width(name, size, walks):
    X = [size * x for x in walks([3, 4, 5])]
    assert_exact(ROUTINES[name](X, None), expected(LISTED, name, X, X))


def test_log_gak_agrees_with_tslearn(walks):
    metrics = pytest.importorskip("tslearn.metrics")
    X = walks([20, 31, 7], 3)
    desired = np.log(slow.matrix(metrics.unnormalized_gak, X, X, 0.8))
    assert_exact(alignment.log_gak(X, None, [0.8])[0], desired)


@pytest.mark.parametrize("band", [None, 4])
def test_diagonal_is_that_of_the_matrix(band, walks):
    X = walks([5, 40, 1, 17, 18, 9, 450], 2)
    matrix = alignment.log_gak(X, None, SIGMAS, band=band)
    assert_array_equal(alignment.log_gak_diag(X, SIGMAS, band=band), matrix.diagonal(axis1=1, axis2=2))


@pytest.mark.parametrize("band", [None, 12])
@pytest.mark.parametrize("name", ROUTINES)
def test_a_value_depends_on_its_pair_alone(name, band, walks, monkeypatch):
    X = walks([*range(1, 60, 3), 30, 30, 130], 3)
    whole = ROUTINES[name](X, None, band=band)
    assert_array_equal(ROUTINES[name](X, X, band=band), whole)
    assert_array_equal(ROUTINES[name](X[7:8], X[3:], band=band), whole[:, 7:8, 3:])
    assert_array_equal(ROUTINES[name](X[::-1], X[9:10], band=band), whole[:, ::-1, 9:10])
    for target, setting, value in [(cpu.Cpu, "batch", 24), (strips, "KEPT_COSTS", 0)]:
        monkeypatch.setattr(target, setting, value)
        assert_array_equal(ROUTINES[name](X, None, band=band), whole)


@pytest.mark.parametrize("name", ROUTINES)
def test_a_lone_long_pair_has_the_same_bits_as_in_company(name, walks):
    X = walks([900, 905, 910, 915, 920, 925, 930, 935], 2)
    for band in (None, 300):
        company = ROUTINES[name](X[:1], X, band=band)
        assert_array_equal(ROUTINES[name](X[:1], X[5:6], band=band), company[:, :, 5:6])


@pytest.mark.parametrize("name", ROUTINES)
def test_threads_change_no_bit(name, walks, monkeypatch):
    X = walks(range(20, 80), 4)
    monkeypatch.setattr("seqkern.compute.threads.thread_count", lambda: 1)
    one = ROUTINES[name](X, None)
    monkeypatch.setattr("seqkern.compute.threads.thread_count", lambda: 5)
    assert_array_equal(ROUTINES[name](X, None), one)


def test_a_series_is_nearest_to_itself(walks):
    X = walks([1, 8, 40], 2)
    for name in ("dtw", "mean", "similarity"):
        assert_allclose(ROUTINES[name](X, None).diagonal(axis1=1, axis2=2), 0, atol=1e-15)


@pytest.mark.parametrize("sigmas", [[0.0], [-1.0], [np.nan], [np.inf], [1e-200], []])
def test_refuses_unusable_widths(sigmas, walks):
    with pytest.raises(InputError, match="sigma"):
        alignment.log_gak(walks([3]), None, sigmas)


def test_refuses_values_whose_squares_overflow():
    with pytest.raises(InputError, match="Rescale"):
        alignment.dtw([np.full((2, 1), -1e200)], None)
