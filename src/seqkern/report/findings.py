"""What a study with labels found, in plain words: is the saved method any good, and where does it fail?"""

from dataclasses import dataclass
from typing import Any, Self

import pandas as pd

from seqkern.data.results import RUN
from seqkern.studies.folder import Folder
from seqkern.studies.supervised.metrics import METRICS

FEW = 10  # test items of a class
WIDE = 0.2
MOST_NAMED = 5


@dataclass(frozen=True)
class Findings:
    """`metrics` and `classes` are those of the saved `method`."""

    method: str
    runs: int
    tested: int
    metrics: pd.DataFrame
    classes: pd.DataFrame | None

    @classmethod
    def of(cls, folder: Folder) -> Self:
        saved, errors, classes = folder.read("model")[RUN], folder.read("errors"), None
        metrics = folder.read("metrics").merge(saved).set_index("metric")
        if "classes" in folder.plan.tables:
            confused = folder.read("confusion").merge(saved).query("label != predicted")
            commonest = confused.sort_values("n", ascending=False, kind="stable").drop_duplicates("label")
            classes = (
                folder.read("classes").merge(saved).merge(commonest, how="left").sort_values("recall", kind="stable")
            )
        method, features = saved.iloc[0]
        name = f"{method} on {features}" if errors["features"].nunique() > 1 else method
        metrics["title"] = [METRICS[name].title for name in metrics.index]
        return cls(name, len(errors), errors["n_test"].iloc[0], metrics, classes)

    @property
    def headline(self) -> list[str]:
        best = f", the best of {self.runs} on the inner folds," if self.runs > 1 else ""
        if self.classes is None:
            r2, rmse = self.metrics.loc["r2"], self.metrics.loc["rmse"]
            return [
                f"{self.method}{best} explains {r2.value:.0%} of the variance of {self.tested:,} held-out targets.",
                f"Its root mean squared error is {rmse.value:.3g}. Always guessing the mean has {rmse.baseline:.3g}.",
            ]
        right = self.metrics.loc["accuracy"]
        overall = (
            f"is right for {right.value:.1%} of {self.tested:,} held-out items. Always naming the largest class is "
            f"right for {right.baseline:.1%}."
        )
        for row in self.classes.query("positive and n_test > 0").itertuples():
            named = f", and {row.precision:.0%} of the items that it calls so are right" if row.precision >= 0 else ""
            found = f"finds {row.recall:.0%} of the {row.n_test:,} positives, {row.label!r}{named}"
            return [f"{self.method}{best} {found}.", f"It {overall}"]
        return [f"{self.method}{best} {overall}"]

    @property
    def alarms(self) -> list[str]:
        main = self.metrics.loc["r2" if self.classes is None else "balanced_accuracy"]
        alarms, what = [], main.title if self.classes is None else main.title.lower()
        span = f"the 95% interval of its {what} runs from {main.ci_low:.2f} to {main.ci_high:.2f}"
        if not main.ci_low > main.baseline:
            alarms.append(f"It can't be told to do better than the trivial baseline, at {main.baseline:.2f}: {span}.")
        elif main.ci_high - main.ci_low > WIDE:
            alarms.append(f"The result is uncertain, as the test items or groups are few: {span}.")
        if self.classes is None:
            return alarms
        alarms += _about(self.classes.query("recall < 0.5"), "Fewer than half of the test items are found for")
        alarms += _about(self.classes[self.classes["n_test"] < FEW], f"There are fewer than {FEW} test items of")
        right = self.metrics.loc["accuracy"]
        if right.value < right.baseline and main.ci_low > main.baseline:
            alarms.append(
                "To find the rare classes, it gets more items wrong than always naming the largest class would. If "
                "every item counts the same, set `select_by: accuracy`."
            )
        return alarms


def _about(classes: Any, start: str) -> list[str]:
    names = ", ".join(map(repr, classes["label"][:MOST_NAMED]))
    more = f" and {len(classes) - MOST_NAMED:,} more classes" if len(classes) > MOST_NAMED else ""
    return [f"{start} {names}{more}."] if names else []
