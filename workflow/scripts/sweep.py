from seqkern.jobs import job
from seqkern.data.results import read_table, write_table
from seqkern.studies.classify.selection import sweep
from seqkern.studies.classify.sources import Source
from seqkern.studies.plan import Method
from seqkern.studies.splits import inner_splits, load_splits, targets_of

with job(snakemake):
    files, params, wildcards = snakemake.input, snakemake.params, snakemake.wildcards
    table, method, split = (
        read_table(files.table),
        Method.from_dict(params.method),
        load_splits(files.splits)[wildcards.split],
    )
    folds = (
        inner_splits(table, split, params.folds, params.seed, params.task == "classify")
        if method.cross_validated
        else []
    )
    swept = sweep(Source(method, files.source, targets_of(table, params.task), folds), folds)
    write_table(snakemake.output[0], swept, **{key: wildcards[key] for key in ("method", "features", "split")})
