# From the user's files to the plan, which settles every later job.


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
        receipt=in_study(receipt_path("read_data", WHOLE)),
    log:
        in_study("logs/read_data.log"),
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
        receipt=in_study(receipt_path("plan", WHOLE)),
        plan=in_study(PLAN),
    log:
        in_study("logs/plan.log"),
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
