"""Series in aeon's layout, and DataFrames whose columns come in another order, through every door."""

import numpy as np
import pandas as pd
import pytest
from reference.items import warped_waves
from sklearn.base import clone

import seqkern as sk
from seqkern.data.dataset import About

UNEVEN, Y = warped_waves(24)
EVEN = np.array([x[:20] for x in UNEVEN])
MODELS = [
    sk.KernelSVC(sk.GlobalAlignment()),
    sk.KernelFDA(sk.Sum([sk.Gaussian(), sk.BahlmannDTW()], "equal")),
    sk.HMMClassifier(n_states=2, n_mix=1, n_iter=1),
    sk.StreamFDA(sk.LandmarkMap(sk.GlobalAlignment(), 8)),
]


def tables(series, order="ab"):
    return [pd.DataFrame(x, columns=["a", "b"])[list(order)] for x in series]


def scores(model, X, Z):
    return clone(model).fit(X, Y).decision_function(Z)


@pytest.mark.parametrize("model", MODELS)
def test_one_channel_is_read_in_either_layout(model):
    X = EVEN[:, :, :1]
    np.testing.assert_array_equal(scores(model, X.transpose(0, 2, 1), X.transpose(0, 2, 1)), scores(model, X, X))


@pytest.mark.parametrize("model", MODELS)
def test_a_fitted_model_knows_which_axis_holds_the_channels(model):
    np.testing.assert_array_equal(scores(model, EVEN, EVEN.transpose(0, 2, 1)), scores(model, EVEN, EVEN))


@pytest.mark.parametrize("model", MODELS)
def test_an_array_with_two_readings_is_refused_with_both_remedies(model):
    with pytest.raises(sk.InputError, match=r"\(items, channels, frames\).*transpose\(0, 2, 1\).*list\(X\)"):
        clone(model).fit(EVEN.transpose(0, 2, 1), Y)


def test_a_list_of_uneven_series_has_one_reading():
    np.testing.assert_array_equal(sk.dtw([x.T for x in UNEVEN]), sk.dtw(UNEVEN))


def test_a_list_of_wide_frames_is_read_as_it_is():
    assert sk.dtw([np.zeros((2, 9)), np.tile([[0], [1]], 9)])[0, 1] == 3


@pytest.mark.parametrize("model", [*MODELS, sk.KernelSVC(sk.Gaussian())])
def test_columns_are_matched_by_name(model, tmp_path):
    expected, mixed = scores(model, EVEN, EVEN), tables(EVEN[:12]) + tables(EVEN[12:], "ba")
    sk.save(clone(model).fit(mixed, Y), tmp_path / "model.npz")
    loaded = sk.load(tmp_path / "model.npz")
    np.testing.assert_allclose(loaded.decision_function(tables(EVEN, "ba")), expected, atol=1e-9)
    with pytest.raises(sk.InputError, match="columns a, c, where a, b are expected"):
        loaded.predict([table.rename(columns={"b": "c"}) for table in mixed])


@pytest.mark.parametrize(
    "model", [MODELS[0], sk.StreamFDA(sk.LandmarkMap(sk.Gaussian(), 8)), sk.StreamFDA("precomputed")]
)
def test_the_columns_of_one_table_are_matched_too(model):
    table = pd.DataFrame(EVEN[:, :, 0]).add_prefix("t")
    np.testing.assert_allclose(scores(model, table, table.iloc[:, ::-1]), scores(model, table, table))


def test_kernels_functions_and_views_match_them():
    kernel, swapped = sk.GlobalAlignment().fit(tables(UNEVEN)), tables(UNEVEN, "ba")
    np.testing.assert_array_equal(kernel(swapped), kernel(UNEVEN))
    np.testing.assert_array_equal(sk.dtw(tables(UNEVEN), swapped), sk.dtw(UNEVEN, UNEVEN))
    cca = sk.KernelCCA(sk.GlobalAlignment()).fit([tables(UNEVEN), UNEVEN])
    np.testing.assert_array_equal(cca.transform_view(swapped, 0), cca.transform_view(UNEVEN, 0))
    both, words = sk.KernelSVC(sk.Sum([sk.GlobalAlignment(), sk.Spectrum(1)], views=[0, 1])), ["ab"] * len(Y)
    X, Z = (list(zip(series, words, strict=True)) for series in (tables(UNEVEN), swapped))
    np.testing.assert_array_equal(scores(both, X, Z), scores(both, X, X))


def test_a_studys_model_matches_the_names_in_its_files():
    model = sk.Model(clone(MODELS[0]).fit(UNEVEN, Y), About("series", "waves", dimensions=["A", "B"]))
    np.testing.assert_array_equal(model.decision_function(tables(UNEVEN, "ba")), model.decision_function(UNEVEN))


def test_a_list_of_single_channels_is_read_as_series():
    np.testing.assert_array_equal(sk.dtw(list(EVEN[:, None, :, 0])), sk.dtw(EVEN[:, :, 0]))


def test_a_table_of_shorter_series_is_no_fault():
    table = pd.DataFrame(EVEN[:, :, 0]).add_prefix("t")
    np.testing.assert_array_equal(
        scores(MODELS[0], table, table.iloc[:, :18]), scores(MODELS[0], table, EVEN[:, :18, 0])
    )
