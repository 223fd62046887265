# From tables and arrays to figures.


rule plot:
    input:
        figure_sources,
    output:
        report(
            "results/{study}/figures/{figure}.png",
            caption="../report/figure.rst",
            category="Studies",
            subcategory="{study}",
            labels={"result": "{figure}"},
        ),
        "results/{study}/figures/{figure}.pdf",
    log:
        "results/{study}/logs/plot/{figure}.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        title=lambda wildcards: plan_of(wildcards.study).title,
        caption=lambda wildcards: PLOTS[wildcards.figure].caption,
        code=code_of("data", "studies/pictures.py", "plots", libraries=("matplotlib",)),
    script:
        "../scripts/plot.py"
