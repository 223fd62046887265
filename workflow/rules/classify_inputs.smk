# What the jobs of classification and regression depend on. A run is a method on a feature set.

from seqkern.errors import InputError
from seqkern.studies.classify.kmer_runs import kmer_runs

RUN = "results/{study}/selection/{features}/{method}"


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


def all_runs(plan):
    return plan.runs


def candidate_sources(study, runs_of):
    """For each run, the files from which a model would be fitted.

    Asking for the chosen run's alone would take a checkpoint behind the plan's, which Snakemake doesn't always revisit.
    """
    plan = plan_of(study)
    return [learner_source(study, features, method, plan.final_split) for features, method in runs_of(plan)]


def model_files(runs_of):
    """The input of a job that fits the best of the runs that `runs_of` finds in a plan."""

    def files(wildcards):
        study, plan = wildcards.study, plan_of(wildcards.study)
        folders = [RUN.format(study=study, features=features, method=method) for features, method in runs_of(plan)]
        return view_files(wildcards) | {
            "sweeps": [f"{folder}/{split}.sweep.tsv" for folder in folders for split in plan.splits],
            "sources": [path for files in candidate_sources(study, runs_of) for path in files],
            "raw": f"results/{study}/data/raw.items",
            "table": f"results/{study}/data/items.tsv",
            "about": f"results/{study}/data/about.json",
            "splits": f"results/{study}/data/splits.json",
        }

    return files


def model_params(runs_of):
    return {
        "methods": lambda wildcards: [asdict(method) for method in plan_of(wildcards.study).methods],
        "runs": lambda wildcards: runs_of(plan_of(wildcards.study)),
        "counts": lambda wildcards: list(map(len, candidate_sources(wildcards.study, runs_of))),
        "split": lambda wildcards: plan_of(wildcards.study).final_split,
        "task": setting("task"),
        "code": STUDY_CODE,
    }


def kmer_model(wildcards):
    """The saved model, unless a run without k-mers could win. The best run with them is then fitted too."""
    plan, folder = plan_of(wildcards.study), f"results/{wildcards.study}"
    with stop_on_input_error():
        if not kmer_runs(plan):
            raise InputError(f"{wildcards.study} has no k-mers to rank. Add a method such as svm-spectrum.")
    stem = f"{folder}/{'model' if kmer_runs(plan) == plan.runs else 'arrays/kmer_model'}"
    return {"model": f"{stem}.npz", "choice": f"{stem}.tsv"}


def illustrated_run(wildcards):
    """The files of the alignment kernel on the last feature set, in the first split."""
    plan = plan_of(wildcards.study)
    features = [name for name, method in plan.runs if method == plan.illustrated][-1]
    run = {"study": wildcards.study, "features": features, "method": plan.illustrated}
    return {
        "source": learner_source(**run, split=plan.splits[0]),
        "selection": f"{RUN.format(**run)}/selection.tsv",
    }
