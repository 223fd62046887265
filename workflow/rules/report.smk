# A page for each study. Snakemake's report shows them all on its front page.

import json


report: "../report/front.rst"


def with_pages(studies):
    return results_of(studies) + [f"results/{study}/summary.html" for study in studies]


def study_as_json(wildcards):
    """Snakemake copies parameters into a script in its report, where a tag in the user's text would end it."""
    return json.dumps(asdict(study_of(wildcards))).replace("<", r"\u003c")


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
    conda:
        ENVIRONMENT
    params:
        study=study_as_json,
        code=source_digest("report/page.py", "report/page.html", "report/record.py", "plots/catalogue.py"),
    script:
        "../scripts/summarise.py"
