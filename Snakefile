# Kernel methods for sequences. The studies are in config.yaml, and the rules in workflow/rules/.

from pathlib import Path

from snakemake.utils import min_version

from seqkern.config import check_yaml
from seqkern.errors import stop_on_input_error
from seqkern.report.console import Console

min_version("9.27")


if Path("config.yaml").exists():
    with stop_on_input_error():
        check_yaml(Path("config.yaml"))

    configfile: "config.yaml"


HOME = Path(workflow.current_basedir)
CONSOLE = Console.attach(workflow)


onstart:
    drop_idle_rate_limit()


onsuccess:
    CONSOLE.succeed()


include: "workflow/rules/common.smk"


rule all:
    default_target: True
    input:
        lambda _: with_pages(CONFIG.run),


rule paper:
    input:
        lambda _: with_pages(PAPER),


include: "workflow/rules/resources.smk"
include: "workflow/rules/data.smk"
include: "workflow/rules/gram.smk"
include: "workflow/rules/classify.smk"
include: "workflow/rules/explore.smk"
include: "workflow/rules/parallel.smk"
include: "workflow/rules/stream_inputs.smk"
include: "workflow/rules/stream.smk"
include: "workflow/rules/stream_results.smk"
include: "workflow/rules/figures.smk"
include: "workflow/rules/report.smk"
include: "workflow/rules/reference.smk"
