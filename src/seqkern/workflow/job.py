"""What every job of the workflow does around its work."""

import atexit
import errno
import gc
import logging
import os
import pkgutil
import re
import sys
import time
import warnings
from pathlib import Path
from typing import Any
lazy import resource

from seqkern.errors import InputError
from seqkern.progress import Progress

log = logging.getLogger("seqkern")

ERRORS_SHOWN = "SEQKERN_ERRORS_SHOWN"
"""Set in the environment by a run that will end by printing the faults in its jobs' logs."""

DISK_FULL = "The disk or your quota is full. Make room and run again: what has finished is kept."


def own_the_process() -> None:
    """Suit the interpreter to a short process that is all ours."""
    gc.set_threshold(200_000)  # The collector would spend a fifth of a short job on the libraries' objects.
    atexit.register(gc.freeze)
    # Ctrl-C reaches every job, often amid its imports.
    sys.excepthook = lambda kind, *rest: None if kind is KeyboardInterrupt else sys.__excepthook__(kind, *rest)
    logging.raiseExceptions = False  # On a full disk, each line that a log can't take would print a traceback.


def run_job(snakemake: Any) -> None:
    """Call the rule's `action`, and keep its log. A fault in the input reaches the terminal without a traceback."""
    own_the_process()
    file, terminal = logging.FileHandler(snakemake.log[0], "w", encoding="utf-8"), logging.StreamHandler()
    file.setFormatter(logging.Formatter("%(asctime)s %(levelname)s %(message)s"))
    terminal.setLevel(logging.WARNING)
    erase_bar = "\r\x1b[K" if sys.stderr.isatty() else ""
    logging.basicConfig(handlers=[file, terminal], format=erase_bar + "%(message)s", force=True)
    Progress.enabled = False  # the run has a bar of its own
    logging.captureWarnings(True)
    warnings.formatwarning = lambda message, *_, **__: f"Warning: {message}"
    log.setLevel(logging.INFO)
    log.info("%s %s", snakemake.rule, dict(snakemake.wildcards.items()))
    start = time.perf_counter()
    try:
        pkgutil.resolve_name(f"seqkern.workflow.actions:{snakemake.params.action}")(snakemake)
    except Exception as error:
        full = names_full_disk(str(error))
        if full or isinstance(error, InputError):
            if ERRORS_SHOWN in os.environ:
                logging.root.removeHandler(terminal)
            log.error("Error: %s", DISK_FULL if full else error)
        else:
            log.exception("The job failed")
        sys.exit(1)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    log.info("done in %.2f s and %.0f MB", time.perf_counter() - start, peak / 1e6)


def names_full_disk(message: str) -> bool:
    return any(os.strerror(code) in message for code in (errno.ENOSPC, errno.EDQUOT))


def input_error(log_file: str) -> str | None:
    """Return the fault in the input with which a job's log ends, if it has one."""
    path = Path(log_file)
    text = path.read_text(encoding="utf-8", errors="replace") if path.is_file() else ""
    found = re.search(r"^[-\d]+ [:,\d]+ ERROR Error: (.*)", text, re.MULTILINE | re.DOTALL)
    return found[1].strip() if found else None
