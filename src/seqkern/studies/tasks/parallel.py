"""Parallel text: the same articles in several languages, and the Gram matrices of them all."""

import itertools
from dataclasses import replace

import numpy as np

from seqkern.data.parallel import MIN_ARTICLES
from seqkern.errors import InputError
from seqkern.features.sets import FEATURE_SETS
from seqkern.studies.folder import Folder, table_paths
from seqkern.studies.notes import published_table
from seqkern.studies.parallel import classification, correlation, structure
from seqkern.studies.parallel.corpus import Parallel, repeated
from seqkern.studies.plan import Plan, Setting
from seqkern.studies.planning import Planner, analysis_step
from seqkern.studies.settings import kernel_settings
from seqkern.studies.splits import article_splits
from seqkern.studies.steps import Step
from seqkern.studies.stream.route import MOST_EXACT_ITEMS

MOST_TEXTS = MOST_EXACT_ITEMS["parallel-text"]
KERNELS: dict[str, Setting] = {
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
MATRICES, SPHERES = "arrays/matrices.npz", "arrays/spheres.npz"

divide = article_splits


def plan(planner: Planner) -> Plan:
    planner = with_kernels(planner)
    table, kernels, (features,) = planner.table, planner.study.kernels, planner.features()
    if len(table) > MOST_TEXTS:
        raise InputError(
            f"There are {len(table):,} texts, and the exact route takes {MOST_TEXTS:,}. Set `scale: stream`."
        )
    matrices = [planner.matrix(features, k, kernel_settings(planner.study, k, "text", tuned=False)) for k in kernels]
    for matrix in matrices:
        if len(matrix.splits) > 1:
            raise InputError(
                f"kernels.{matrix.kernel} takes settings from data, and would take them from held-out articles too. "
                "Use a kernel with nothing to fit: no `tfidf`, and an `alphabet` for mismatches."
            )
    languages = table["language"].unique()
    notes = [
        f"Languages: {', '.join(languages)}, with {table['group'].nunique():,} articles.",
    ]
    texts = map(FEATURE_SETS[features].extract, planner.store, itertools.repeat(planner.about), table["language"])
    repeats = repeated(list(texts), len(languages))
    articles = table.iloc[np.flatnonzero(~repeats)]
    if len(articles) < MIN_ARTICLES:
        raise InputError(f"Only {len(articles)} articles differ from each other. The study needs {MIN_ARTICLES}.")
    if repeats.any():
        notes.append(f"Articles that repeat an earlier one, left out of CCA, clusters and errors: {repeats.sum():,}.")
    labelled = "label" in table and _can_classify(articles["label"].value_counts().tolist())
    if "label" in table and not labelled:
        notes.append("Labels are not predicted: that needs two labels or more, each with at least two articles.")
    return planner.draw_up(
        features=[features],
        matrices=matrices,
        tables=TABLES + CCA_TABLES + ["label_errors"] * labelled,
        item_tables=["pca_languages", "pca_labels", "cca_projection"],
        figures=FIGURES + CCA_FIGURES + ["label-errors"] * labelled,
        notes=notes,
    )


def with_kernels(planner: Planner) -> Planner:
    """Check what suits parallel text alone, and complete the study's kernels."""
    study = planner.study
    if "language" not in planner.table:
        raise InputError(f"{planner.about.name} is not a parallel corpus. Give the study another task.")
    kernels = {name: KERNELS.get(name, {}) | study.kernels.get(name, {}) for name in KERNELS | study.kernels}
    if kernels["words"] != KERNELS["words"]:
        raise InputError("The word lists need kernels.words as it is. Add your variant under another name.")
    if len(planner.features()) > 1:
        raise InputError("A study of parallel text takes one feature set. Keep one in `features`.")
    return replace(planner, study=replace(study, kernels=kernels))


def steps(plan: Plan) -> list[Step]:
    outputs = {
        "find_structure": [*table_paths("pca_languages", "pca_labels", "clusters", "unusual"), MATRICES, SPHERES],
        "correlate_languages": table_paths(*CCA_TABLES, "cca_projection"),
        "classify_texts": table_paths("errors", "beside_published", "label_noise", "label_errors"),
    }
    return [analysis_step(plan, f"studies.tasks.parallel:{name}", files) for name, files in outputs.items()]


def find_structure(folder: Folder) -> None:
    """Draw on the matrices alone: principal components, clusters and the enclosing sphere."""
    corpus = Parallel.open(folder)
    structure.matrices(corpus).save(folder / MATRICES)
    structure.spheres(corpus).save(folder / SPHERES)
    folder.write(
        pca_languages=structure.language_pca(corpus),
        pca_labels=structure.label_pca(corpus),
        clusters=structure.clusters(corpus.distinct(), folder.plan.study.seed),
        unusual=structure.unusual(corpus),
    )


def correlate_languages(folder: Folder) -> None:
    """Multi-way CCA on words, and on held-out articles."""
    corpus, seed = Parallel.open(folder).distinct(), folder.plan.study.seed
    cca, curve = correlation.fit_cca(corpus.views("words"), seed)
    correlations, translations = correlation.held_out(corpus, seed)
    folder.write(
        cca_regularisation=curve,
        cca_projection=correlation.projection(corpus, cca),
        cca_words=correlation.heaviest_words(corpus, cca),
        cca_correlations=correlations,
        translations=translations,
    )


def classify_texts(folder: Folder) -> None:
    corpus, seed = Parallel.open(folder).distinct(), folder.plan.study.seed
    errors = classification.language_errors(corpus, seed)
    beside = classification.beside_published(errors, published_table(folder.plan))
    folder.write(errors=errors, beside_published=beside, label_noise=classification.label_noise(corpus, seed))
    if "label_errors" in folder.plan.tables:
        folder.write(label_errors=classification.label_errors(corpus, seed))


def _can_classify(counts: list[int]) -> bool:
    return len(counts) > 1 and min(counts) > 1
