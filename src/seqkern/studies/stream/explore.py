"""Streamed exploring: principal components and k-means."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Self

import pandas as pd

from seqkern.data.results import write_table
from seqkern.studies.folder import POINTS, Folder
from seqkern.studies.stream.analysis import Analysis, Rows, Structure
from seqkern.studies.stream.blocks import Block
from seqkern.studies.stream.sums import Sums
from seqkern.studies.tasks.explore import SAMPLE, best_count, cluster_table


class Exploration(Analysis):
    arrays, rows_table = [POINTS], "items"

    def prepare(self, training: Block, unseen: Block) -> None:
        (mapped,), seed = self.mapped, self.study.seed
        self.map = self.fit_map(mapped, training)
        self.measure(mapped, self.map, unseen)
        features = self.map.transform(training.features(mapped.features))
        clusters = self.study.clusters or best_count(features[:SAMPLE] @ features[:SAMPLE].T, seed)
        self.structure = Structure(features, clusters, seed)

    def rows(self, block: Block) -> Iterator[Rows]:
        features = self.map.transform(block.features(self.mapped[0].features))
        yield "all", features, self.structure.means.predict(features)

    def solve(self, moments: Sums, sample: Block) -> None:
        self.structure.solve(moments["all"])
        features = self.map.transform(sample.features(self.mapped[0].features))
        points = self.structure.describe(sample.table.filter(["id", "label", "group"]), features)
        some = features[:SAMPLE]
        self.tables = {"points": points, "clusters": cluster_table(points[:SAMPLE], some @ some.T, self.study.seed)}

    def apply(self, block: Block) -> tuple[pd.DataFrame, Sums]:
        features = self.map.transform(block.features(self.mapped[0].features))
        items = self.structure.describe(block.table.filter(["id", "label", "group"]), features)
        return items, Sums(sizes=Counter(items["cluster"].tolist()))

    def write(self, folder: Folder, others: Sequence[Self], counted: Sums) -> None:
        """Sizes count the whole corpus. The other measures of a cluster come from the sample."""
        tables = self.tables
        sizes = pd.DataFrame(sorted(counted["sizes"].items()), columns=["cluster", "size"]).assign(method="k-means")
        clusters = sizes.merge(tables["clusters"].drop(columns="size"), how="left")
        folder.write(clusters=clusters[list(tables["clusters"])])
        write_table(folder / POINTS, tables["points"])
