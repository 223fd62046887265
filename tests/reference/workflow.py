"""Running the workflow in a scratch folder."""

import re
import shutil
import subprocess
import sys
from collections import Counter
from pathlib import Path

import yaml

SNAKEFILE = Path(__file__).parents[2] / "Snakefile"


def snakemake(folder, *arguments, studies=None, ok=True, **options):
    """Return what Snakemake printed. With `studies`, write the folder's config first."""
    if studies is not None:
        (folder / "config.yaml").write_text(yaml.safe_dump({"studies": studies}))
    command = [sys.executable, "-m", "snakemake", "--snakefile", SNAKEFILE, "--cores", "2", *arguments]
    done = subprocess.run(command, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, **options)
    assert (done.returncode == 0) == ok, done.stdout
    return done.stdout


def copy_checkout(home):
    for name in ("src", "workflow", "profiles", "envs"):
        shutil.copytree(SNAKEFILE.parent / name, home / name)
    for name in ("Snakefile", "config.yaml"):
        shutil.copy(SNAKEFILE.parent / name, home)


def jobs_run(output):
    return Counter(re.findall(r"Finished jobid: \d+ \(Rule: (\w+)\)", output))
