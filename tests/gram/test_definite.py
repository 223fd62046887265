import numpy as np
import pytest
from reference.items import noisy_sines
from reference.matrices import indefinite

import seqkern as sk
from seqkern.gram import definite
from seqkern.gram.definite import Definite, least_eigenvalue

X, _ = noisy_sines(300)


@pytest.fixture(scope="module")
def gram():
    return sk.GlobalAlignment().fit(X)(X)


def damped(gram):
    """The repair, from its definition."""
    values, vectors = np.linalg.eigh(sk.centre_gram(gram))
    positive = values * (values > -values[0] / 32)
    return vectors * (positive**2 / positive.clip(-values[0] / 4)) @ vectors.T


@pytest.mark.parametrize("size", [1, 2, 5, 33, 300])
@pytest.mark.parametrize("scale", [1e-200, 1, 1e200])
def test_the_least_eigenvalue_is_that_of_the_centred_matrix(gram, size, scale):
    part = gram[:size, :size] - 5
    exact = np.linalg.eigvalsh(sk.centre_gram(part))[0]
    assert least_eigenvalue(scale * part) / scale == pytest.approx(exact, rel=0.01, abs=1e-9)


def test_a_matrix_of_low_rank_has_its_negative_eigenvalue_found():
    assert least_eigenvalue(indefinite(200)[0]) == pytest.approx(-0.75)


@pytest.mark.parametrize("scale", [1e-60, 1, 1e60])
def test_the_repair_keeps_the_positive_directions_and_damps_the_small_ones(gram, scale):
    repaired = Definite.of(scale * gram)
    np.testing.assert_allclose(repaired.matrix / scale, damped(gram), atol=1e-3)
    assert np.linalg.eigvalsh(repaired.matrix / scale)[0] > -1e-9


@pytest.mark.parametrize("landmarks", [100, 300])
def test_a_training_item_is_projected_as_a_new_one_is(gram, landmarks, monkeypatch):
    monkeypatch.setattr(definite, "MOST_LANDMARKS", landmarks)
    repaired = Definite.of(gram)
    repair = repaired.repair
    assert len(repair.landmarks) == landmarks
    projected = (gram - repaired.means)[:, repair.landmarks] @ repair.projection
    np.testing.assert_allclose(projected, repair.features, atol=1e-4)


def test_a_definite_matrix_is_passed_on_as_it_is():
    gram = sk.Gaussian().fit(X)(X)
    assert Definite.of(gram).matrix is gram


def test_a_matrix_of_distances_is_refused():
    with pytest.raises(sk.InputError, match="distances"):
        Definite.of(sk.feature_distances(X @ X.T))
