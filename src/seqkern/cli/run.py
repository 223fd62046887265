"""`seqkern run`: Snakemake on the shipped workflow."""

import io
import os
import sys
import tempfile
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from contextlib import redirect_stderr
from importlib.util import find_spec
from itertools import pairwise
from pathlib import Path

from platformdirs import user_cache_path
from snakemake.utils import available_cpu_count

from seqkern.cli.main import INTERRUPTED
from seqkern.errors import InputError
from seqkern.home import HOME, SNAKEFILE
from seqkern.workflow import internals
from seqkern.workflow.console import Console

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
    _keep_caches_writable(folder)
    try:
        succeeded = internals.execute(parser, options)
    except Exception as error:  # it handles the workflow's errors itself, and raises those in the options
        raise InputError(str(error)) from None
    return INTERRUPTED if Console.latest and Console.latest.interrupted else 0 if succeeded else 1


def _keep_caches_writable(folder: Path) -> None:
    """Snakemake fails if it can't write to the user's cache folder. The working folder then stands in."""
    try:
        tempfile.TemporaryFile(dir=user_cache_path("snakemake", ensure_exists=True)).close()
    except OSError:
        cache = str(folder.resolve() / ".snakemake/cache")
        os.environ.update(XDG_CACHE_HOME=cache, MPLCONFIGDIR=os.environ.get("MPLCONFIGDIR", cache))


def _with_shipped_profiles(arguments: list[str]) -> Iterator[str]:
    """Give the path of each shipped profile that is named, unless the user has one of that name."""
    for before, argument in pairwise(["", *arguments]):
        name = argument.removeprefix("--profile=")
        names_profile = before == "--profile" or name != argument
        if names_profile and name in ("local", *PLUGINS) and not internals.finds_profile(name):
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
            return internals.parse_arguments(["--snakefile", str(SNAKEFILE), *arguments])
    except SystemExit:
        sys.stderr.write(said.getvalue())
        raise
    except Exception as error:
        raise InputError(str(error)) from None
