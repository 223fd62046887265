"""Small seeded inputs."""

import numpy as np
import pandas as pd


def walks(count, dims=2, lengths=(3, 20), seed=0):
    rng = np.random.default_rng(seed)
    return [rng.normal(size=(rng.integers(*lengths), dims)).cumsum(axis=0) for _ in range(count)]


def warped_waves(count, classes=3, seed=0, noise=0.3):
    """Series that differ by class in their number of cycles, and within a class in length, pace and noise."""
    rng = np.random.default_rng(seed)
    labels = np.arange(count) % classes
    series = []
    for label in labels:
        time = np.linspace(0, 1, rng.integers(20, 40)) ** rng.uniform(0.7, 1.4)
        wave = np.c_[np.sin(2 * np.pi * (label + 1) * time), 100 * np.cos(np.pi * time)]
        series.append(wave + rng.normal(size=wave.shape) * [noise, 100 * noise])
    return series, labels


def two_genomes(count, length=30):
    """Two classes that differ in their share of G and C, one after the other."""
    rng, labels = np.random.default_rng(0), np.repeat(["at", "gc"], count // 2)
    letters = rng.integers(2, size=(count, length)) + 2 * (
        rng.random((count, length)) < np.where(labels == "gc", 0.7, 0.3)[:, None]
    )
    return pd.DataFrame({"label": labels, "sequence": np.array(list("ATGC"))[letters].view(f"U{length}").ravel()})


def noisy_sines(count, seed=0, frequencies=None):
    """Return series of 30 frames at random phases, whose alignment matrix is far from definite, and their cycles."""
    rng = np.random.default_rng(seed)
    cycles = rng.uniform(1, 4, count) if frequencies is None else rng.choice(frequencies, count)
    angles = 2 * np.pi * (cycles[:, None] * np.linspace(0, 1, 30) + rng.random((count, 1)))
    return np.sin(angles) + rng.normal(0, 0.2, angles.shape), cycles
