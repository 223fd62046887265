"""Streamed classification, with the principal components of the chosen features."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np
import pandas as pd

from seqkern.methods.model import Model
from seqkern.methods.moments import Moments
from seqkern.methods.strangers import with_sounds
from seqkern.methods.streamed import StreamPCA
from seqkern.studies.classify import tables
from seqkern.studies.classify.selection import select, sweep_table
from seqkern.studies.learners import STREAM_LEARNERS
from seqkern.studies.plan import Mapped, Method
from seqkern.studies.splits import Split, inner_splits, keeps_groups, tied_error
from seqkern.studies.stream.analysis import BUCKETS, Analysis, Rows
from seqkern.studies.stream.blocks import Block
from seqkern.studies.stream.files import Sums
from seqkern.studies.stream.holdout import hashed
from seqkern.studies.stream.seen import Seen
from seqkern.studies.unsupervised import in_plane

RELATED, SEEN = "related", "seen"


@dataclass
class Classification(Analysis):
    """The kernel's setting is chosen on the sample. The learner's is chosen with the whole corpus behind it: each
    inner fold of the sample is taken out of the moments in turn. Unsampled items that share a unit with a sampled one
    would give the folds away, so their moments are summed apart, and join the others after the choice.
    """

    maps: dict[int, tuple[int, Any]] = field(default_factory=dict)
    """For each of `mapped`, the chosen setting and its fitted map."""
    learners: dict[tuple[str, str], tuple[int, Any]] = field(default_factory=dict)
    """For each run, the index of its map and its estimator on that map's features."""
    model: Model | None = None
    sampled: dict[str, np.ndarray] = field(default_factory=dict)
    """The hashes of the sample's training items: of their ids, and of each column by which inner folds link them."""
    seen: Seen | None = None
    """The items that were trained on, where the test part may hold their copies."""

    def prepare(self, training: Block, unseen: Block) -> None:
        training, unseen = map(self.holdout.with_originals, (training, unseen))
        labels, folds = training.column("label"), self._folds(training + unseen.tested(self.split))
        self.sampled = self._links(training + unseen)
        for index, mapped in enumerate(self.mapped):
            method, best, wrong = self._methods(mapped)[0], 0, []
            if len(mapped.settings) > 1:
                for setting in range(len(mapped.settings)):
                    features = self.fit_map(mapped, training, setting, trial=True).transform(
                        training.features(mapped.features)
                    )
                    wrong.append(
                        _wrong(method, Moments(features.shape[1]).add(features, labels), features, labels, folds)
                    )
                swept = sweep_table(method, np.array(wrong), [fold.test for fold in folds])
                best = select(swept).query("chosen")["kernel_setting"].item()
            self.maps[index] = best, self.fit_map(mapped, training, best)
            self.measure(mapped, self.maps[index][1], unseen)

    def rows(self, block: Block) -> Iterator[Rows]:
        block = self.holdout.with_originals(block)
        sampled, *links = (np.isin(hashed(block, name), hashes) for name, hashes in self.sampled.items())
        related = np.any(links, axis=0) & ~sampled
        for apart in np.unique(related).tolist():
            part = block.take(related == apart)
            for index in self.maps:
                yield (RELATED, index) if apart else index, self._features(index, part), part.column("label")

    def add(self, training: Block, moments: Sums) -> None:
        super().add(training, moments)
        if self.holdout.draws_groups:
            if SEEN not in moments:
                moments[SEEN] = Seen()
            moments[SEEN].add(hashed(training, "original"))

    def solve(self, moments: Sums, sample: Block) -> None:
        training, folds, chosen = sample.training(self.split), self._folds(sample), []
        labels, totals, self.seen = training.column("label"), Sums(), moments.get(SEEN)
        for index, mapped in enumerate(self.mapped):
            features, setting = self._features(index, training), self.maps[index][0]
            totals[index] = moments[index] + moments[RELATED, index] if (RELATED, index) in moments else moments[index]
            for method in self._methods(mapped):
                wrong = _wrong(method, moments[index], features, labels, folds)
                best = select(sweep_table(method, wrong[None], [fold.test for fold in folds], [setting]))
                chosen.append(best.assign(method=method.name, features=mapped.features, split=self.split))
                estimator = _fit(method, best["setting"].item(), totals[index])
                self.learners[method.name, mapped.features] = index, estimator
        self.tables["settings"] = pd.concat(chosen).set_index(["method", "features", "split"]).reset_index()
        if self.split == self.plan.final_split:
            self._finish(totals, sample)

    def _finish(self, moments: Sums, sample: Block) -> None:
        """Keep the run with the least inner error as the model, and show the sample in its principal plane."""
        best = self.tables["settings"].sort_values("inner_error_pct", kind="stable").head(1)
        index, estimator = self.learners[best["method"].item(), best["features"].item()]
        fitted, total = self.maps[index][1], moments[index]
        estimator = type(estimator)(**estimator.get_params(deep=False) | {"feature_map": fitted})
        about = with_sounds(sample.about, sample.training(self.split).items)
        self.model = Model(estimator.fit_moments(fitted, total), about, best["features"].item())
        row = tables.settings_table(best).drop(columns="split").dropna(axis=1).assign(n_train=total.count)
        self.tables["model"] = row
        pca = StreamPCA("precomputed").fit_moments("precomputed", total)
        points = pca.transform(self._features(index, sample))
        self.tables["points"] = in_plane(sample.table.filter(["id", "label"]), points, pca)

    def apply(self, block: Block) -> tuple[pd.DataFrame | None, Sums]:
        tested = block.tested(self.split)
        if self.seen and len(tested):
            tested = tested.take(~self.seen.holds(hashed(tested, "original")))
        if not len(tested):
            return None, Sums()
        features = {index: self._features(index, tested) for index in self.maps}
        predicted = {run: estimator.predict(features[index]) for run, (index, estimator) in self.learners.items()}
        items = tested.table.filter(["id", "group", "recording", "start", "end", "label"])
        labels = tested.column("label")
        runs = [items.assign(method=m, features=f, split=self.split, predicted=p) for (m, f), p in predicted.items()]
        rows = pd.concat(runs)[[*tables.RUN, "split", *items, "predicted"]]
        confusion = Counter(rows.groupby([*tables.RUN, "label", "predicted"], sort=False).size().to_dict())
        outcomes = Counter(
            zip(
                (self.holdout.units(tested) % BUCKETS).tolist(),
                *((p != labels).tolist() for p in predicted.values()),
                strict=True,
            )
        )
        return rows, Sums(confusion=confusion, outcomes=outcomes)

    def results(self, others: Sequence[Self], counted: Sums) -> dict[str, pd.DataFrame]:
        if "outcomes" not in counted:
            raise tied_error()
        outcomes = outcomes_of(list(self.learners), counted["outcomes"])
        cells = [(*key, count) for key, count in counted["confusion"].items()]
        selected = [analysis.tables["settings"] for analysis in others or [self]]
        return {
            "errors": tables.errors_table(outcomes),
            "significance": tables.significance_table(outcomes),
            "confusion": tables.confusion_table(pd.DataFrame(cells, columns=[*tables.RUN, "label", "predicted", "n"])),
            "settings": tables.settings_table(pd.concat(selected)),
            "table": self.tables["model"],
            "points": self.tables["points"],
        }

    def _features(self, index: int, block: Block) -> np.ndarray:
        return self.maps[index][1].transform(block.features(self.mapped[index].features))

    def _methods(self, mapped: Mapped) -> list[Method]:
        return [method for method in self.plan.methods if method.kernel == mapped.kernel]

    def _links(self, sample: Block) -> dict[str, np.ndarray]:
        train, test = np.flatnonzero(sample.trains(self.split)), np.flatnonzero(sample.column("held") == self.split)
        groups = ["group"] if keeps_groups(sample.table, Split(self.split, train, test)) else []
        return {
            name: hashed(sample, name)[train] for name in sample.table.filter(["id", "original", "recording", *groups])
        }

    def _folds(self, sample: Block) -> list[Split]:
        """Return the inner folds, as rows of the sample's training items."""
        table, trains = self.holdout.with_originals(sample).table, sample.trains(self.split)
        trained = table["label"][trains]
        usable = np.flatnonzero(trains & table["label"].isin(trained[trained.duplicated()]))
        if table["label"][usable].nunique() < 2:
            return []
        outer = Split(self.split, usable, np.flatnonzero(table["held"] == self.split))
        folds, rows = inner_splits(table, outer, self.study.inner_folds, self.study.seed), np.cumsum(trains) - 1
        return [Split(fold.name, rows[fold.train], rows[fold.test], rows[fold.left_out]) for fold in folds]


def _fit(method: Method, setting: int, moments: Moments) -> Any:
    return STREAM_LEARNERS[method.learner].build(method.settings[setting]).fit_moments("precomputed", moments)


def _wrong(method: Method, total: Moments, features: np.ndarray, labels: np.ndarray, folds: list[Split]) -> np.ndarray:
    """Count the inner errors of each of the learner's settings."""
    wrong = np.zeros(len(method.settings))
    for fold in folds:
        rows, removed = fold.test, np.r_[fold.test, fold.left_out]
        rest = total - Moments(features.shape[1]).add(features[removed], labels[removed])
        wrong += [
            np.count_nonzero(_fit(method, i, rest).predict(features[rows]) != labels[rows]) for i in range(len(wrong))
        ]
    return wrong


def outcomes_of(runs: Sequence[tuple[str, str]], counted: Counter[tuple[Any, ...]]) -> tables.Outcomes:
    """Read counts by bucket and by whether each run was wrong."""
    keys = np.array(list(counted))
    return tables.Outcomes(
        dict(zip(runs, keys[:, 1:].T == 1, strict=True)), keys[:, 0], np.array(list(counted.values()))
    )
