from seqkern.jobs import job
from seqkern.data.results import read_table, write_table
from seqkern.studies.classify.auc import auc_table

with job(snakemake):
    files = snakemake.input
    write_table(snakemake.output[0], auc_table(read_table(files.predictions), read_table(files.published)))
