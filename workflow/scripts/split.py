from seqkern.jobs import job
from seqkern.data.results import read_table
from seqkern.studies.splits import outer_splits, save_splits

with job(snakemake):
    table = read_table(snakemake.input.table)
    save_splits(snakemake.output[0], outer_splits(table, snakemake.params.folds, snakemake.params.seed), len(table))
