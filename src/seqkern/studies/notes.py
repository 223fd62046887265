"""The step that writes down the data's credit, the plan's choices, and others' results."""

import pandas as pd

from seqkern.gram.sweep import Sweep
from seqkern.kernels.strings import StringKernel
from seqkern.records import write_text
from seqkern.studies.folder import NOTES, PLAN, Folder, features_path, table_paths
from seqkern.studies.plan import Plan
from seqkern.studies.steps import Need, Step


def notes_step(plan: Plan) -> Step:
    inputs = [PLAN, *map(features_path, plan.features)]
    need = Need(6 * plan.feature_bytes, plan.feature_bytes / 5e7)
    return Step("analyse", "notes", "studies.notes:describe", inputs, [NOTES, *table_paths("published")], need)


def describe(folder: Folder) -> None:
    write_notes(folder, folder.plan.notes + _blank_notes(folder))


def write_notes(folder: Folder, notes: list[str]) -> None:
    write_text(folder / NOTES, "\n".join(notes) + "\n")
    if "published" in folder.plan.tables:
        folder.write(published=published_table(folder.plan))


def published_table(plan: Plan) -> pd.DataFrame:
    return pd.DataFrame(plan.study.published or {"method": [], "error_pct": [], "corpus": [], "source": []})


def _blank_notes(folder: Folder) -> list[str]:
    """Say how many strings are too short for the most demanding setting of each kernel."""
    notes = []
    for matrix in folder.plan.matrices:
        layers = Sweep.from_settings(matrix.type, matrix.settings).layers
        kernels = [kernel for kernel in layers if isinstance(kernel, StringKernel) and not kernel.supervised]
        items = list(folder.features(matrix.features)) if kernels else []
        if count := max((kernel.fit(items).blank(items).sum() for kernel in kernels), default=0):
            notes.append(f"Items too short for the kernel {matrix.kernel}, with similarity 0 to all others: {count:,}.")
    return notes
