# The streamed route: three passes over the parts of a corpus, whose statistics merge in a tree.
# A `stage` is the survey, or one split's moments or counts.


wildcard_constraints:
    stage=r"survey|[\w-]+/(moments|counts)",
    part=r"\d+",
    level=r"\d+",
    index=r"\d+",


rule plan_in_place:
    output:
        "results/{study}/plan.json",
    log:
        "results/{study}/logs/plan.log",
    wildcard_constraints:
        study=studies_with(routes=(Route.IN_PLACE,)),
    localrule: True
    conda:
        ENVIRONMENT
    resources:
        node_mb=node_mb,
    params:
        plan=lambda wildcards: asdict(plan_of(wildcards.study)),
        memory_gb=setting("memory_gb"),
        code=STUDY_CODE,
    script:
        "../scripts/plan_in_place.py"


rule survey:
    """Check and count every item, and draw a random sample."""
    input:
        stored=stored_items,
        approved="results/{study}/plan.json",
        planned=await_plan,
    output:
        temp("results/{study}/stream/survey/parts/{part}.zip"),
    log:
        "results/{study}/logs/survey/{part}.log",
    conda:
        ENVIRONMENT
    resources:
        **FOR_PASS,
    params:
        reading=part_to_read,
        code=STUDY_CODE,
    script:
        "../scripts/survey.py"


rule merge_statistics:
    input:
        statistics_below,
    output:
        temp("results/{study}/stream/{stage}/level-{level}/{index}.zip"),
    log:
        "results/{study}/logs/merge_statistics/{stage}/{level}-{index}.log",
    conda:
        ENVIRONMENT
    resources:
        **FOR_SOLVE,
    params:
        reading=part_to_read,
        code=STUDY_CODE,
    script:
        "../scripts/merge_statistics.py"


use rule merge_statistics as total_statistics with:
    output:
        "results/{study}/stream/{stage}.zip",
    log:
        "results/{study}/logs/merge_statistics/{stage}/total.log",


rule fit_maps:
    """Choose each kernel's setting and fit its feature map, on the sample's training items."""
    input:
        survey="results/{study}/stream/survey.zip",
        planned=await_plan,
    output:
        "results/{study}/stream/{split}/prepared.zip",
    log:
        "results/{study}/logs/fit_maps/{split}.log",
    conda:
        ENVIRONMENT
    threads: 2
    resources:
        **FOR_SOLVE,
    params:
        study=lambda wildcards: asdict(study_of(wildcards)) | {"published": []},
        plan=lambda wildcards: asdict(plan_of(wildcards.study)),
        code=STUDY_CODE,
    script:
        "../scripts/fit_maps.py"


rule accumulate:
    input:
        stored=stored_items,
        analysis="results/{study}/stream/{split}/prepared.zip",
        planned=await_plan,
    output:
        temp("results/{study}/stream/{split}/moments/parts/{part}.zip"),
    log:
        "results/{study}/logs/accumulate/{split}/{part}.log",
    conda:
        ENVIRONMENT
    resources:
        **FOR_PASS,
    params:
        reading=part_to_read,
        code=STUDY_CODE,
    script:
        "../scripts/accumulate.py"


rule solve:
    input:
        survey="results/{study}/stream/survey.zip",
        analysis="results/{study}/stream/{split}/prepared.zip",
        moments="results/{study}/stream/{split}/moments.zip",
    output:
        "results/{study}/stream/{split}/solved.zip",
    log:
        "results/{study}/logs/solve/{split}.log",
    conda:
        ENVIRONMENT
    resources:
        **FOR_SOLVE,
    params:
        code=STUDY_CODE,
    script:
        "../scripts/solve.py"


rule apply:
    """Predict the test items, or place and cluster every item."""
    input:
        stored=stored_items,
        analysis="results/{study}/stream/{split}/solved.zip",
        planned=await_plan,
    output:
        counts=temp("results/{study}/stream/{split}/counts/parts/{part}.zip"),
        rows=temp("results/{study}/stream/{split}/rows/{part}.tsv"),
    log:
        "results/{study}/logs/apply/{split}/{part}.log",
    conda:
        ENVIRONMENT
    resources:
        **FOR_PASS,
    params:
        reading=part_to_read,
        code=STUDY_CODE,
    script:
        "../scripts/apply.py"
