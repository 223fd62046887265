"""The plan of an exploring study."""

from collections.abc import Iterable
from dataclasses import replace

from seqkern.config import Study
from seqkern.data.dataset import Item
from seqkern.errors import InputError
from seqkern.studies.plan import Plan
from seqkern.studies.planning import Brief, Planner
from seqkern.studies.settings import kernel_settings

DEFAULT_KERNELS = {"audio": "gak", "series": "gak", "text": "spectrum", "biosequence": "spectrum"}
LEAST_ITEMS = 4


def plan(planner: Planner) -> Plan:
    count = len(planner.table)
    planner = replace(planner, study=with_kernel(planner, count, planner.store.take(range(min(count, 100)))))
    (features,), (kernel,) = planner.features(), planner.study.kernels
    matrix = planner.matrix(features, kernel, kernel_settings(planner.study, kernel, planner.about.kind, tuned=False))
    return planner.draw_up(
        features=[features],
        matrices=[matrix],
        tables=["clusters", "outliers"],
        item_tables=["items"],
        files=["gram.npy"],
        figures=["matrix", "pca", "outliers"],
        notes=[cluster_note(planner.study)],
    )


def with_kernel(brief: Brief, count: int, some: Iterable[Item]) -> Study:
    """Return the study with its one kernel named, to suit `some` of its `count` items."""
    study, kind = brief.study, brief.about.kind
    if len(brief.features()) > 1 or len(study.kernels) > 1:
        raise InputError("The task explore takes one feature set and one kernel. Add a study for each of the others.")
    if count < max(LEAST_ITEMS, study.clusters or 0):
        raise InputError(f"There are only {count} items. Exploring needs {LEAST_ITEMS}, and as many as `clusters`.")
    setting = {}
    if kind == "biosequence":  # about as many k-mers for DNA as for proteins
        setting["k"] = 5 if set("".join(map(str, some))) <= set("ACGTUN-") else 3
    return replace(study, kernels=study.kernels or {DEFAULT_KERNELS[kind]: setting})


def cluster_note(study: Study) -> str:
    count = (
        f"{study.clusters}, as the config says"
        if study.clusters
        else "as many, from 2 to 10, as give k-means the best silhouette"
    )
    return f"Clusters: {count}. Labels, if there are any, only colour the figures."
