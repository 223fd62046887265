# The checked config, and the functions through which rules read a study's plan.

import functools
import os
import re
from dataclasses import asdict

import psutil

from seqkern.config import READING, TASKS, load_config
from seqkern.data.corpora.catalogue import CORPORA
from seqkern.plots.catalogue import PLOTS
from seqkern.provenance import code_stamp, data_state, short_digest
from seqkern.studies.plan import VIEW, Plan
from seqkern.studies.stream.route import Route, route_of

with stop_on_input_error():
    CONFIG = load_config(config, HOME)

PAPER = [name for name in CONFIG.paper if CONFIG.studies[name].corpus != "ti46" or CONFIG.studies[name].data]
DOWNLOADED = [name for name, corpus in CORPORA.items() if corpus.downloaded]
REFERENCE = "results/reference" if Path("results/reference").is_dir() else str(HOME / "results/reference")
CACHING = workflow.workflow_settings.cache is not None  # otherwise Snakemake warns about each rule that could be
ENVIRONMENT = str(HOME / "envs/seqkern.yaml")
os.environ.update(SEQKERN_CHECKOUT=HOME.absolute().as_uri())  # what that environment installs

LARGE_NODE_GB = 512  # on a cluster, a study that needs more is streamed, unless it states its `memory_gb`
GRAM = "results/{study}/gram/{features}/{kernel}/{split}"
RUN = "results/{study}/selection/{features}/{method}"


def as_submitted(key, find):
    """A job on a cluster reads this file again. It must keep what `find` gave the run that submitted it."""
    name = f"SEQKERN_RUN_{short_digest(key)}"
    if not (workflow.remote_exec and name in os.environ):
        os.environ[name] = find()
    return os.environ[name]


@functools.cache
def code_of(*parts, libraries=()):
    """Snakemake doesn't see edits to the library, so each stage takes a digest of its code as a parameter."""
    return as_submitted(parts, lambda: code_stamp(*parts, libraries=libraries))


GRAM_PARTS = ("data", "features", "compute", "kernels", "gram")
GRAM_CODE = code_of(*GRAM_PARTS)
STUDY_CODE = code_of(*GRAM_PARTS, "config.py", "methods", "studies")


wildcard_constraints:
    study="|".join(map(re.escape, CONFIG.studies)),
    corpus="|".join(DOWNLOADED),
    figure="|".join(PLOTS),
    features=r"[\w+-]+",
    view=r"[\w-]+",
    kernel=r"[\w-]+",
    method=r"[\w-]+",
    split=r"[\w-]+",
    shard=r"\d+",
    shards=r"\d+",


def study_of(wildcards):
    return CONFIG.studies[wildcards.study]


def node_gb(wildcards=None):
    """The most memory that a job can have. A cluster's is unknown."""
    return psutil.virtual_memory().total // 10**9 if workflow.local_exec else 10**6


ROUTES = {
    name: as_submitted(asdict(study), lambda: route_of(study, min(node_gb(), LARGE_NODE_GB)).value)
    for name, study in CONFIG.studies.items()
}
STREAMED = (Route.STORED, Route.IN_PLACE)


def studies_with(*tasks, routes=(Route.EXACT,)):
    """A wildcard constraint that keeps a rule to the studies of some routes, and of some tasks or all."""
    studies = [study for study in CONFIG.studies.values() if ROUTES[study.name] in routes]
    names = [re.escape(study.name) for study in studies if study.task in (tasks or TASKS)]
    return "|".join(names) or "(?!)"  # an empty constraint would allow every study


def setting(name):
    """A function that gives one setting of a job's study."""
    return lambda wildcards: getattr(study_of(wildcards), name)


def data_source(name):
    study = CONFIG.studies[name]
    listing = study.corpus is None and study.task != "parallel-text"
    return {"paths": [path for path in (study.data, study.test) if path], "columns": study.columns, "listing": listing}


@functools.cache
@stop_on_input_error()
def state_of(study):
    source = data_source(study)
    return data_state(**source) if source["paths"] else None


def data_digest(wildcards):
    source = data_source(wildcards.study)
    return as_submitted(source, lambda: state_of(wildcards.study).digest) if source["paths"] else None


def view_options(wildcards):
    """A view without data of its own lies in the study's table, and has its names for columns."""
    study = study_of(wildcards)
    view = study.views[wildcards.view]
    return view if view.get("data") else {"data": study.data, "columns": study.columns} | view


def view_source(wildcards):
    view = view_options(wildcards)
    return {"paths": [view["data"]], "columns": view.get("columns"), "listing": not view.get("values")}


@stop_on_input_error()
def view_digest(wildcards):
    return as_submitted(view_source(wildcards), lambda: data_state(**view_source(wildcards)).digest)


def view_files(wildcards):
    folder, names = f"results/{wildcards.study}", study_of(wildcards).views
    return {
        "views": [f"{folder}/data/views/{name}.json" for name in names],
        "view_features": [f"{folder}/features/{VIEW}{name}.items" for name in names],
    }


def reading_options(wildcards):
    return {name: getattr(study_of(wildcards), name) for name in (*READING, "languages", "seed")}


@functools.cache
def read_plan(path, modified):
    return Plan.load(path)


@functools.cache
@stop_on_input_error()
def in_place_plan(name):
    """This plan takes no job, so a dry run lists all the work."""
    from seqkern.studies.budget import Budget
    from seqkern.studies.stream.blocks import InPlace
    from seqkern.studies.stream.planning import plan_in_place

    plan = plan_in_place(CONFIG.studies[name], InPlace.open(**asdict(CONFIG.studies[name])))
    if workflow.output_settings.dryrun:
        logger.warning(f"Plan of {name}: {Budget.of(plan)}.")
    return plan


