"""Holding fresh results against the committed ones."""

from pathlib import Path

import numpy as np

from seqkern.data.results import read_table

# Another CPU or BLAS changes last digits. That can flip a near tie in selection, and with it a few predictions.
ERRORS = {"error_pct": 0.7, "ci_low": 1.0, "ci_high": 1.0, "n_test": 0}
TOLERANCES: dict[str, dict[str, float]] = {
    "errors.tsv": ERRORS,
    "label_errors.tsv": ERRORS | {"error_pct": 1.1, "ci_low": 1.5, "ci_high": 1.5},
    "widths.tsv": {"width": 0, "inner_error_pct": 0.7, "error_pct": 1.0},
    "label_noise.tsv": {"noise_pct": 0, "error_pct": 0.5},
    "clusters.tsv": {"adjusted_rand_index": 0.03},
    "cca_regularisation.tsv": {"reg": 0, "paired": 0.002, "re_paired": 0.002},
    "cca_correlations.tsv": {"component": 0, "training": 0.02, "held_out": 0.02},
    "translations.tsv": {"n_test": 0, "first_pct": 2.6},
}
KEYS = ["method", "features", "languages", "language", "target", "fold"]


def differences(fresh: Path, reference: Path) -> list[str]:
    """Return a sentence for each way in which a fresh result departs from the reference's file."""
    if not reference.exists():
        return [f"{reference} is missing."]
    tolerances = TOLERANCES.get(fresh.name)
    if tolerances is None:
        return []
    new, old = read_table(fresh), read_table(reference)
    if list(new) != list(old) or not new.filter(KEYS).equals(old.filter(KEYS)):
        return [f"{fresh} has other rows or columns than {reference}."]
    found = []
    for column, tolerance in tolerances.items():
        for row in np.flatnonzero(~np.isclose(new[column], old[column], rtol=0, atol=tolerance, equal_nan=True)):
            found.append(
                f"{fresh}, line {row + 2}: {column} is {new[column][row]:g}, and the reference has "
                f"{old[column][row]:g}. They may differ by {tolerance:g}."
            )
    return found
