"""The plan of an exploring study."""

from dataclasses import replace

from seqkern.errors import InputError
from seqkern.studies.plan import Plan
from seqkern.studies.planning import Planner
from seqkern.studies.settings import kernel_settings

DEFAULT_KERNELS = {"audio": "gak", "series": "gak", "text": "spectrum", "biosequence": "spectrum"}
LEAST_ITEMS = 4


def plan(planner: Planner) -> Plan:
    study, kind, count = planner.study, planner.about.kind, len(planner.table)
    features, *other_features = planner.features()
    kernel, *other_kernels = study.kernels or [DEFAULT_KERNELS[kind]]
    if other_features or other_kernels:
        raise InputError("The task explore takes one feature set and one kernel. Add a study for each of the others.")
    if count < max(LEAST_ITEMS, study.clusters or 0):
        raise InputError(f"There are only {count} items. Exploring needs {LEAST_ITEMS}, and as many as `clusters`.")
    if kind == "biosequence" and not study.kernels:
        letters = set("".join(map(str, planner.store.take(range(min(count, 100))))))
        kernels = {kernel: {"k": 5 if letters <= set("ACGTUN-") else 3}}  # about as many k-mers for DNA as for proteins
        planner = replace(planner, study=replace(study, kernels=kernels))
    matrix = planner.matrix(features, kernel, kernel_settings(planner.study, kernel, kind, tuned=False))
    if study.clusters:
        clusters = f"{study.clusters}, as the config says"
    else:
        clusters = "as many, from 2 to 10, as give k-means the best silhouette"
    return planner.draw_up(
        features=[features],
        matrices=[matrix],
        tables=["clusters", "outliers"],
        item_tables=["items"],
        files=["gram.npy"],
        figures=["matrix", "pca", "outliers"],
        notes=[f"Clusters: {clusters}. Labels, if there are any, only colour the figures."],
    )
