"""What a run shows: a bar in place of the job messages in a terminal, and its results or its errors at the end."""

import logging
import os
import shutil
import sys
from pathlib import Path
from typing import Any, ClassVar, Self

from snakemake.logging import logger
from snakemake_interface_logger_plugins.common import LogEvent

from seqkern.progress import new_bar
from seqkern.report.whole import REPORT, closing_words, write_report
from seqkern.workflow.internals import EXPECTED_SURPRISE, NOTHING_TO_DO, TERMINAL_HANDLER, TERMINATING, Workflow
from seqkern.workflow.job import DISK_FULL, ERRORS_SHOWN, input_error, names_full_disk

WORTH_SHOWING = (NOTHING_TO_DO, TERMINATING, "Creating conda environment", "Pulling singularity image")


class Console(logging.Handler):
    """Stands in for Snakemake's handler of the terminal, and is closed after its last message.

    The log on disk has a handler of its own, and misses nothing.
    """

    latest: ClassVar[Console | None] = None

    def __init__(self, run: Workflow) -> None:
        super().__init__()
        self.run = run
        self.plain: logging.Handler = logging.NullHandler()
        self.brief = self.interrupted = self.disk_full = False
        self.bar: Any = None
        self.withheld: list[logging.LogRecord] = []
        self.failures: dict[int, str | None] = {}
        """For each failed job, the fault in the input, if that was the cause."""
        self.ending: list[str] = []

    @classmethod
    def attach(cls, run: Workflow) -> Self:
        """Take over the terminal, unless this is a job, a dry run, or a module of someone else's workflow."""
        console = cls(run)
        if run.is_main_process and not run.is_imported and not run.is_dry:
            for handler in [handler for handler in logger.handlers if handler.name == TERMINAL_HANDLER]:
                console.plain = handler
                logger.removeHandler(handler)
            logger.addHandler(console)
            Console.latest = console
        return console

    def emit(self, record: logging.LogRecord) -> None:
        event, fields, text = getattr(record, "event", None), vars(record), str(record.msg)
        if text.startswith(EXPECTED_SURPRISE):
            return
        self.interrupted |= text.startswith(TERMINATING)
        if record.levelno >= logging.ERROR:  # a job can't say so in its log while no block is free
            self.disk_full |= names_full_disk(text) or not shutil.disk_usage(".").free
        if event == LogEvent.WORKFLOW_STARTED:
            self._start()
        elif event == LogEvent.JOB_ERROR:
            self.failures[fields["jobid"]] = next(filter(None, map(input_error, fields["log"])), None)
        elif event == LogEvent.GROUP_ERROR:
            for job in fields["job_error_info"]:
                self.failures[job["jobid"]] = next(filter(None, map(input_error, job["log"])), None)
        elif event == LogEvent.JOB_FINISHED:
            self.failures.pop(fields["job_id"], None)  # a retry worked
        if not self.brief:
            self.plain.handle(record)
        elif record.levelno >= logging.ERROR:
            self.withheld.append(record)
        elif record.levelno >= logging.WARNING or text.startswith(WORTH_SHOWING):
            if self.bar is not None:
                self.bar.clear()
            self.plain.handle(record)
        elif event == LogEvent.RUN_INFO:
            self._count(0, fields["stats"]["total"])
        elif event == LogEvent.PROGRESS:
            self._count(fields["done"], fields["total"])
        if text == NOTHING_TO_DO:
            self.succeed()

    def succeed(self) -> None:
        """Write the report of the studies that the run covered, and prepare its last words."""
        self.withheld.clear()
        self.disk_full = False
        if pages := list(map(Path, self.run.outputs_of("summarise", "page"))):
            write_report(pages)
            base = Path.cwd() if self.run.has_moved else Path()
            if not self.run.is_silent:
                self.ending = [*(closing_words(base / page.parent) for page in pages), f"Report: {base / REPORT}"]

    def close(self) -> None:
        super().close()
        os.environ.pop(ERRORS_SHOWN, None)
        if self.bar is not None:
            self.bar.close()
        withheld, faults, ending = self.withheld, dict.fromkeys(self.failures.values()), self.ending
        self.withheld, self.failures, self.ending = [], {}, []  # logging closes its handlers again at exit
        if self.disk_full:
            faults, self.disk_full = {DISK_FULL: None}, False
        if withheld and not self.interrupted and (not faults or None in faults):
            for record in withheld:
                self.plain.handle(record)
            print("Full log:", *self.run.log_files(), file=sys.stderr)
        for fault in filter(None, faults):
            print(f"Error: {fault}", file=sys.stderr)
        for text in ending:
            print(f"\n{text}", flush=True)

    def _start(self) -> None:
        chosen = self.run.has_own_messages
        self.brief = sys.stderr.isatty() and not chosen and not isinstance(self.plain, logging.NullHandler)
        os.environ[ERRORS_SHOWN] = "1"

    def _count(self, done: int, total: int) -> None:
        if self.bar is None:
            self.bar = new_bar("Jobs", total, "{n}/{total}, ")
        self.bar.total, self.bar.n = total, done  # the total grows once a study is planned
        self.bar.set_postfix_str(f"{len(self.failures)} failed" if self.failures else "")
