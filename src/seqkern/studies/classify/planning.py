"""The plan of a classification study, and what regression shares with it."""

from contextlib import suppress
from dataclasses import replace

import pandas as pd

from seqkern.config import suggestion
from seqkern.errors import InputError
from seqkern.kernels.registry import KERNELS
from seqkern.studies.classify.kmer_runs import kmer_runs
from seqkern.studies.classify.methods import check_entries, method_notes, plan_method
from seqkern.studies.plan import VIEW, Method, Plan
from seqkern.studies.planning import Planner
from seqkern.studies.settings import kernel_type
from seqkern.studies.splits import Split, inner_splits, shared_groups
from seqkern.studies.units import count_groups

DEFAULT_KERNELS = {
    "audio": ["gak"],
    "series": ["gak"],
    "text": ["spectrum", "words"],
    "biosequence": ["spectrum", "mismatch"],
}


def plan(planner: Planner) -> Plan:
    defaults = [f"svm-{kernel}" for kernel in DEFAULT_KERNELS[planner.about.kind]]
    notes = [f"There are {planner.table['label'].nunique()} classes."]
    planned = plan_methods(
        planner, defaults, ["errors", "significance", "confusion"], ["comparison", "confusion"], notes
    )
    return _with_kmers(_with_auc(planned, planner))


def _with_auc(plan: Plan, planner: Planner) -> Plan:
    """The AUC comes after the errors, or before them where that is the figure that others published."""
    labels = planner.table["label"]
    if labels.nunique() != 2:
        return plan
    if not (ranked := sum(labels.iloc[split.test].nunique() == 2 for split in planner.splits)):
        return replace(plan, notes=[*plan.notes, "There is no AUC, because no test part holds both classes."])
    note = f"The ROC curve takes {labels.max()!r} as the positive class."
    if len(planner.splits) > 1:
        note += f" The AUC compares items only within a fold, in the {ranked} folds that hold both classes."
    place = 0 if any("auc" in row for row in planner.study.published) else 1
    return replace(
        plan,
        tables=[*plan.tables[:place], "auc", *plan.tables[place:]],
        figures=[*plan.figures[:place], "roc", *plan.figures[place:]],
        notes=[*plan.notes, note],
    )


def _with_kmers(plan: Plan) -> Plan:
    if not (runs := kmer_runs(plan)):
        strings = any("text" in KERNELS[matrix.type].kinds for matrix in plan.matrices)
        note = "No k-mers are ranked. That takes an SVM or a Fisher discriminant on one k-mer kernel, or on words."
        return replace(plan, notes=plan.notes + [note] * strings)
    note = "The k-mers are ranked by the saved model."
    if runs != plan.runs:
        names = " or ".join(dict.fromkeys(method for _, method in runs))
        note = f"The k-mers are ranked by the run of {names} with the least inner error. It may not be the saved model."
    return replace(plan, tables=[*plan.tables, "kmers"], figures=[*plan.figures, "kmers"], notes=[*plan.notes, note])


def plan_methods(
    planner: Planner, defaults: list[str], tables: list[str], figures: list[str], notes: list[str]
) -> Plan:
    """Plan the study's methods, or else the `defaults`. The other arguments are the task's own."""
    study, classes = planner.study, planner.study.task == "classify"
    methods = [plan_method(planner, name) for name in study.methods or defaults]
    check_entries(planner)
    for method in methods:
        _check_class_weights(method, set(planner.table["label"]))
    for split in planner.splits:
        inner_splits(planner.table, split, study.inner_folds, study.seed, classes)
    features = list(
        dict.fromkeys([*planner.features(), *(name for m in methods for name in m.runs(planner.features()))])
    )
    runs = [(name, method) for name in features for method in methods if name in method.runs(planner.features())]
    parts = {(part.features or name, part.kernel): part.settings for name, method in runs for part in method.parts}
    read = list(dict.fromkeys(one for name, method in runs for one in method.reads(name)))
    if unread := [view for view in study.views if VIEW + view not in read]:
        raise InputError(
            f"No method reads the view {unread[0]}. Add a kernel with `view: {unread[0]}`, and name it, or a sum that "
            "holds it, in `methods`."
        )
    aligning = [m.name for m in methods if classes and m.kernel and kernel_type(study, m.kernel) == "gak"]
    weighed = ["weights"] * any(one["type"] == "sum" for method in methods for one in method.combinations)
    swept = ["width"] * any(len({s.get("width") for s in method.kernel_settings}) > 1 for method in methods)
    return planner.draw_up(
        features=read,
        matrices=[planner.matrix(*key, settings) for key, settings in parts.items()],
        tables=[*tables, *weighed, "settings", "model", "widths", "published"],
        item_tables=["predictions"],
        files=["model.npz"],
        figures=figures + weighed + swept + ["alignment", "conditioning"] * bool(aligning),
        notes=method_notes(methods) + notes + split_notes(planner),
        splits=[split.name for split in planner.splits],
        methods=methods,
        runs=[[name, method.name] for name, method in runs],
        illustrated=aligning[0] if aligning else None,
    )


