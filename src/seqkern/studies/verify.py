"""Holding fresh results against the committed ones."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from seqkern.data.results import RUN, read_table

# Another CPU or BLAS changes last digits. That can flip a near tie in selection, and with it a few predictions.
ERRORS = {"error_pct": 0.7, "ci_low": 1.0, "ci_high": 1.0, "standard_error": 0.05}
TOLERANCES: dict[str, dict[str, float]] = {
    "errors.tsv": ERRORS,
    "beside_published.tsv": ERRORS,
    "metrics.tsv": dict.fromkeys(["value", "ci_low", "ci_high"], 0.04),
    "classes.tsv": dict.fromkeys(["precision", "recall", "recall_low", "recall_high", "f1"], 0.13),
    "auc.tsv": {"auc": 0.002, "ci_low": 0.004, "ci_high": 0.004},
    "kmers.tsv": {"weight": 0.01},
    "label_errors.tsv": {"error_pct": 1.1, "ci_low": 1.5, "ci_high": 1.5},
    "label_noise.tsv": {"error_pct": 0.5, "standard_error": 0.1},
    "widths.tsv": {"inner_error_pct": 0.7, "error_pct": 1.0},
    "approximation.tsv": {"relative_error": 0.01, "largest_error": 0.1, "pca_cosine": 0.01},
    "significance.tsv": {"difference_pct": 1.0, "p_items": 0.3, "p_value": 0.3, "p_holm": 0.5},
    "settings.tsv": {"inner_error_pct": 0.5},
    "model.tsv": {"inner_error_pct": 0.5},
    "clusters.tsv": {"adjusted_rand_index": 0.03},
    "unusual.tsv": {"distance": 0.002, "pull": 0.02},
    "cca_regularisation.tsv": {"paired": 0.002, "re_paired": 0.002, "difference": 0.002},
    "cca_correlations.tsv": {"training": 0.02, "held_out": 0.02},
    "cca_words.tsv": {"weight": 0.01},
    "translations.tsv": {"first_pct": 2.6},
}
TIED: dict[str, tuple[str, ...]] = {
    "unusual.tsv": ("id", "label"),
    "cca_words.tsv": ("word",),
    "kmers.tsv": ("word",),
    "weights.tsv": ("weight",),
}
"""Columns that name the winner of what may be a tie. The score beside them is compared instead."""
KEPT = {"settings.tsv": ("method", "features", "split"), "model.tsv": ("n_train",)}
"""Tables in which all columns but these and the score name such a winner."""
MOVED_PCT = 2
"""The share of a run's test items that may lie in another cell of confusion.tsv."""


def verify(results: Path, names: Sequence[Path], reference: Path) -> list[str]:
    """Return a sentence for each way in which the files `names` under `results` depart from `reference`."""
    stored = {path.relative_to(reference) for path in reference.rglob("[!.]*") if path.is_file()}
    if not stored:
        return [f"{reference} holds no results."]
    found = [f"{reference / name} is missing." for name in sorted(set(names) - stored)]
    found += [f"{reference / name} was not made by this run." for name in sorted(stored - set(names))]
    tables = sorted(name for name in stored.intersection(names) if name.suffix == ".tsv")
    return found + [line for name in tables for line in differences(results / name, reference / name)]


def differences(fresh: Path, reference: Path) -> list[str]:
    """Compare two tables. A column without a tolerance must be equal."""
    new, old, tied = read_table(fresh), read_table(reference), TIED.get(fresh.name, ())
    if fresh.name == "confusion.tsv" and list(new) == list(old):
        return [f"{fresh} counts over {MOVED_PCT}% of the items of {run} in other cells." for run in _moved(new, old)]
    if fresh.name in KEPT:
        tied = tuple({*new, *old} - {*KEPT[fresh.name], *TOLERANCES[fresh.name]})
    whole = new, old
    new, old = (table.drop(columns=list(tied), errors="ignore") for table in (new, old))
    if list(new) != list(old) or len(new) != len(old):
        return [f"{fresh} has other rows or columns than {reference}."]
    found = [f"{fresh} lacks {word!r}." for word in _lost_kmers(*whole)] if fresh.name == "kmers.tsv" else []
    for column in new:
        if tolerance := TOLERANCES.get(fresh.name, {}).get(column, 0):
            same = np.isclose(
                new[column].to_numpy(float), old[column].to_numpy(float), rtol=0, atol=tolerance, equal_nan=True
            )
        else:
            same = (new[column] == old[column]) | (new[column].isna() & old[column].isna())
        found += [
            f"{fresh}, line {row + 2}: {column} is {new[column][row]}, and the reference has {old[column][row]}."
            + (f" They may differ by {tolerance:g}." if tolerance else "")
            for row in np.flatnonzero(~same)
        ]
    return found


def _moved(new: pd.DataFrame, old: pd.DataFrame) -> list[str]:
    """Cells come and go with single predictions, so the tables can't be compared row by row."""
    gaps = pd.concat([new, old.assign(n=-old["n"])]).groupby([*RUN, "label", "predicted"])["n"].sum().abs()
    shares = gaps.groupby(RUN).sum() / pd.concat([new, old]).groupby(RUN)["n"].sum()
    return [" on ".join(key) for key in shares.index[100 * shares > MOVED_PCT]]


def _lost_kmers(new: pd.DataFrame, old: pd.DataFrame) -> list[str]:
    """Near ties may change places, and the last may drop out. A k-mer that is clear of those must stay."""
    margins = old["weight"] - old.groupby("label")["weight"].transform("min")
    kept = {*zip(new["label"], new["word"], strict=True)}
    clear = old[margins > 2 * TOLERANCES["kmers.tsv"]["weight"]]
    return [word for label, word in zip(clear["label"], clear["word"], strict=True) if (label, word) not in kept]
