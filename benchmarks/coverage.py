"""How often the 95% intervals hold the true value, in simulation: python -m benchmarks.coverage [TRIALS]"""

import itertools
import sys
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import expit, ndtr, ndtri

from seqkern.studies.intervals import error_interval, unexplained_interval
from seqkern.studies.supervised.auc import auc_interval
from seqkern.studies.supervised.metrics import METRICS
from seqkern.studies.supervised.tested import Tested

SHARE, ERROR, AUC = 0.5, 0.2, 0.8
Trial = tuple[float, float, float]
"""An interval's low end, the true value, and its high end."""


@dataclass(frozen=True)
class Design:
    """Test items in `groups` of a mean `size`. Groups settle a share of the variance of `targets` and `errors`."""

    groups: int
    size: int = 30
    unequal: bool = False
    targets: float = 0
    errors: float = 0

    def units(self, rng: np.random.Generator) -> np.ndarray:
        weights = rng.lognormal(size=self.groups) if self.unequal else np.ones(self.groups)
        return np.repeat(np.arange(self.groups), np.ceil(self.size * weights / weights.mean()).astype(int))


def normal(rng: np.random.Generator, units: np.ndarray, share: float) -> np.ndarray:
    """Draw a standard normal value for each item, of which its group may settle a share."""
    return np.sqrt(share) * rng.normal(size=units.max() + 1)[units] + np.sqrt(1 - share) * rng.normal(size=len(units))


def regression(design: Design, rng: np.random.Generator) -> Trial:
    units = design.units(rng)
    truth, gaps = normal(rng, units, design.targets), np.sqrt(SHARE) * normal(rng, units, design.errors)
    low, high = unexplained_interval(truth, gaps, units)
    return low, SHARE, high


def error(design: Design, rng: np.random.Generator) -> Trial:
    units = design.units(rng)
    low, high = error_interval(normal(rng, units, design.errors) < ndtri(ERROR), units)
    return low, ERROR, high


def auc(design: Design, rng: np.random.Generator) -> Trial:
    """A group's effect on the errors moves its two classes together or apart."""
    units = design.units(rng)
    positive = ndtr(normal(rng, units, design.targets)) > 0.5
    if positive.all() or not positive.any():
        return auc(design, rng)
    scores = np.where(positive, 1, -1) * (ndtri(AUC) / np.sqrt(2) + normal(rng, units, design.errors))
    low, high = auc_interval(pd.DataFrame({"group": units, "positive": positive, "score": scores, "split": 0}))
    return low, AUC, high


def of_metric(name: str) -> Callable[[Design, np.random.Generator], Trial]:
    """A fifth of the items are positive. The true value is that on very many independent items."""
    metric = METRICS[name]

    def draw(design: Design, rng: np.random.Generator) -> Tested:
        units = design.units(rng)
        truth, noise = normal(rng, units, design.targets), normal(rng, units, design.errors)
        rest = np.ones(len(units)), 0 * units, units
        if metric.task == "regress":
            return Tested(truth, truth + np.sqrt(SHARE) * noise, np.empty((len(units), 0)), *rest)
        positive = truth > ndtri(0.8)
        if positive.all() or not positive.any():
            return draw(design, rng)
        logits = 2 * np.where(positive, 1, -1) * (1 + noise)
        return Tested(1 * positive, 1 * (logits > 0), expit(np.c_[-logits, logits]), *rest, positive=1)

    true = metric.measure(draw(Design(200_000, size=1), np.random.default_rng(1)))

    def trial(design: Design, rng: np.random.Generator) -> Trial:
        low, high = metric.interval(metric.measure, draw(design, rng))
        return low, true, high

    trial.__name__ = name
    return trial


def coverage(trial: Callable[[Design, np.random.Generator], Trial], design: Design, trials: int) -> float:
    rng = np.random.default_rng(0)
    return np.mean([low <= true <= high for low, true, high in (trial(design, rng) for _ in range(trials))])


def main(trials: int = 2000) -> None:
    grouped = itertools.product([2, 3, 5, 10, 40], [30], [False, True], *[[0, 0.3, 0.7]] * 2)
    designs = [*itertools.starmap(Design, grouped), *(Design(items, size=1) for items in (5, 10, 20, 100))]
    counts = {regression: trials, error: trials, auc: trials // 10}  # The AUC takes far longer.
    counts |= {of_metric(name): trials // 10 for name in METRICS if name not in ("accuracy", "auc", "r2")}
    rows = [vars(d) | {trial.__name__: 100 * coverage(trial, d, n) for trial, n in counts.items()} for d in designs]
    print(pd.DataFrame(rows).round(1).to_string(index=False))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
