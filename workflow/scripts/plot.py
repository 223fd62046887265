from seqkern.jobs import job
from seqkern.plots.catalogue import draw

with job(snakemake):
    draw(snakemake.wildcards.figure, snakemake.params.title, snakemake.input, snakemake.output)
