"""`seqkern run`: Snakemake on the shipped workflow, and then its report."""

import copy
import io
import os
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from contextlib import redirect_stderr
from importlib.util import find_spec
from itertools import pairwise
from pathlib import Path

from snakemake.cli import args_to_api, get_profile_dir, parse_args
from snakemake.settings.enums import Quietness
from snakemake.utils import available_cpu_count

from seqkern.atomic import atomic
from seqkern.cli.main import INTERRUPTED
from seqkern.errors import InputError
from seqkern.home import HOME, SNAKEFILE
from seqkern.report.console import Console
from seqkern.report.stale import ReportStamp

PLUGINS = {"slurm": "snakemake_executor_plugin_slurm", "generic": "snakemake_executor_plugin_cluster_generic"}


def run(arguments: list[str]) -> int:
    parser, options = _parse(list(_with_shipped_profiles(arguments)))
    folder = Path(options.directory or ".")
    if not ((folder / "config.yaml").exists() or options.configfile or options.config):
        raise InputError(
            f"There is no config.yaml in {folder.resolve()}. Write one with `seqkern init DIR`, "
            "or name your own with --directory or --configfile."
        )
    if options.cores is None and options.jobs is None and options.executor in (None, "local"):
        options.cores = available_cpu_count()
    wants_report = not (options.report or options.reporter)
    succeeded = _snakemake(parser, options)
    console = Console.latest
    if console and console.interrupted:
        return INTERRUPTED
    if succeeded and wants_report and console and console.pages:
        _report(parser, options, folder.resolve(), console.pages)
    return 0 if succeeded else 1


def _with_shipped_profiles(arguments: list[str]) -> Iterator[str]:
    """Give the path of each shipped profile that is named, unless the user has one of that name."""
    for before, argument in pairwise(["", *arguments]):
        name = argument.removeprefix("--profile=")
        names_profile = before == "--profile" or name != argument
        if names_profile and name in ("local", *PLUGINS) and get_profile_dir(name) is None:
            if name in PLUGINS and not find_spec(PLUGINS[name]):
                raise InputError(
                    f"The {name} profile needs a Snakemake plugin. Install seqkern with its `cluster` extra: "
                    "pip install '.[cluster]' in the checkout."
                )
            argument = argument.removesuffix(name) + str(HOME / "profiles" / name)
        yield argument


def _parse(arguments: list[str]) -> tuple[ArgumentParser, Namespace]:
    """Parse as Snakemake does. Unless that fails, drop its line about the shipped profile."""
    said = io.StringIO()
    try:
        with redirect_stderr(said):
            return parse_args(["--snakefile", str(SNAKEFILE), *arguments])
    except SystemExit:
        sys.stderr.write(said.getvalue())
        raise
    except Exception as error:
        raise InputError(str(error)) from None


def _snakemake(parser: ArgumentParser, options: Namespace) -> bool:
    try:
        return args_to_api(copy.copy(options), parser)
    except Exception as error:  # it handles the workflow's errors itself, and raises those in the options
        raise InputError(str(error)) from None


def _report(parser: ArgumentParser, options: Namespace, folder: Path, pages: list[str]) -> None:
    """Write the report of the studies with these pages, unless it is up to date."""
    stamp = ReportStamp(folder)
    if not stamp.covers(pages):
        with atomic(stamp.report) as scratch:
            unforced = {"force": False, "forceall": False, "forcerun": set(), "batch": None}
            changes = {"report": scratch, "targets": pages, "quiet": {Quietness.ALL}, "logger": []} | unforced
            if not _snakemake(parser, Namespace(**vars(options) | changes)):
                raise InputError("The studies are done, but their report failed. See why with --report report.html.")
        stamp.save(pages)
    if Quietness.ALL not in (options.quiet or ()):
        print(f"\nReport: {os.path.relpath(stamp.report)}")
