# A rule for each stage after the plan, as seqkern.studies.steps lists them.
#
# A job does one costly step or several cheap ones, so its files depend on the plan. Its output is a receipt that names
# them, and its `key` changes with all that they depend on.

from seqkern.studies.steps import STAGES


report: "../report/front.rst"


def job_of(stage, wildcards):
    schedule = planned(wildcards.study)[1]
    return schedule, schedule.jobs[stage, wildcards.get("job", WHOLE)]


def jobs_before(stage):
    def receipts(wildcards):
        schedule, job = job_of(stage, wildcards)
        (plan,) = in_folder(wildcards.study, [receipt_path("plan", WHOLE)])
        return [ancient(plan), *in_folder(wildcards.study, schedule.before(job))]

    return receipts


def parameters(stage):
    return {"action": "run_steps", "stage": stage, "key": lambda wildcards: Schedule.key(*job_of(stage, wildcards))}


def need_of(stage):
    return lambda wildcards: job_of(stage, wildcards)[1].need


def threads_of(stage):
    def threads(wildcards):
        """On one machine, a job takes the share of the cores that it needs of the memory, so that few run at once."""
        need = need_of(stage)(wildcards)
        cores = (workflow.cores or 1) if RUN.is_local and not RUN.is_a_job else 1
        return max(need.threads, min(cores, math.ceil(cores * need.mem_mb() / node_mb())))

    return threads


def maker_of(wildcards):
    """Snakemake names a missing input, so the name of one says why a file can't be made."""
    receipts = planned(wildcards.study)[1].receipts([wildcards.file])
    other = receipt_path("plan", WHOLE) if wildcards.file.startswith("data/") else "jobs/none makes this file"
    return in_folder(wildcards.study, receipts or [other])


for stage in [name for name in STAGES if name not in ("read_data", "summarise")]:

    rule:
        name:
            stage
        input:
            jobs_before(stage),
        output:
            receipt=STUDY + receipt_path(stage, "{job}"),
        log:
            f"{STUDY}logs/{stage}/{{job}}.log",
        localrule: STAGES[stage].local
        conda:
            ENVIRONMENT
        threads: threads_of(stage)
        resources:
            **asking(need_of(stage)),
        params:
            **parameters(stage),
        script:
            "../scripts/job.py"


rule summarise:
    input:
        jobs_before("summarise"),
    output:
        receipt=STUDY + receipt_path("summarise", WHOLE),
        page=report(STUDY + PAGE, category="Studies", subcategory="{study}", labels={"result": "report"}),
    log:
        STUDY + "logs/summarise.log",
    localrule: True
    conda:
        ENVIRONMENT
    params:
        **parameters("summarise"),
    script:
        "../scripts/job.py"


rule result:
    """Let any file of a study be a target, or the input of someone else's rule."""
    input:
        maker_of,
    output:
        update(STUDY + "{file}"),
    log:
        STUDY + "logs/result/{file}.log",
    wildcard_constraints:
        file=r"(?:arrays|data|features|figures|gram|selection|stream)/.+|[^/]+\.(?:tsv|txt|np[yz]|yaml)",
    localrule: True
    conda:
        ENVIRONMENT
    shell:
        "touch -c {output:q} 2> {log:q}"
