# Exploring: one matrix over all items, and what can be read from it without labels.


rule explore:
    input:
        unpack(whole_corpus),
    output:
        gram="results/{study}/gram.npy",
        described="results/{study}/items.tsv",
        clusters="results/{study}/clusters.tsv",
        outliers="results/{study}/outliers.tsv",
        points="results/{study}/arrays/points.tsv",
        picture="results/{study}/arrays/matrix.npz",
    log:
        "results/{study}/logs/explore.log",
    wildcard_constraints:
        study=studies_with("explore"),
    conda:
        ENVIRONMENT
    threads: threads_for_analysis
    resources:
        **FOR_ANALYSIS,
    params:
        kernel=lambda wildcards: plan_of(wildcards.study).matrices[0].kernel,
        clusters=setting("clusters"),
        seed=setting("seed"),
        code=STUDY_CODE,
    script:
        "../scripts/explore.py"
