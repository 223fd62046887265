from seqkern.jobs import job
from seqkern.data.results import read_table, write_table
from seqkern.studies.classify.selection import predict_test
from seqkern.studies.classify.sources import Source
from seqkern.studies.plan import Method
from seqkern.studies.splits import load_splits, targets_of

with job(snakemake):
    files, params, wildcards = snakemake.input, snakemake.params, snakemake.wildcards
    table, selection = read_table(files.table), read_table(files.selection)
    source, split = (
        Source(Method.from_dict(params.method), files.source, targets_of(table, params.task)),
        load_splits(files.splits)[wildcards.split],
    )
    tested = predict_test(source, table, split, selection[selection["split"] == split.name])
    write_table(snakemake.output[0], tested, digits=12, method=wildcards.method, features=wildcards.features)
