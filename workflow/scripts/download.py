from pathlib import Path

from seqkern.data.sources import corpus_module
from seqkern.jobs import job

with job(snakemake):
    corpus_module(snakemake.wildcards.corpus).fetch(Path(snakemake.output[0]).parent)
