"""From a study's config and data to its plan. Whatever can be refused is refused here, before the long work."""

import functools
import itertools
import math
import re
from typing import Any

import pandas as pd

from seqkern.config import Study, suggestion
from seqkern.data.dataset import About
from seqkern.data.store import ItemStore
from seqkern.errors import InputError
from seqkern.features.sets import FEATURE_SETS
from seqkern.gram.sweep import Sweep
from seqkern.gram.tiles import Tiling
from seqkern.kernels.registry import KERNELS
from seqkern.studies.learners import LEARNERS
from seqkern.studies.plan import Matrix, Method, Plan, Setting
from seqkern.studies.splits import Split, inner_splits, shared_groups

DEFAULT_FEATURES = {"audio": ["mfcc39"], "series": ["raw"]}
DEFAULT_METHODS = {"audio": ["svm-gak"], "series": ["svm-gak"]}
SHARD_SECONDS = 30
MOST_SETTINGS = 1000


def plan_study(study: Study, about: About, table: pd.DataFrame, store: ItemStore, splits: list[Split]) -> Plan:
    features = study.features or DEFAULT_FEATURES[about.kind]
    for name in features:
        _choose("feature set", name, [key for key, known in FEATURE_SETS.items() if about.kind in known.kinds])
    methods = [_method(study, name, about) for name in study.methods or DEFAULT_METHODS[about.kind]]
    kernels = {method.kernel: method.kernel_settings for method in methods if method.kernel}
    for name in study.kernels:
        _kernel_settings(study, name, about)
    for name in study.learners:
        _choose("learner", name, LEARNERS)
        _learner_settings(study, name)
    for split in splits:
        inner_splits(table, split, study.inner_folds, study.seed)
    aligning = [m.name for m in methods if m.kernel and _kernel_type(study, m.kernel) == "gak"]
    figures = ["comparison", "confusion"]
    figures += ["width"] * any(len({s.get("width") for s in settings}) > 1 for settings in kernels.values())
    figures += ["alignment", "conditioning"] * bool(aligning)
    return Plan(
        title=about.name + " (synthetic)" * (about.synthetic and "synthetic" not in about.name.lower()),
        features=features,
        splits=[split.name for split in splits],
        methods=methods,
        matrices=[_matrix(study, about, store, name, *kernel) for name in features for kernel in kernels.items()],
        figures=figures,
        illustrated=aligning[0] if aligning else None,
        notes=_notes(about, table, splits),
    )


def _choose(what: str, name: str, known: Any) -> None:
    if name not in known:
        raise InputError(f"There is no {what} {name!r} for this study. {suggestion(name, known)}")


def _method(study: Study, name: str, about: About) -> Method:
    learner_name, _, kernel = name.partition("-")
    _choose(
        "learner",
        learner_name,
        [key for key, known in LEARNERS.items() if about.kind in (known.kinds or [about.kind])],
    )
    learner = LEARNERS[learner_name]
    if bool(kernel) == bool(learner.kinds):
        form = learner_name if learner.kinds else f"{learner_name}-KERNEL"
        raise InputError(f"There is no method {name!r}. Write it as {form}.")
    kernel_settings = _kernel_settings(study, kernel, about) if kernel else [{}]
    return Method(name, learner_name, _learner_settings(study, learner_name), kernel or None, kernel_settings)


def _learner_settings(study: Study, name: str) -> list[Setting]:
    learner = LEARNERS[name]
    settings = _grid(f"learners.{name}", learner.build({}), learner.grid, study.learners.get(name, {}), study.seed)
    for setting in settings:
        learner.build(setting).check_params()
    return settings


def _kernel_type(study: Study, name: str) -> str:
    return study.kernels.get(name, {}).get("type", name)


def _kernel_settings(study: Study, name: str, about: About) -> list[Setting]:
    kernel_type = _kernel_type(study, name)
    _choose("kernel", kernel_type, [key for key, known in KERNELS.items() if about.kind in known.kinds])
    given = {key: value for key, value in study.kernels.get(name, {}).items() if key != "type"}
    if given.get("sigma") and "width" in given:
        raise InputError(f"kernels.{name} has both 'sigma' and 'width', and each sets the width. Keep one.")
    cls = KERNELS[kernel_type]
    defaults = {key: values for key, values in cls.grid.items() if not (key == "width" and given.get("sigma"))}
    settings = _grid(f"kernels.{name}", cls(), defaults, given, study.seed)
    for setting in settings:
        cls(**setting).check_params()
    return settings


def _grid(place: str, estimator: Any, defaults: dict[str, list[Any]], given: Setting, seed: int) -> list[Setting]:
    """Return every combination of the values, where a list stands for values to try."""
    known = [key for key in estimator.get_params(deep=False) if key not in ("kernel", "random_state")]
    for key in set(given) - set(known):
        raise InputError(f"Unknown key {key!r} in {place}. {suggestion(key, known)}")
    seeded = {"random_state": seed} if "random_state" in estimator.get_params(deep=False) else {}
    lists = {key: v if isinstance(v, list) else [v] for key, v in (defaults | given | seeded).items()}
    values = {key: [_as_typed(value) for value in options] for key, options in lists.items()}
    if (count := math.prod(map(len, values.values()))) > MOST_SETTINGS:
        raise InputError(f"{place} has {count:,} combinations, and the limit is {MOST_SETTINGS:,}. Try fewer values.")
    return [dict(zip(values, choice, strict=True)) for choice in itertools.product(*values.values())]


def _as_typed(value: Any) -> Any:
    """YAML reads 1e3 as text."""
    return float(value) if isinstance(value, str) and re.fullmatch(r"[\d.]*\d[eE][+-]?\d+", value) else value


def _matrix(
    study: Study, about: About, store: ItemStore, features: str, kernel: str, settings: list[Setting]
) -> Matrix:
    kernel_type = _kernel_type(study, kernel)
    sweep = Sweep.from_settings(kernel_type, settings)
    sizes, dims = FEATURE_SETS[features].shape(store.sizes, store.dims, about)
    costs = Tiling(sizes).costs(functools.partial(sweep.cost, dims=dims))
    shards = study.shards or min(len(costs), max(1, round(sum(costs) / SHARD_SECONDS)))
    return Matrix(features, kernel, kernel_type, settings, sweep.needs_fit, shards, sum(costs))


def _notes(about: About, table: pd.DataFrame, splits: list[Split]) -> list[str]:
    notes = [f"Data: {about.name}, {len(table):,} items in {table['label'].nunique()} classes. {about.credit}".strip()]
    if about.sample_rate:
        notes.append(f"Recordings are analysed at {about.sample_rate:,} Hz. Any at another rate are resampled.")
    if about.synthetic:
        notes.append("The data are synthetic. The errors say nothing about real recordings.")
    if "split" in table:
        notes.append(f"Split: as given, {len(splits[0].train):,} items to train and {len(splits[0].test):,} to test.")
    else:
        notes.append(f"Split: {len(splits)} folds, {'as given' if 'fold' in table else 'stratified by class'}.")
    if shared := set().union(*(shared_groups(table, split) for split in splits)):
        notes.append(
            f"{len(shared)} of the {table['group'].nunique()} groups have items in both the training and the test "
            "part, so the errors hold for known groups, not for new ones."
        )
    elif "group" in table:
        notes.append("No group has items in both the training and the test part. Inner folds keep groups apart too.")
    return notes
