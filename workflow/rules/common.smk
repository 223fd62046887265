# The checked config, the digests of the code, and the route of each study.

import functools
import os
import re
from dataclasses import asdict

from seqkern.config import TASKS, load_config
from seqkern.data.corpora.catalogue import CORPORA
from seqkern.memory import memory_limit
from seqkern.plots.catalogue import PLOTS
from seqkern.provenance import code_stamp, short_digest
from seqkern.studies.stream.route import Route, route_of

with stop_on_input_error():
    CONFIG = load_config(config, HOME)

PAPER = [name for name in CONFIG.paper if CONFIG.studies[name].corpus != "ti46" or CONFIG.studies[name].data]
DOWNLOADED = [name for name, corpus in CORPORA.items() if corpus.downloaded]
REFERENCE = "results/reference" if Path("results/reference").is_dir() else str(HOME / "results/reference")
CACHING = workflow.workflow_settings.cache is not None  # otherwise Snakemake warns about each rule that could be
ENVIRONMENT = str(HOME / "envs/seqkern.yaml")
os.environ.update(SEQKERN_CHECKOUT=HOME.absolute().as_uri())  # what that environment installs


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


def node_mb(wildcards=None):
    """The most memory that a job can have. A cluster's is unknown."""
    return memory_limit() // 10**6 if workflow.local_exec else 10**9


ROUTES = {name: as_submitted(asdict(study), lambda: route_of(study).value) for name, study in CONFIG.studies.items()}
STREAMED = (Route.STORED, Route.IN_PLACE)


def studies_with(*tasks, routes=(Route.EXACT,)):
    """A wildcard constraint that keeps a rule to the studies of some routes, and of some tasks or all."""
    studies = [study for study in CONFIG.studies.values() if ROUTES[study.name] in routes]
    names = [re.escape(study.name) for study in studies if study.task in (tasks or TASKS)]
    return "|".join(names) or "(?!)"  # an empty constraint would allow every study


def setting(name):
    """A function that gives one setting of a job's study."""
    return lambda wildcards: getattr(study_of(wildcards), name)


include: "plans.smk"
include: "data_inputs.smk"
include: "gram_inputs.smk"
include: "classify_inputs.smk"
