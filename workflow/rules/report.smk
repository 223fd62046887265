# A page for each study. Snakemake's report shows them all on its front page.

import json


report: "../report/front.rst"


rule summarise:
    input:
        lambda wildcards: results_of([wildcards.study]),
        "results/{study}/plan.json",
    output:
        page=report(
            "results/{study}/summary.html", category="Studies", subcategory="{study}", labels={"result": "all tables"}
        ),
        config="results/{study}/config.yaml",
        versions="results/{study}/versions.tsv",
    log:
        "results/{study}/logs/summarise.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        # Snakemake copies parameters into a script in its report, where a tag in the user's text would end it.
        study=lambda wildcards: json.dumps(asdict(study_of(wildcards))).replace("<", r"\u003c"),
        code=code_of("report/page.py", "report/page.html", "report/record.py", "plots/catalogue.py"),
    script:
        "../scripts/summarise.py"
