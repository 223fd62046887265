"""Streamed parallel text: telling languages apart, PCA, k-means and multi-way CCA."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any, Self

import numpy as np
import pandas as pd

from seqkern.methods.streamed import StreamCCA, StreamFDA
from seqkern.studies.folder import Folder
from seqkern.studies.parallel import correlation
from seqkern.studies.parallel.classification import LANGUAGE_KERNEL
from seqkern.studies.plan import Mapped
from seqkern.studies.stream.analysis import BUCKETS, Analysis, Rows, Structure
from seqkern.studies.stream.blocks import Block
from seqkern.studies.stream.classify import outcomes_of
from seqkern.studies.stream.sums import Sums
from seqkern.studies.supervised.tables import errors_table
from seqkern.studies.unsupervised import agreement

CCA_COLUMNS = 4096
"""The default width of all languages' features side by side."""


class Comparison(Analysis):
    """The splits that test do the errors and the held-out CCA. The final one does what is drawn."""

    def prepare(self, training: Block, unseen: Block) -> None:
        self.languages = list(training.table["language"].unique())
        self.tests, self.final = self.split in self.plan.splits, self.split == self.plan.final_split
        self.maps: dict[str, Any] = {}
        self.structures: dict[str, Structure] = {}
        self.view_maps: dict[str, list[Any]] = {}
        for mapped in self.mapped:
            name = mapped.kernel
            if self.final or name == LANGUAGE_KERNEL:
                self.maps[name] = self.fit_map(mapped, training)
                self.measure(mapped, self.maps[name], unseen)
            if self.final:
                self.structures[name] = Structure(self._features(name, training), len(self.languages), self.study.seed)
            if name == "words" or (self.tests and name in correlation.HELD_OUT_KERNELS):
                self._map_views(mapped, training, unseen)

    def _map_views(self, mapped: Mapped, training: Block, unseen: Block) -> None:
        rank = max(2, (self.study.rank or CCA_COLUMNS) // len(self.languages))
        maps = self.view_maps[mapped.kernel] = [self.fit_map(mapped, own, rank=rank) for own in self._each(training)]
        self.measure(mapped, maps[0], self._each(unseen)[0], f"{mapped.kernel} ({self.languages[0]}, for CCA)")

    def rows(self, block: Block) -> Iterator[Rows]:
        block.features(self.mapped[0].features)
        for name, structure in self.structures.items():
            features = self._features(name, block)
            yield ("structure", name), features, structure.means.predict(features)
        for own in self._each(block) if self.tests else ():
            yield ("language", own.table["language"][0]), self._features(LANGUAGE_KERNEL, own), own.column("language")
        for name in self.view_maps:
            yield ("views", name), np.hstack(self._views(name, block)), None

    def solve(self, moments: Sums, sample: Block) -> None:
        sample.features(self.mapped[0].features)
        first, *others = self.languages
        self.discriminants = {
            other: StreamFDA("precomputed").fit_moments(
                "precomputed", moments["language", first] + moments["language", other]
            )
            for other in (others if self.tests else ())
        }
        self.tables["scores"] = []
        for name in self.view_maps:
            self._correlate(name, moments["views", name], sample)
        if self.final:
            self._find_structure(moments, sample)

    def _correlate(self, name: str, moments: Any, sample: Block) -> None:
        seen = self._views(name, sample.training(self.split))
        grams = [F[: correlation.SAMPLE] @ F[: correlation.SAMPLE].T for F in seen]
        settings, curve = correlation.choose_settings(grams, self.study.seed)
        widths = [F.shape[1] for F in seen]
        settings["n_components"] = min(settings["n_components"], *widths)
        cca = StreamCCA("precomputed", **settings).fit_moments(["precomputed"] * len(seen), moments, widths)
        if self.tests:
            scores = correlation.score_fold(cca, self.languages, seen, self._views(name, sample.tested(self.split)))
            self.tables["scores"].append(
                [table.assign(features=name, fold=self.plan.splits.index(self.split)) for table in scores]
            )
        if self.final and name == "words":
            points = np.concatenate(cca.transform(self._views(name, sample)))
            items = pd.concat(own.table.filter(["id", "language", "label"]) for own in self._each(sample))
            self.tables |= {"cca_regularisation": curve, "cca_projection": items.assign(x=points[:, 0], y=points[:, 1])}

    def _find_structure(self, moments: Sums, sample: Block) -> None:
        planes, clusters = [], []
        for name, structure in self.structures.items():
            structure.solve(moments["structure", name])
            items = structure.describe(sample.table.filter(["id", "language", "label"]), self._features(name, sample))
            planes.append(items.drop(columns="cluster").assign(features=name))
            clusters.append(["language", "k-means", name, agreement(items["language"], items["cluster"])])
        self.tables["pca_languages"] = pd.concat(planes)
        self.tables["clusters"] = pd.DataFrame(
            clusters, columns=["target", "method", "features", "adjusted_rand_index"]
        )

    def apply(self, block: Block) -> tuple[None, Sums]:
        tested, counted = block.tested(self.split), Sums()
        if len(tested):
            features, languages = self._features(LANGUAGE_KERNEL, tested), tested.column("language")
            for other, discriminant in self.discriminants.items():
                pair = np.isin(languages, [self.languages[0], other])
                wrong = discriminant.predict(features[pair]) != languages[pair]
                counted[other] = Counter(
                    zip((self.holdout.units(tested)[pair] % BUCKETS).tolist(), wrong.tolist(), strict=True)
                )
        return None, counted

    def write(self, folder: Folder, others: Sequence[Self], counted: Sums) -> None:
        first, *rest = self.languages
        pairs = {f"{first} / {other}": outcomes_of([("fda", LANGUAGE_KERNEL)], counted[other]) for other in rest}
        errors = pd.concat(errors_table(outcomes).assign(languages=pair) for pair, outcomes in pairs.items())
        errors["standard_error"] = np.sqrt(errors["error_pct"] * (100 - errors["error_pct"]) / errors["n_test"]).round(
            3
        )
        correlations, translations = correlation.held_out_tables(
            scores for a in (*others, self) for scores in a.tables["scores"]
        )
        drawn = {name: table for name, table in self.tables.items() if name != "scores"}
        folder.write(errors=errors, cca_correlations=correlations, translations=translations, **drawn)

    def _features(self, name: str, block: Block) -> np.ndarray:
        return self.maps[name].transform(block.features(self.mapped[0].features))

    def _each(self, block: Block) -> list[Block]:
        """Part a block by language. Articles have the same order in each."""
        return [block.take(block.column("language") == language) for language in self.languages]

    def _views(self, name: str, block: Block) -> list[np.ndarray]:
        pairs = zip(self.view_maps[name], self._each(block), strict=True)
        return [fitted.transform(own.features(self.mapped[0].features)) for fitted, own in pairs]
