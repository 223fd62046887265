# What the jobs that read data depend on.

from pathlib import Path

from seqkern.config import READING
from seqkern.provenance import data_state
from seqkern.studies.plan import VIEW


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
    """Values in the study's own table have no `data`, also where the config names it."""
    study = study_of(wildcards)
    view = study.views[wildcards.view]
    files = {Path(path).expanduser().resolve() for path in (view.get("data"), study.data) if path}
    return view | {"data": None} if view.get("values") and study.data and len(files) == 1 else view


def view_study(wildcards):
    return {name: getattr(study_of(wildcards), name) for name in ("data", "test", "kind", "columns")}


def view_source(wildcards):
    view = view_options(wildcards)
    if not view["data"]:
        return data_source(wildcards.study)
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


def is_stemmed(wildcards):
    """Whether the study has a language and reads stems in it, which are the default features of text."""
    study = study_of(wildcards)
    features = [*(study.features or ["stems"]), *(kernel.get("features") for kernel in study.kernels.values())]
    return "stems" in features and bool(study.language or study.task == "parallel-text")


def downloaded_files(wildcards):
    corpus = study_of(wildcards).corpus
    return [f"resources/{corpus}/fetched"] if corpus in DOWNLOADED else []


def all_features(wildcards):
    return [f"results/{wildcards.study}/features/{name}.items" for name in plan_of(wildcards.study).features]
