# The committed results of `paper`.


rule reference:
    """Copy the small tables and the figures of `paper` into results/reference/."""
    input:
        reference_files,
    log:
        "results/.logs/reference.log",
    localrule: True
    conda:
        ENVIRONMENT
    script:
        "../scripts/reference.py"


rule verify:
    """Run `paper`, and fail if its tables differ from those in results/reference/."""
    input:
        reference_files,
    log:
        "results/.logs/verify.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        reference=REFERENCE,
    script:
        "../scripts/verify.py"
