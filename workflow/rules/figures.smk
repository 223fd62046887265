# From tables and arrays to figures.


rule plot:
    input:
        figure_sources,
    output:
        "results/{study}/figures/{figure}.png",
        "results/{study}/figures/{figure}.pdf",
    log:
        "results/{study}/logs/plot/{figure}.log",
    conda:
        ENVIRONMENT
    params:
        title=lambda wildcards: plan_of(wildcards.study).title,
        code=source_digest("plots"),
    script:
        "../scripts/plot.py"
