# Kernel methods for sequences. The studies are in config.yaml, and the rules in workflow/rules/.

from pathlib import Path

from snakemake.utils import min_version

min_version("9.10")


if Path("config.yaml").exists():

    configfile: "config.yaml"


HOME = Path(workflow.current_basedir)


include: "workflow/rules/common.smk"


rule all:
    default_target: True
    input:
        lambda _: results_of(CONFIG.run),


rule paper:
    input:
        lambda _: results_of(PAPER),


include: "workflow/rules/data.smk"
include: "workflow/rules/gram.smk"
include: "workflow/rules/classify.smk"
include: "workflow/rules/parallel.smk"
include: "workflow/rules/figures.smk"
include: "workflow/rules/reference.smk"
