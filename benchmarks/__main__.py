"""Check that results agree, then time seqkern beside its peers, on one thread each."""

import argparse
import importlib
import os
import pkgutil
import sys
from pathlib import Path

from benchmarks import rows

THREAD_LIMITS = ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "RAYON_NUM_THREADS")


def main() -> None:
    os.environ.update(dict.fromkeys(THREAD_LIMITS, "1"))  # libraries read these as they load
    from benchmarks import harness

    for module in pkgutil.iter_modules(rows.__path__):
        importlib.import_module(f"{rows.__name__}.{module.name}")
    parser = argparse.ArgumentParser(
        "python -m benchmarks",
        description=__doc__,
        epilog="\n".join(f"{name:16} {build.__doc__}" for name, build in harness.ROWS.items()),
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("rows", nargs="*", metavar="ROW", help="the rows to run (default: all)")
    parser.add_argument("--tsv", type=Path, help="also write the timings to this file")
    arguments = parser.parse_args()
    if unknown := set(arguments.rows) - set(harness.ROWS):
        parser.error(f"unknown rows {sorted(unknown)}; choose from {list(harness.ROWS)}")
    sys.exit(harness.report(arguments.rows or list(harness.ROWS), arguments.tsv))


main()
