"""The plan of a classification study."""

from seqkern.config import check_known
from seqkern.errors import InputError
from seqkern.studies.learners import LEARNERS, Learner
from seqkern.studies.plan import Method, Plan
from seqkern.studies.planning import Brief, Planner
from seqkern.studies.settings import in_words, kernel_settings, kernel_type, learner_settings
from seqkern.studies.splits import inner_splits, shared_groups

DEFAULT_METHODS = {
    "audio": ["svm-gak"],
    "series": ["svm-gak"],
    "text": ["svm-spectrum", "svm-words"],
    "biosequence": ["svm-spectrum", "svm-mismatch"],
}


def plan(planner: Planner) -> Plan:
    study, kind = planner.study, planner.about.kind
    features = planner.features()
    methods = [plan_method(planner, name) for name in study.methods or DEFAULT_METHODS[kind]]
    for name in study.kernels:
        kernel_settings(study, name, kind)
    for name in study.learners:
        learner_settings(study, name)
    for split in planner.splits:
        inner_splits(planner.table, split, study.inner_folds, study.seed)
    kernels = {method.kernel: method.kernel_settings for method in methods if method.kernel}
    aligning = [method.name for method in methods if method.kernel and kernel_type(study, method.kernel) == "gak"]
    figures = ["comparison", "confusion"]
    figures += ["width"] * any(len({s.get("width") for s in settings}) > 1 for settings in kernels.values())
    figures += ["alignment", "conditioning"] * bool(aligning)
    matrices = [planner.matrix(name, *kernel) for name in features for kernel in kernels.items()]
    return planner.draw_up(
        features=features,
        matrices=matrices,
        tables=["errors", "significance", "settings", "model", "widths", "confusion", "published"],
        item_tables=["predictions"],
        files=["model.npz"],
        figures=figures,
        notes=learner_notes(methods) + split_notes(planner),
        splits=[split.name for split in planner.splits],
        methods=methods,
        illustrated=aligning[0] if aligning else None,
    )


def plan_method(brief: Brief, name: str, learners: dict[str, Learner] = LEARNERS) -> Method:
    study, kind = brief.study, brief.about.kind
    learner, _, kernel = name.partition("-")
    check_known("learner", learner, [key for key, known in learners.items() if kind in (known.kinds or [kind])])
    if bool(kernel) == bool(learners[learner].kinds):
        raise InputError(f"There is no method {name!r}. Write it as {learner if kernel else f'{learner}-KERNEL'}.")
    settings = kernel_settings(study, kernel, kind) if kernel else [{}]
    return Method(name, learner, learner_settings(study, learner, learners), kernel or None, settings)


def learner_notes(methods: list[Method]) -> list[str]:
    return list(
        {method.learner: f"Learner {method.learner}: {in_words(method.settings)}." for method in methods}.values()
    )


def split_notes(planner: Planner) -> list[str]:
    table, splits = planner.table, planner.splits
    if "split" in table:
        how = f"as given, {len(splits[0].train):,} items to train and {len(splits[0].test):,} to test"
    else:
        how = f"{len(splits)} folds, {'as given' if 'fold' in table else 'stratified by class'}"
    notes = [f"Split: {how}. There are {table['label'].nunique()} classes."]
    if shared := set().union(*(shared_groups(table, split) for split in splits)):
        notes.append(
            f"{len(shared)} of the {table['group'].nunique()} groups have items in both the training and the test "
            "part, so the errors hold for known groups, not for new ones."
        )
    elif "group" in table:
        notes.append("No group has items in both the training and the test part. Inner folds keep groups apart too.")
    if "original" in table:
        ids = table["original"]
        seen = sum(ids.iloc[split.test].isin(ids.iloc[split.train]).sum() for split in splits)
        where = f"The given split tests {seen:,} of them that it trains on too, which flatters the errors."
        notes.append(
            f"{ids.duplicated(keep=False).sum():,} items are equal to another. "
            + (where if seen else "No item is tested by a model that was trained on its copy.")
        )
    return notes
