# What the jobs after the plan depend on, and what they ask for.


def job_of(stage, wildcards):
    schedule = planned(wildcards.study)[1]
    return schedule, schedule.jobs[stage, wildcards.get("job", WHOLE)]


def jobs_before(stage):
    def receipts(wildcards):
        schedule, job = job_of(stage, wildcards)
        # Asking for the schedule has waited for the plan, unless that is made in place.
        plan = [receipt_path("plan", WHOLE)] if route(wildcards.study) == Route.IN_PLACE else []
        return in_folder(wildcards.study, plan + schedule.before(job))

    return receipts


def parameters(stage):
    return {"action": "run_steps", "stage": stage, "key": lambda wildcards: Schedule.key(*job_of(stage, wildcards))}


def need_of(stage):
    return lambda wildcards: job_of(stage, wildcards)[1].need


def threads_of(stage):
    def threads(wildcards):
        """On one machine, a job takes the share of the cores that it needs of the memory, so that few run at once."""
        need = need_of(stage)(wildcards)
        cores = (workflow.cores or 1) if RUN.is_local() and not RUN.is_a_job else 1
        return max(need.threads, min(cores, math.ceil(cores * need.mem_mb() / node_mb())))

    return threads


def maker_of(wildcards):
    """Snakemake names a missing input, so the name of one says why a file can't be made."""
    receipts = planned(wildcards.study)[1].receipts([wildcards.file])
    other = receipt_path("plan", WHOLE) if wildcards.file.startswith("data/") else "jobs/none makes this file"
    return in_folder(wildcards.study, receipts or [other])
