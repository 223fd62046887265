"""The steps from items to Gram matrices: extract features, fit the kernels, compute in shards, and merge."""

from collections.abc import Iterator
from typing import Any

from seqkern.atomic import link_or_copy
from seqkern.data.store import write_items
from seqkern.gram.merge import merge_shards
from seqkern.gram.shards import write_shard
from seqkern.gram.sweep import Sweep
from seqkern.studies import budget
from seqkern.studies.folder import (
    ABOUT,
    ITEMS,
    SPLITS,
    TABLE,
    VIEW,
    Folder,
    features_path,
    kernels_path,
    matrix_path,
    shard_path,
)
from seqkern.studies.plan import Matrix, Plan, Setting
from seqkern.studies.steps import Step
lazy from seqkern.features.sets import FEATURE_SETS
lazy from seqkern.studies.splits import common_training, targets_of

MODULE = "studies.matrices"


def matrix_steps(plan: Plan, parallel: bool) -> Iterator[Step]:
    """In `parallel` text, each item has a language of its own."""
    for name in plan.features:
        if not name.startswith(VIEW):
            inputs, args = [ITEMS, ABOUT, TABLE] if parallel else [ITEMS, ABOUT], {"name": name}
            need = budget.features_need(plan, name)
            yield Step("extract_features", name, f"{MODULE}:extract", inputs, [features_path(name)], need, args)
    for matrix in plan.matrices:
        for splits in matrix.fits:
            yield from _gram_steps(plan, matrix, splits)


def _gram_steps(plan: Plan, matrix: Matrix, splits: list[str]) -> Iterator[Step]:
    """The first of the splits holds the shards. Only a kernel that learns from labels depends on them."""
    features, shards, place = features_path(matrix.features), matrix.shards, (matrix.features, matrix.kernel)
    name, args = "/".join([*place, splits[0]]), {"features": matrix.features, "kernel": matrix.kernel, "splits": splits}
    kernels, grams = ([path(*place, split) for split in splits] for path in (kernels_path, matrix_path))
    inputs, task = ([features, SPLITS, TABLE], plan.study.task) if matrix.supervised else ([features, SPLITS], None)
    own: dict[str, Any] = args | {"type": matrix.type, "settings": matrix.settings, "task": task}
    yield Step("fit_kernel", name, f"{MODULE}:fit", inputs, kernels, budget.fit_need(plan, matrix), own)
    inputs, need = [features, kernels[0]], budget.merge_need(plan, matrix)
    if shards == 1:
        yield Step("compute_gram", name, f"{MODULE}:compute_whole", inputs, grams, need, args)
        return
    parts = [shard_path(*place, splits[0], shard, shards) for shard in range(shards)]
    for shard, part in enumerate(parts):
        job, own = f"{name}/{shard}-of-{shards}", args | {"shard": shard, "shards": shards}
        yield Step(
            "compute_shard", job, f"{MODULE}:compute", inputs, [part], budget.shard_need(plan, matrix), own, alone=True
        )
    yield Step("merge_shards", name, f"{MODULE}:merge", inputs + parts, grams, need, args | {"shards": shards})


def extract(folder: Folder, name: str) -> None:
    about, function = folder.about, FEATURE_SETS[name].extract
    languages = folder.table.get("language", [about.language] * len(folder.items))
    pairs = zip(folder.items, languages, strict=True)
    write_items(folder / features_path(name), (function(item, about, language) for item, language in pairs))


def fit(
    folder: Folder, features: str, kernel: str, splits: list[str], type: str, settings: list[Setting], task: str | None
) -> None:
    train = common_training([folder.splits[split] for split in splits])
    labels = targets_of(folder.table, task)[train] if task else None
    sweep = Sweep.from_settings(type, settings).fit(folder.features(features).take(train), labels)
    for split in splits:
        sweep.save(folder / kernels_path(features, kernel, split))


def compute(folder: Folder, features: str, kernel: str, splits: list[str], shard: int, shards: int) -> None:
    path, kernels = shard_path(features, kernel, splits[0], shard, shards), kernels_path(features, kernel, splits[0])
    write_shard(folder / path, folder / features_path(features), folder / kernels, shard, shards, folder.code)


def merge(folder: Folder, features: str, kernel: str, splits: list[str], shards: int) -> None:
    parts = [folder / shard_path(features, kernel, splits[0], shard, shards) for shard in range(shards)]
    first, *others = (folder / matrix_path(features, kernel, split) for split in splits)
    kernels = folder / kernels_path(features, kernel, splits[0])
    merge_shards(first, parts, folder / features_path(features), kernels, folder.code)
    for other in others:
        link_or_copy(first, other)


def compute_whole(folder: Folder, features: str, kernel: str, splits: list[str]) -> None:
    compute(folder, features, kernel, splits, 0, 1)
    merge(folder, features, kernel, splits, 1)
