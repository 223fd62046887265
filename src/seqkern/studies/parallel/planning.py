"""The plan of a study of parallel text."""

from dataclasses import replace

from seqkern.errors import InputError
from seqkern.features.text import has_stemmer
from seqkern.studies.plan import Plan
from seqkern.studies.planning import Planner
from seqkern.studies.settings import kernel_settings

KERNELS = {
    "words": {"type": "words"},
    "2-mers": {"type": "spectrum", "k": 2},
    "4-mers": {"type": "spectrum", "k": 4},
    "gappy-4-mers": {"type": "gappy", "k": 4, "g": 6, "decay": 0.5},
    "wildcard-4-mers": {"type": "wildcard", "k": 4, "m": 1, "decay": 0.5},
}
TABLES = ["errors", "published", "beside_published", "label_noise", "clusters", "unusual"]
CCA_TABLES = ["cca_regularisation", "cca_words", "cca_correlations", "translations"]
FIGURES = ["matrices", "pca-languages", "pca-labels", "language-errors", "label-noise", "clusters", "sphere"]
CCA_FIGURES = ["cca-labels", "cca-regularisation", "cca-held-out"]


def plan(planner: Planner) -> Plan:
    study, table = planner.study, planner.table
    if "language" not in table:
        raise InputError(f"{planner.about.name} is not a parallel corpus. Give the study another task.")
    kernels = {name: KERNELS.get(name, {}) | study.kernels.get(name, {}) for name in KERNELS | study.kernels}
    if kernels["words"] != KERNELS["words"]:
        raise InputError("The word lists need kernels.words as it is. Add your variant under another name.")
    planner = replace(planner, study=replace(study, kernels=kernels))
    features, *others = planner.features("stems")
    if others:
        raise InputError("A study of parallel text takes one feature set. Keep one in `features`.")
    matrices = [planner.matrix(features, k, kernel_settings(planner.study, k, "text", tuned=False)) for k in kernels]
    for matrix in matrices:
        if matrix.per_split:
            raise InputError(
                f"kernels.{matrix.kernel} takes settings from data, and would take them from held-out articles too. "
                "Use a kernel with nothing to fit: no `tfidf`, and an `alphabet` for mismatches."
            )
    languages = table["language"].unique()
    notes = [*planner.notes(), f"Languages: {', '.join(languages)}, with {table['group'].nunique():,} articles each."]
    if features == "stems" and (unstemmed := [language for language in languages if not has_stemmer(language)]):
        notes.append(f"Not stemmed, for want of a stemmer: {', '.join(unstemmed)}.")
    labelled = "label" in table and _can_classify(table.drop_duplicates("group")["label"].value_counts().tolist())
    if "label" in table and not labelled:
        notes.append("Labels are not predicted: that needs two labels or more, each with at least two articles.")
    return Plan(
        title=planner.title,
        features=[features],
        matrices=matrices,
        tables=TABLES + CCA_TABLES + ["label_errors"] * labelled,
        item_tables=["pca_languages", "pca_labels", "cca_projection"],
        figures=FIGURES + CCA_FIGURES + ["label-errors"] * labelled,
        notes=notes,
    )


def _can_classify(counts: list[int]) -> bool:
    return len(counts) > 1 and min(counts) > 1
