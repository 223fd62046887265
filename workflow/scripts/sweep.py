from seqkern.jobs import job
from seqkern.data.results import read_table, write_table
from seqkern.studies.classify.selection import open_inner_parts, sweep
from seqkern.studies.plan import Method
from seqkern.studies.splits import inner_splits, load_splits

with job(snakemake):
    files, params, wildcards = snakemake.input, snakemake.params, snakemake.wildcards
    table, method, split = read_table(files.table), Method(**params.method), load_splits(files.splits)[wildcards.split]
    folds = inner_splits(table, split, params.folds, params.seed) if method.cross_validated else []
    swept = sweep(method, open_inner_parts(files.source, split.train), table["label"].to_numpy(), folds)
    write_table(snakemake.output[0], swept, **{key: wildcards[key] for key in ("method", "features", "split")})
