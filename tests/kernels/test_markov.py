from itertools import product

import numpy as np
import pytest
from reference.strings import strings
from scipy.linalg import block_diag
from scipy.special import log_softmax

from seqkern.errors import InputError
from seqkern.kernels.markov import MarkovFisher


def steps(x, alphabet, order):
    """How often each letter follows each context."""
    windows = [x[i : i + order + 1] for i in range(len(x) - order)]
    counts = [windows.count("".join(kmer)) for kmer in product(alphabet, repeat=order + 1)]
    return np.reshape(counts, (-1, len(alphabet)))


@pytest.mark.parametrize(("alphabet", "order"), [("ACGT", 0), ("ACGT", 2), ("a\0é😀 ", 1), ("01", 5)])
def test_it_is_finite_differences_under_the_inverse_information(alphabet, order):
    rng = np.random.default_rng(0)
    train = ["".join(alphabet[i] for i in rng.integers(len(alphabet), size=n)) for n in (30, 9, 0, 20)]
    items = [*train, alphabet * 3, train[0][:9] + "?" + train[1], alphabet[0] * 12]
    seen = sum(steps(x, alphabet, order) for x in train)
    logits = np.log(seen + 0.5)
    shifts = 1e-5 * np.eye(logits.size).reshape(-1, *logits.shape)
    slopes = (log_softmax(logits + shifts, axis=2) - log_softmax(logits - shifts, axis=2)) / 2e-5
    scores = np.array([(slopes * steps(x, alphabet, order)).sum(axis=(1, 2)) for x in items])
    information = block_diag(*(np.diag(p) - np.outer(p, p) / p.sum() for p in (seen + 0.5) / seen.sum()))
    expected = scores @ np.linalg.pinv(information, 1e-10) @ scores.T
    kernel = MarkovFisher(order, smoothing=0.5, normalize=False).fit(train)
    np.testing.assert_allclose(kernel(items), expected, rtol=1e-6, atol=1e-5)


def test_a_string_that_the_chain_fits_exactly_has_no_scores():
    kernel = MarkovFisher(0).fit(["ABC" * 7])
    np.testing.assert_allclose(kernel(["CAB" * 11, "AAB", "", "??"]), np.diag([0, 1, 0, 0]), atol=0)


def test_a_high_order_needs_no_table_of_contexts():
    items = strings(5, "ACDEFGHIKLMNPQRSTVWY", lengths=(40, 60))
    np.testing.assert_array_equal(MarkovFisher(30).fit(items)(items), np.eye(5))


@pytest.mark.parametrize(
    ("params", "message"), [({"order": -1}, "order"), ({"smoothing": 0}, "smoothing"), ({}, "4 l")]
)
def test_bad_input(params, message):
    with pytest.raises(InputError, match=message):
        MarkovFisher(**params).fit(["ABC"])
