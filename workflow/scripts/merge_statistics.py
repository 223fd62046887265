from seqkern.jobs import job
from seqkern.studies.stream.files import merged, save

with job(snakemake):
    save(snakemake.output[0], merged(snakemake.input))
