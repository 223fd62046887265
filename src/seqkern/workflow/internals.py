"""All that seqkern takes from Snakemake beyond its documented interface.

pyproject.toml bounds Snakemake's version, and tests/workflow/test_internals.py fails if any of this changes.
"""

from argparse import ArgumentParser, Namespace
from pathlib import Path
from typing import Any

from snakemake.common import NOTHING_TO_BE_DONE_MSG
lazy from snakemake import cli

NOTHING_TO_DO, TERMINATING = NOTHING_TO_BE_DONE_MSG, "Terminating processes"
EXPECTED_SURPRISE = "Warning: the following output files of rule result "  # which another job has written
TERMINAL_HANDLER = "DefaultStreamHandler"
LOCKS = Path(".snakemake/locks")


class Workflow:
    """What we ask of the `workflow` in a Snakefile."""

    def __init__(self, workflow: Any) -> None:
        self._workflow, self.home = workflow, Path(workflow.current_basedir)
        self.is_a_job = workflow.remote_exec
        self.is_main_process, self.is_imported = workflow.is_main_process, not workflow.modifier.is_main_snakefile()
        self.has_moved = bool(workflow.overwrite_workdir)
        self.shares_cache = workflow.workflow_settings.cache is not None
        shown = workflow.output_settings
        self.is_dry, self.is_silent = shown.dryrun, "all" in map(str, shown.quiet or ())
        self.has_own_messages = bool(shown.quiet or shown.verbose or shown.printshellcmds or shown.debug_dag)

    def is_local(self) -> bool:
        """Whether jobs run on this machine, which is known only once the Snakefile has been read."""
        return self._workflow.local_exec

    def forces(self) -> bool:
        """Whether the user forces any jobs to run, which is known only once the Snakefile has been read."""
        settings = self._workflow.dag_settings
        return bool(settings.forceall or settings.forcerun or settings.forcetargets)

    def outputs_of(self, rule: str, name: str) -> list[str]:
        """Return the output of this name of each of a rule's jobs, whether or not it had to run."""
        return sorted(str(job.output[name]) for job in self._workflow.dag.jobs if job.rule.name == rule)

    def log_files(self) -> list[str]:
        return self._workflow.logger_manager.get_logfile()

    def drop_idle_rate_limit(self) -> None:
        """The default limit of 100 jobs a second never binds here, but each job adds a timer that wakes the scheduler
        every second from then on. After some hundred jobs that takes a whole core. A lower limit stays.
        """
        limiter = self._workflow.scheduler.job_rate_limiter
        if limiter is not None and limiter.max_jobs >= 100 * limiter.timespan:
            self._workflow.scheduler.job_rate_limiter = None


def parse_arguments(arguments: list[str]) -> tuple[ArgumentParser, Namespace]:
    return cli.parse_args(arguments)


def execute(parser: ArgumentParser, options: Namespace) -> bool:
    return cli.args_to_api(options, parser)


def finds_profile(name: str) -> bool:
    return cli.get_profile_dir(name) is not None
