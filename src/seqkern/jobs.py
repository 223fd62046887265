"""What every job of the workflow does around its work."""

import atexit
import gc
import logging
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from seqkern.errors import InputError

# Scripts import this module first. The collector would spend a fifth of a short job on the libraries' objects.
gc.set_threshold(200_000)
atexit.register(gc.freeze)

log = logging.getLogger("seqkern")


@contextmanager
def job(snakemake: Any) -> Iterator[None]:
    """Keep the rule's log. Warnings and errors reach the terminal too, a fault in the input without a traceback."""
    file, terminal = logging.FileHandler(snakemake.log[0], "w", encoding="utf-8"), logging.StreamHandler()
    file.setFormatter(logging.Formatter("%(asctime)s %(levelname)s %(message)s"))
    terminal.setLevel(logging.WARNING)
    logging.basicConfig(handlers=[file, terminal], format="%(message)s", force=True)
    logging.captureWarnings(True)
    log.setLevel(logging.INFO)
    log.info("%s %s", snakemake.rule, dict(snakemake.wildcards.items()))
    start = time.perf_counter()
    try:
        yield
    except InputError as error:
        log.error("Error: %s", error)
        sys.exit(1)
    except Exception:
        log.exception("The job failed")
        sys.exit(1)
    log.info("done in %.2f s", time.perf_counter() - start)
