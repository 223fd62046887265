"""The steps from items to Gram matrices: extract features, fit the kernels, compute in shards, and merge."""

import shutil
from collections.abc import Iterator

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
lazy from seqkern.studies.splits import targets_of


def matrix_steps(plan: Plan, parallel: bool) -> Iterator[Step]:
    """In `parallel` text, each item has a language of its own."""
    for name in plan.features:
        if not name.startswith(VIEW):
            inputs, args = [ITEMS, ABOUT, TABLE] if parallel else [ITEMS, ABOUT], {"name": name}
            need = budget.features_need(plan, name)
            yield Step("extract_features", name, "studies.matrices:extract", inputs, [features_path(name)], need, args)
    for matrix in plan.matrices:
        yield from (_fitting_step(plan, matrix, split) for split in matrix.splits)
        yield from _computing_steps(plan, matrix)


def _fitting_step(plan: Plan, matrix: Matrix, split: str) -> Step:
    """Only a kernel that learns from the labels is fitted again when they change."""
    place = {"features": matrix.features, "kernel": matrix.kernel, "split": split}
    inputs = [features_path(matrix.features), SPLITS, *([TABLE] if matrix.supervised else [])]
    task = plan.study.task if matrix.supervised else None
    args = place | {"type": matrix.type, "settings": matrix.settings, "task": task}
    need = budget.fit_need(plan, matrix)
    return Step(
        "fit_kernel", "/".join(place.values()), "studies.matrices:fit", inputs, [kernels_path(**place)], need, args
    )


def _computing_steps(plan: Plan, matrix: Matrix) -> Iterator[Step]:
    """A step serves all the splits, since only their fitted kernels tell which of them can share a matrix."""
    features, kernel, splits, shards = matrix.features, matrix.kernel, matrix.splits, matrix.shards
    name, args = f"{features}/{kernel}", {"features": features, "kernel": kernel, "splits": splits}
    inputs = [features_path(features), *(kernels_path(features, kernel, split) for split in splits)]
    outputs, need = [matrix_path(features, kernel, split) for split in splits], budget.merge_need(plan, matrix)
    if shards == 1:
        yield Step("compute_gram", name, "studies.matrices:compute_whole", inputs, outputs, need, args)
        return
    parts, share = [shard_path(features, kernel, splits[0], i, shards) for i in range(shards)], budget.shard_need
    for shard, part in enumerate(parts):
        job, own = f"{name}/{shard}-of-{shards}", args | {"shard": shard, "shards": shards}
        yield Step(
            "compute_shard", job, "studies.matrices:compute", inputs, [part], share(plan, matrix), own, alone=True
        )
    yield Step("merge_shards", name, "studies.matrices:merge", inputs + parts, outputs, need, args | {"shards": shards})


def extract(folder: Folder, name: str) -> None:
    about, function = folder.about, FEATURE_SETS[name].extract
    languages = folder.table.get("language", [about.language] * len(folder.items))
    pairs = zip(folder.items, languages, strict=True)
    write_items(folder / features_path(name), (function(item, about, language) for item, language in pairs))


def fit(
    folder: Folder, features: str, kernel: str, split: str, type: str, settings: list[Setting], task: str | None
) -> None:
    train = folder.splits[split].train
    labels = targets_of(folder.table, task)[train] if task else None
    sweep = Sweep.from_settings(type, settings).fit(folder.features(features).take(train), labels)
    sweep.save(folder / kernels_path(features, kernel, split))


def compute(folder: Folder, features: str, kernel: str, splits: list[str], shard: int, shards: int) -> None:
    for split, *_ in _sharing(folder, features, kernel, splits):
        path, kernels = shard_path(features, kernel, split, shard, shards), kernels_path(features, kernel, split)
        write_shard(folder / path, folder / features_path(features), folder / kernels, shard, shards, folder.code)


def merge(folder: Folder, features: str, kernel: str, splits: list[str], shards: int) -> None:
    for split, *others in _sharing(folder, features, kernel, splits):
        parts = [folder / shard_path(features, kernel, split, shard, shards) for shard in range(shards)]
        path, kernels = folder / matrix_path(features, kernel, split), folder / kernels_path(features, kernel, split)
        merge_shards(path, parts, folder / features_path(features), kernels, folder.code)
        for other in others:
            link_or_copy(path, folder / matrix_path(features, kernel, other))
            shutil.rmtree((folder / shard_path(features, kernel, other, 0, 1)).parent, ignore_errors=True)


def compute_whole(folder: Folder, features: str, kernel: str, splits: list[str]) -> None:
    compute(folder, features, kernel, splits, 0, 1)
    merge(folder, features, kernel, splits, 1)


def _sharing(folder: Folder, features: str, kernel: str, splits: list[str]) -> list[list[str]]:
    """Group the splits whose kernels, each fitted on its own training part, give the same raw values."""
    groups: dict[str, list[str]] = {}
    for split in splits:
        groups.setdefault(Sweep.load(folder / kernels_path(features, kernel, split)).raw_digest, []).append(split)
    return list(groups.values())
