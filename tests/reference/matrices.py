"""Kernel matrices with known faults, and comparisons of directions."""

import numpy as np


def indefinite(count=40, seed=0):
    """Return a centred matrix with 5% of its spectrum's mass negative, and coordinates of its positive part."""
    points = np.random.default_rng(seed).normal(size=(count, 6))
    basis = np.linalg.qr(points - points.mean(axis=0))[0]
    spectrum = np.array([8, 5, 4, 2, -0.25, -0.75])
    return basis * spectrum @ basis.T, basis[:, :4] * np.sqrt(spectrum[:4])


def assert_same_but_for_signs(ours, theirs, atol=1e-7):
    np.testing.assert_allclose(ours * np.sign((ours * theirs).sum(axis=0)), theirs, atol=atol)
