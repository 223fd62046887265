from functools import partial

from seqkern.jobs import job
from seqkern.data.results import read_table
from seqkern.studies.splits import article_splits, outer_splits, save_splits

with job(snakemake):
    table, params = read_table(snakemake.input.table), snakemake.params
    divide = {
        "classify": outer_splits,
        "regress": partial(outer_splits, stratified=False),
        "parallel-text": article_splits,
    }.get(params.task)
    save_splits(snakemake.output[0], divide(table, params.folds, params.seed) if divide else [], len(table))
