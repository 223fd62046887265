import shutil
from pathlib import Path

from seqkern.jobs import job
from seqkern.atomic import atomic

with job(snakemake):
    shutil.rmtree("results/reference", ignore_errors=True)
    for path in map(Path, snakemake.input):
        with atomic(Path("results/reference", path.relative_to("results"))) as scratch:
            shutil.copyfile(path, scratch)
