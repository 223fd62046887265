# Kernel methods for sequences. The studies are in config.yaml, and the rules in workflow/rules/.

from pathlib import Path

from snakemake.utils import min_version

from seqkern.config import check_yaml
from seqkern.errors import stop_on_input_error
from seqkern.workflow import lock
from seqkern.workflow.console import Console
from seqkern.workflow.internals import Workflow

min_version("9.27")


if Path("config.yaml").exists():
    with stop_on_input_error():
        check_yaml(Path("config.yaml"))

    configfile: "config.yaml"


RUN = Workflow(workflow)
CONSOLE = Console.attach(RUN)


onstart:
    lock.own_locks(RUN.is_local())
    RUN.drop_idle_rate_limit()


onsuccess:
    CONSOLE.succeed()


include: "workflow/rules/common.smk"
include: "workflow/rules/plan_inputs.smk"
include: "workflow/rules/stage_inputs.smk"


rule all:
    default_target: True
    input:
        lambda _: results_of(CONFIG.run),


rule paper:
    input:
        lambda _: results_of(PAPER),


include: "workflow/rules/plan.smk"
include: "workflow/rules/stages.smk"
include: "workflow/rules/reference.smk"


if RUN.is_main_process:
    lock.break_dead_locks()
    for name in CONFIG.studies:
        void_receipts(Folder(Path(rules.plan.output.plan.format(study=name)).parent))
