# The committed results of `paper`.

PUBLIC = [name for name in PAPER if CONFIG.studies[name].corpus != "ti46"]


rule reference:
    """Copy the small tables and the figures of `paper` into results/reference/."""
    input:
        lambda _: results_of(PUBLIC),
        plans=expand(in_study(PLAN), study=PUBLIC),
    log:
        "results/.logs/reference.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        action="reference",
    script:
        "../scripts/job.py"


rule verify:
    """Run `paper`, and fail if its tables differ from those in results/reference/."""
    input:
        lambda _: results_of(PUBLIC),
        plans=expand(in_study(PLAN), study=PUBLIC),
    log:
        "results/.logs/verify.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        action="verify",
        reference="results/reference" if Path("results/reference").is_dir() else str(RUN.home / "results/reference"),
    script:
        "../scripts/job.py"
