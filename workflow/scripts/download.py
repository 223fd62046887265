from pathlib import Path

from seqkern.jobs import job
from seqkern.data.corpora.catalogue import CORPORA

with job(snakemake):
    CORPORA[snakemake.wildcards.corpus].module.fetch(Path(snakemake.output[0]).parent)
