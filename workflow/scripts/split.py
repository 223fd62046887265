from seqkern.jobs import job
from seqkern.data.results import read_table
from seqkern.studies.splits import outer_splits, save_splits

with job(snakemake):
    table, params = read_table(snakemake.input.table), snakemake.params
    splits = outer_splits(table, params.folds, params.seed) if params.task == "classify" else []
    save_splits(snakemake.output[0], splits, len(table))
