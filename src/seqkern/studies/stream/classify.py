"""Streamed classification, with the principal components of the chosen features."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, Self

import numpy as np
import pandas as pd

from seqkern.data.results import write_table
from seqkern.methods.calibration import Calibration
from seqkern.methods.model import Model
from seqkern.methods.moments import Moments
from seqkern.methods.strangers import with_sounds
from seqkern.methods.streamed import StreamPCA
from seqkern.studies.folder import CURVES, MISTAKEN, POINTS, Folder
from seqkern.studies.learners import STREAM_LEARNERS
from seqkern.studies.plan import Mapped, Method
from seqkern.studies.splits import Split, held_out, inner_splits, keeps_groups, tied_error
from seqkern.studies.stream.analysis import BUCKETS, Analysis, Rows
from seqkern.studies.stream.blocks import Block, shuffled
from seqkern.studies.stream.holdout import hashed
from seqkern.studies.stream.seen import Seen
from seqkern.studies.stream.sums import Least, Sums
from seqkern.studies.supervised import kmers, tables
from seqkern.studies.supervised.judge import Judge, class_notes, ranked
from seqkern.studies.supervised.verdict import MOST_MISTAKES, Run, write_classes, write_mistakes
from seqkern.studies.units import LINKS
from seqkern.studies.unsupervised import in_plane

RELATED, SEEN = "related", "seen"
MOST_JUDGED, MOST_PROBABILITIES = 100_000, 5_000_000
"""The metrics are taken on a random sample of the test items, where those or their probabilities are more."""


@dataclass
class Classification(Analysis):
    """The kernel's setting is chosen on the sample. The learner's is chosen with the whole corpus behind it: each
    inner fold of the sample is taken out of the moments in turn. Unsampled items that share a unit with a sampled one
    would give the folds away, so their moments are summed apart, and join the others after the choice.
    """

    arrays, rows_table = [POINTS, CURVES, MISTAKEN], "predictions"

    maps: dict[int, tuple[int, Any]] = field(default_factory=dict)
    """For each of `mapped`, the chosen setting and its fitted map."""
    learners: dict[Run, tuple[int, Any, Calibration]] = field(default_factory=dict)
    """For each run, the index of its map, its estimator on that map's features, and the calibration of that."""
    model: Model | None = None
    sampled: dict[str, np.ndarray] = field(default_factory=dict)
    """The hashes of the sample's training items: of their ids, and of each column by which inner folds link them."""
    seen: Seen | None = None
    """The items that were trained on, where the test part may hold their copies."""

    def prepare(self, training: Block, unseen: Block) -> None:
        training, unseen = map(self.holdout.with_originals, (training, unseen))
        labels, folds = training.column("label"), self._folds(training + unseen.tested(self.split))
        self.sampled, self.judge = self._links(training + unseen), Judge.of(self.study, self.labels)
        self.notes = class_notes(self.judge)
        for index, mapped in enumerate(self.mapped):
            method, best, trials = self._methods(mapped)[0], 0, []
            if len(mapped.settings) > 1:
                for setting in range(len(mapped.settings)):
                    trial = self.fit_map(mapped, training, setting, trial=True)
                    features = trial.transform(training.features(mapped.features))
                    total = Moments(features.shape[1]).add(features, labels)
                    trials += self._trials(method, setting, total, features, labels, folds)
                best = ranked(pd.DataFrame(trials))["kernel_setting"].iloc[0]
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
                trials = self._trials(method, setting, moments[index], features, labels, folds)
                best, run = ranked(pd.DataFrame(trials)).head(1), {"method": method.name, "features": mapped.features}
                chosen.append(tables.of_run(best.assign(chosen=True), run | {"split": self.split}))
                estimator = _fit(method, best["setting"].item(), totals[index])
                self.learners[method.name, mapped.features] = index, estimator, best["calibration"].item()
        self.tables["settings"] = pd.concat(chosen, ignore_index=True)
        if self.split == self.plan.final_split:
            self._finish(totals, sample)

    def _finish(self, moments: Sums, sample: Block) -> None:
        """Keep the best run on the inner folds as the model, and show the sample in its principal plane."""
        order, training = ranked(self.tables["settings"]), sample.training(self.split)
        runs = list(zip(order["method"], order["features"], strict=True))
        self.saved, (index, estimator, calibration) = runs[0], self.learners[runs[0]]
        fitted, total = self.maps[index][1], moments[index]
        estimator = type(estimator)(**estimator.get_params(deep=False) | {"feature_map": fitted})
        about = with_sounds(sample.about, training.items)
        self.model = Model(estimator.fit_moments(fitted, total), about, self.saved[1], calibration=calibration)
        row = tables.settings_table(order.head(1)).drop(columns="split").dropna(axis=1)
        self.tables["model"] = row.assign(n_train=total.count)
        pca = StreamPCA("precomputed").fit_moments("precomputed", total)
        points = pca.transform(self._features(index, sample))
        self.tables["points"] = in_plane(sample.table.filter(["id", "label"]), points, pca)
        for run in [run for run in runs if self.mapped[self.learners[run][0]].type in kmers.KERNELS][:1]:
            index, estimator, _ = self.learners[run]
            table = kmers.mapped_kmers_table(estimator, self.maps[index][1], training.features(run[1]), self.study.seed)
            self.tables["kmers"] = tables.of_run(table, dict(zip(tables.RUN, run, strict=True)))

    def apply(self, block: Block) -> tuple[pd.DataFrame | None, Sums]:
        tested = block.tested(self.split)
        if self.seen and len(tested):
            tested = tested.take(~self.seen.holds(hashed(tested, "original")))
        if not len(tested):
            return None, Sums()
        features, units = {index: self._features(index, tested) for index in self.maps}, self.holdout.units(tested)
        items = tested.table.filter(["id", *LINKS, "label"]).drop(columns="original", errors="ignore")
        lots, counted, parts = shuffled(hashed(tested, "id"), self.study.seed), Sums(), []
        most = min(MOST_JUDGED, MOST_PROBABILITIES // len(self.judge.classes))
        for run, (index, estimator, calibration) in self.learners.items():
            columns = self.judge.columns(self.judge.scores(estimator, features[index]), calibration)
            names = dict(zip(tables.RUN, run, strict=True)) | {"split": self.split}
            parts.append(rows := tables.of_run(items.join(pd.DataFrame(columns)), names))
            mistakes = rows.assign(item=pd.Series(tested.items, dtype=object))[tables.wrong(rows)]
            counted["judged", run] = Least(rows.assign(unit=units, key=lots), most)
            counted["mistakes", run] = Least(mistakes.assign(key=-mistakes["probability"]), MOST_MISTAKES)
        rows = pd.concat(parts)
        counted["confusion"] = Counter(rows.groupby([*tables.RUN, "label", "predicted"], sort=False).size().to_dict())
        wrong = (tables.wrong(part).tolist() for part in parts)
        counted["outcomes"] = Counter(zip((units % BUCKETS).tolist(), *wrong, strict=True))
        return tables.predictions_table(rows), counted

    def write(self, folder: Folder, others: Sequence[Self], counted: Sums) -> None:
        if "outcomes" not in counted:
            raise tied_error()
        outcomes = outcomes_of(list(self.learners), counted["outcomes"])
        cells = [(*key, count) for key, count in counted["confusion"].items()]
        folder.write(
            errors=tables.errors_table(outcomes),
            significance=tables.significance_table(outcomes),
            confusion=tables.confusion_table(pd.DataFrame(cells, columns=[*tables.RUN, "label", "predicted", "n"])),
            settings=tables.settings_table(pd.concat(analysis.tables["settings"] for analysis in others or [self])),
        )
        if "kmers" in self.tables:
            folder.write(kmers=self.tables["kmers"])
        write_table(folder / POINTS, self.tables["points"])
        judged = {run: counted["judged", run].rows for run in self.learners}
        runs = {run: self.judge.tested(rows, rows["unit"].to_numpy()) for run, rows in judged.items()}
        write_classes(folder, runs, self.judge, [self.labels[name] for name in self.judge.classes], self.saved)
        if (count := len(judged[self.saved])) < outcomes.counts.sum():
            self.notes.append(f"The metrics, classes and curves are those of a random {count:,} of the test items.")
        mistakes = counted["mistakes", self.saved].rows
        write_mistakes(folder, mistakes, mistakes["item"].tolist())

    def _trials(
        self, method: Method, kernel: int, total: Moments, features: np.ndarray, labels: np.ndarray, folds: list[Split]
    ) -> list[dict[str, Any]]:
        """Judge each of the learner's settings, with each fold taken out of the `total` in turn."""
        scores: list[list[np.ndarray]] = [[] for _ in method.settings]
        for fold in folds:
            removed = np.r_[fold.test, fold.left_out]
            rest = total - Moments(features.shape[1]).add(features[removed], labels[removed])
            for setting, found in enumerate(scores):
                found.append(self.judge.scores(_fit(method, setting, rest), features[fold.test]))
        return self.judge.trials(method, kernel, scores, labels[held_out(folds)])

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
        outer = Split(self.split, np.flatnonzero(trains), np.flatnonzero(table["held"] == self.split))
        folds, rows = inner_splits(table, outer, self.study.inner_folds, self.study.seed), np.cumsum(trains) - 1
        return [Split(fold.name, rows[fold.train], rows[fold.test], rows[fold.left_out]) for fold in folds]


def _fit(method: Method, setting: int, moments: Moments) -> Any:
    return STREAM_LEARNERS[method.learner].build(method.settings[setting]).fit_moments("precomputed", moments)


def outcomes_of(runs: Sequence[tuple[str, str]], counted: Counter[tuple[Any, ...]]) -> tables.Outcomes:
    """Read counts by bucket and by whether each run was wrong."""
    keys = np.array(list(counted))
    return tables.Outcomes(
        dict(zip(runs, keys[:, 1:].T == 1, strict=True)), keys[:, 0], np.array(list(counted.values()))
    )