def plan_of(study):
    """Return a study's plan. Until it is up to date, Snakemake puts off the rule that asks."""
    if ROUTES[study] == Route.IN_PLACE:
        return in_place_plan(study)
    path = str(checkpoints.plan.get(study=study).output.plan)
    return read_plan(path, os.stat(path).st_mtime_ns)


def await_plan(wildcards):
    """An input that adds no file, for a rule whose parameters come from the plan."""
    plan_of(wildcards.study)
    return []


def summaries_of(study):
    """A study's small results: its notes, summary tables and figures."""
    plan = plan_of(study)
    figures = [f"figures/{name}.{suffix}" for name in plan.figures for suffix in ("png", "pdf")]
    return [f"results/{study}/{name}" for name in ["notes.txt", *(f"{name}.tsv" for name in plan.tables), *figures]]


def results_of(studies):
    tables = [f"results/{study}/{name}.tsv" for study in studies for name in plan_of(study).item_tables]
    files = [f"results/{study}/{name}" for study in studies for name in plan_of(study).files]
    return tables + files + [path for study in studies for path in summaries_of(study)]


def with_pages(studies):
    return results_of(studies) + [f"results/{study}/summary.html" for study in studies]


def downloaded_files(wildcards):
    corpus = study_of(wildcards).corpus
    return [f"resources/{corpus}/fetched"] if corpus in DOWNLOADED else []


def planned_matrix(wildcards):
    return plan_of(wildcards.study).matrix(wildcards.features, wildcards.kernel)


def labels_to_learn(wildcards):
    """Only a kernel that learns from the labels is computed again when they change."""
    parts = [part for method in plan_of(wildcards.study).methods for part in method.parts]
    needed = any(part.supervised for part in parts if part.kernel == wildcards.kernel)
    return [f"results/{wildcards.study}/data/items.tsv"] * needed


def resumable(path):
    """Have Snakemake leave the old file for the job, which keeps it if it is sound. The cache links its own."""
    return path if CACHING else update(path)


def shard_files(wildcards):
    count = planned_matrix(wildcards).shards
    return [f"{GRAM.format(**wildcards)}/shards/{shard}-of-{count}.zip" for shard in range(count)]


def planned_method(wildcards):
    return asdict(plan_of(wildcards.study).method(wildcards.method))


def learner_source(study, features, method, split):
    """What a method learns from: the features, and for each kernel that it reads, the merged matrix and its kernels."""
    plan, files = plan_of(study), []
    for part in plan.method(method).parts:
        own = part.features or features
        folder = GRAM.format(
            study=study,
            features=own,
            kernel=part.kernel,
            split=split if plan.matrix(own, part.kernel).per_split else "all",
        )
        files += [f"results/{study}/features/{own}.items", f"{folder}/raw.npy", f"{folder}/kernels.json"]
    return files or [f"results/{study}/features/{features}.items"]


def source_of_run(wildcards):
    return learner_source(**wildcards)


def sweep_files(wildcards):
    return [f"{RUN.format(**wildcards)}/{split}.sweep.tsv" for split in plan_of(wildcards.study).splits]


def run_folders(wildcards):
    return [RUN.format(**wildcards, features=name, method=method) for name, method in plan_of(wildcards.study).runs]


def selection_files(wildcards):
    return [f"{folder}/selection.tsv" for folder in run_folders(wildcards)]


def test_files(wildcards):
    splits = plan_of(wildcards.study).splits
    return [f"{folder}/{split}.test.tsv" for folder in run_folders(wildcards) for split in splits]


def all_sweep_files(wildcards):
    splits = plan_of(wildcards.study).splits
    return [f"{folder}/{split}.sweep.tsv" for folder in run_folders(wildcards) for split in splits]


def final_sources(wildcards):
    """For each run, the files from which the saved model would be fitted.

    Asking for the chosen run's alone would take a checkpoint behind the plan's, which Snakemake doesn't always revisit.
    """
    plan = plan_of(wildcards.study)
    return [learner_source(wildcards.study, features, method, plan.final_split) for features, method in plan.runs]


def all_features(wildcards):
    return [f"results/{wildcards.study}/features/{name}.items" for name in plan_of(wildcards.study).features]


def whole_corpus(wildcards):
    """The table of items, their features, and every planned matrix over all of them."""
    matrices = plan_of(wildcards.study).matrices
    folders = [GRAM.format(**wildcards, features=m.features, kernel=m.kernel, split="all") for m in matrices]
    return {
        "table": f"results/{wildcards.study}/data/items.tsv",
        "features": all_features(wildcards)[0],
        "matrices": [f"{folder}/raw.npy" for folder in folders],
        "kernels": [f"{folder}/kernels.json" for folder in folders],
    }


def illustrated_run(wildcards):
    """The files of the alignment kernel on the last feature set, in the first split."""
    plan = plan_of(wildcards.study)
    features = [name for name, method in plan.runs if method == plan.illustrated][-1]
    run = {"study": wildcards.study, "features": features, "method": plan.illustrated}
    return {
        "source": learner_source(**run, split=plan.splits[0]),
        "selection": f"{RUN.format(**run)}/selection.tsv",
    }


def figure_sources(wildcards):
    return await_plan(wildcards) + [f"results/{wildcards.study}/{name}" for name in PLOTS[wildcards.figure].sources]


def reference_files(wildcards):
    return [path for name in PAPER if CONFIG.studies[name].corpus != "ti46" for path in summaries_of(name)]