def _check_class_weights(method: Method, labels: set[str]) -> None:
    for weights in (setting.get("class_weight") for setting in method.settings):
        for label in set(weights) - labels if isinstance(weights, dict) else ():
            raise InputError(
                f"learners.{method.learner}.class_weight has the label {label!r}, which no item has. "
                f"{suggestion(label, sorted(labels))} Put a label such as yes or 007 in quotes."
            )


def split_notes(planner: Planner) -> list[str]:
    table, splits = planner.table, planner.splits
    drawn = "stratified by class" if planner.study.task == "classify" else "at random"
    if count_groups(table) < 2 and _cut_recordings(table, splits):
        drawn = "in blocks of time"
    if "split" in table:
        how = f"as given, {len(splits[0].train):,} items to train and {len(splits[0].test):,} to test"
    else:
        how = f"{len(splits)} folds, {'as given' if 'fold' in table else drawn}"
    return [f"Split: {how}.", *unit_notes(planner)]


def unit_notes(planner: Planner) -> list[str]:
    """Say whether groups, recordings and copies lie on both sides of the splits."""
    table, splits, notes = planner.table, planner.splits, []
    if shared := set().union(*(shared_groups(table, split) for split in splits)):
        notes.append(
            f"{len(shared)} of the {table['group'].nunique()} groups have items in both the training and the test "
            "part, so the errors hold for known groups, not for new ones."
        )
    elif "group" in table:
        notes.append("No group has items in both the training and the test part. Inner folds keep groups apart too.")
    if "recording" in table:
        notes += _recording_notes(planner)
    if "original" in table:
        ids = table["original"]
        seen = sum(ids.iloc[split.test].isin(ids.iloc[split.train]).sum() for split in splits)
        where = f"The given split tests {seen:,} of them that it trains on too, which flatters the errors."
        notes.append(
            f"{ids.duplicated(keep=False).sum():,} items have a copy. "
            + (where if seen else "No item is tested by a model that was trained on its copy.")
        )
    return notes


def _recording_notes(planner: Planner) -> list[str]:
    table, splits, study, notes = planner.table, planner.splits, planner.study, []
    where = "between groups or into blocks of time" if count_groups(table) > 1 else "into blocks of time"
    how = f"{where}, and training windows that overlap a tested one are left out"
    if cut := _cut_recordings(table, splits):
        if "split" not in table and "fold" not in table:
            notes.append(f"There are too few recordings to keep each whole. The folds cut them {how}.")
        notes.append(
            f"Recordings with items in both the training and the test part: {len(cut):,} of "
            f"{table['recording'].nunique():,}. The errors hold for known recordings, not for new ones."
        )
    elif "group" not in table:
        notes.append("No recording has items in both the training and the test part.")
    with suppress(InputError):  # A streamed study does without the inner folds that can't be drawn.
        inner = (inner_splits(table, s, study.inner_folds, study.seed, study.task == "classify") for s in splits)
        if any(_cut_recordings(table, folds) for folds in inner):
            notes.append(f"Inner folds have too few recordings to keep each whole. They cut them {how}.")
    return notes


def _cut_recordings(table: pd.DataFrame, splits: list[Split]) -> set[str]:
    return set().union(*(shared_groups(table, split, "recording") for split in splits))
