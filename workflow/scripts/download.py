from pathlib import Path

from seqkern.jobs import job
from seqkern.data.sources import corpus_module

with job(snakemake):
    corpus_module(snakemake.wildcards.corpus).fetch(Path(snakemake.output[0]).parent)
