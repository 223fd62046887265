# From the user's files to the plan, which settles every later job.

from seqkern.data.corpora.catalogue import CORPORA
from seqkern.provenance import code_stamp, data_state
from seqkern.studies.reading import files_of, reading_steps
from seqkern.studies.steps import METHODS, READING, Need

DOWNLOADED = [name for name, corpus in CORPORA.items() if corpus.downloaded]
LITTLE_DATA = 20e6  # bytes that the plan's own job reads


@functools.cache
@stop_on_input_error()
def states_of(study):
    return {name: data_state(**files) for name, files in files_of(CONFIG.studies[study]).items() if files["paths"]}


@functools.cache
def digests_of(study):
    found = lambda: json.dumps({name: state.digest for name, state in states_of(study).items()})
    return json.loads(as_submitted(files_of(CONFIG.studies[study]), found))


def reading_need(wildcards):
    states = states_of(wildcards.study).values()
    return Need(4e8 + sum(state.memory for state in states), sum(state.size for state in states) / 2e6)


def downloads(wildcards):
    corpus = CONFIG.studies[wildcards.study].corpus
    return [f"resources/{corpus}/fetched"] if corpus in DOWNLOADED else []


def reading(wildcards):
    study = CONFIG.studies[wildcards.study]
    folder = os.path.dirname(rules.download.output[0].format(corpus=study.corpus)) if downloads(wildcards) else None
    return as_text([] if route(study.name) == Route.IN_PLACE else reading_steps(study, digests_of(study.name), folder))


def data_to_plan(wildcards):
    tell_jobs()  # Every job follows a plan.
    if route(wildcards.study) == Route.IN_PLACE:
        return []
    little = sum(state.size for state in states_of(wildcards.study).values()) <= LITTLE_DATA
    return downloads(wildcards) if little else STUDY + receipt_path("read_data", WHOLE)


rule download:
    output:
        touch("resources/{corpus}/fetched"),
    log:
        "resources/{corpus}/download.log",
    wildcard_constraints:
        corpus="|".join(DOWNLOADED),
    localrule: True
    conda:
        ENVIRONMENT
    params:
        action="download",
        code=lambda _: code_stamp("data/corpora", "data/download.py"),
    script:
        "../scripts/job.py"


rule read_data:
    output:
        receipt=STUDY + receipt_path("read_data", WHOLE),
    log:
        STUDY + "logs/read_data.log",
    conda:
        ENVIRONMENT
    resources:
        **asking(reading_need),
    params:
        action="read_data",
        reading=reading,
        code=lambda _: code_stamp(*READING),
    script:
        "../scripts/job.py"


checkpoint plan:
    input:
        data_to_plan,
    output:
        receipt=STUDY + receipt_path("plan", WHOLE),
        plan=STUDY + PLAN,
    log:
        STUDY + "logs/plan.log",
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        node_mb=node_mb,
    params:
        action="plan",
        study=lambda wildcards: as_text(CONFIG.studies[wildcards.study]),
        route=lambda wildcards: route(wildcards.study),
        digest=lambda wildcards: digests_of(wildcards.study).get(""),
        reading=reading,
        code=lambda _: code_stamp(*READING, *METHODS, "config.py", "plots/catalogue.py"),
    script:
        "../scripts/job.py"
