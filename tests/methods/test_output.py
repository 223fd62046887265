"""What scikit-learn asks of an estimator's input and output columns."""

import numpy as np
import pandas as pd
import pytest
from reference.strings import strings
from sklearn import clone, config_context
from sklearn.exceptions import NotFittedError
from sklearn.utils import estimator_checks

import seqkern as sk

TEXTS, Y = pd.Series(strings(30, "abc", (9, 30)), index=range(100, 130)), np.arange(30) % 3
X = np.random.default_rng(0).normal(size=(30, 4))
STREAMED = [sk.StreamFDA, sk.StreamPCA, sk.StreamKMeans]


def transformers(kernel, feature_map):
    exact = [cls(kernel) for cls in (sk.KernelPCA, sk.KernelFDA, sk.KernelPLS)]
    return [*exact, *(cls(feature_map) for cls in STREAMED)]


ON_TEXTS = [*transformers(sk.Spectrum(2), sk.KmerMap(sk.Spectrum(2))), sk.KmerMap(sk.Spectrum(2))]
ON_VECTORS = [*transformers(sk.Gaussian(), sk.LandmarkMap(sk.Gaussian())), sk.LandmarkMap(sk.Gaussian())]


@pytest.mark.parametrize("model", ON_TEXTS, ids=lambda model: type(model).__name__)
def test_a_table_has_the_array_with_the_index_and_named_columns(model):
    with pytest.raises(NotFittedError):
        model.get_feature_names_out()
    array = clone(model).fit_transform(TEXTS, Y)
    names = [f"{type(model).__name__.lower()}{column}" for column in range(array.shape[1])]
    expected = pd.DataFrame(array, TEXTS.index, names)
    fitted = clone(model).set_output(transform="pandas")
    pd.testing.assert_frame_equal(fitted.fit_transform(TEXTS, Y), expected, check_column_type=False)
    with config_context(transform_output="pandas"):
        table = clone(model).fit(TEXTS, Y).transform(TEXTS)
    pd.testing.assert_frame_equal(table, expected, check_column_type=False)
    assert not hasattr(fitted, "n_features_in_")


@pytest.mark.parametrize("model", ON_VECTORS + transformers("precomputed", "precomputed"), ids=str)
@pytest.mark.parametrize(
    "check", ["check_set_output_transform", "check_transformer_get_feature_names_out", "check_n_features_in"]
)
def test_scikit_learn_checks(model, check):
    getattr(estimator_checks, check)(type(model).__name__, model)


def test_other_methods_give_arrays_when_all_transformers_give_tables():
    def results():
        kmers = sk.KmerMap(sk.Spectrum(2))
        return [
            sk.KernelFDA(sk.Spectrum(2)).fit(TEXTS, Y).decision_function(TEXTS),
            sk.SpectralClustering(sk.Spectrum(2), 3).fit_predict(TEXTS),
            sk.StreamRidgeClassifier(kmers).fit(TEXTS, Y).decision_function(TEXTS),
            sk.StreamKMeans(kmers).fit(TEXTS).predict(TEXTS),
            sk.StreamCCA(kmers).fit([TEXTS, TEXTS.str[3:]]).transform_view(TEXTS, 0),
            kmers.fit(TEXTS).unrelated(["abc", "xyz"]),
        ]

    expected = results()
    with config_context(transform_output="pandas"):
        for ours, theirs in zip(results(), expected, strict=True):
            assert type(ours) is np.ndarray
            np.testing.assert_allclose(ours, theirs)


def test_the_columns_are_counted_however_an_estimator_was_fitted():
    assert (
        sk.StreamRidgeClassifier("precomputed").fit_moments("precomputed", sk.Moments(4).add(X, Y)).n_features_in_ == 4
    )
    assert sk.KernelRidge("precomputed").fit(X @ X.T, Y).attach(sk.Linear().fit(X), X).n_features_in_ == 4
    assert sk.StreamCCA(["precomputed", sk.KmerMap(sk.Spectrum(2))]).fit([X, TEXTS]).n_features_in_ == [4, None]
