# What jobs ask a scheduler for. Each retry asks for that much again on top.

import math

from snakemake.exceptions import IncompleteCheckpointException

from seqkern.studies import budget


def once_planned(request):
    """A dry run lists jobs whose plan isn't made yet, and Snakemake fails on a request that waits for one."""

    def ask(wildcards, input, attempt):
        try:
            return request(wildcards, input, attempt)
        except IncompleteCheckpointException:
            return 1

    return ask


def asking(need):
    """Resources from a function of a job's wildcards and input."""
    return {
        "mem_mb": once_planned(lambda wildcards, input, attempt: need(wildcards, input).mem_mb(attempt)),
        "runtime": once_planned(lambda wildcards, input, attempt: need(wildcards, input).runtime(attempt)),
    }


def for_matrix(need):
    return asking(lambda wildcards, input: need(plan_of(wildcards.study), planned_matrix(wildcards)))


def for_learner(sweeping):
    def need(wildcards, input):
        plan = plan_of(wildcards.study)
        return budget.learner_need(plan, study_of(wildcards).inner_folds if sweeping else 0)

    return asking(need)


def data_need(state):
    return budget.Need(state.memory + 2e8, state.size / 2e6) if state else budget.Need.for_files(1e8)


FOR_DATA = asking(lambda wildcards, input: data_need(state_of(wildcards.study)))
FOR_VIEW = asking(lambda wildcards, input: data_need(data_state(**view_source(wildcards))))
FOR_FILES = asking(lambda wildcards, input: budget.Need.for_files(input.size))
FOR_PASS = asking(lambda wildcards, input: budget.pass_need(plan_of(wildcards.study).stream))
FOR_SOLVE = asking(lambda wildcards, input: budget.solve_need(plan_of(wildcards.study).stream))
FOR_ANALYSIS = asking(lambda wildcards, input: budget.analysis_need(plan_of(wildcards.study)))
FOR_KMERS = asking(lambda wildcards, input: budget.Need(1e9 + 6 * plan_of(wildcards.study).feature_bytes, 300))


@once_planned
def threads_for_analysis(wildcards, input, attempt):
    """Eigenproblems on thousands of items repay more threads."""
    return min(8, 1 + plan_of(wildcards.study).items // 2000)


@once_planned
def threads_for_learner(wildcards, input, attempt):
    """On one machine, a job takes the share of the cores that it needs of the memory, so that few run at once."""
    share = budget.learner_need(plan_of(wildcards.study)).mem_mb() / node_mb(wildcards)
    return max(1, math.ceil(share * (workflow.cores or 1))) if workflow.local_exec and not workflow.remote_exec else 1


def drop_idle_rate_limit():
    """Snakemake's default limit of 100 jobs a second never binds here, but each job adds a timer that wakes the
    scheduler every second from then on. After some hundred jobs that takes a whole core. A lower limit stays.
    """
    limiter = workflow.scheduler.job_rate_limiter
    if limiter is not None and limiter.max_jobs >= 100 * limiter.timespan:
        workflow.scheduler.job_rate_limiter = None
