from seqkern.jobs import job
from seqkern.data.results import read_table, write_table
from seqkern.studies.classify.selection import open_parts, predict_test
from seqkern.studies.plan import Method
from seqkern.studies.splits import load_splits

with job(snakemake):
    files, wildcards = snakemake.input, snakemake.wildcards
    split, selection = load_splits(files.splits)[wildcards.split], read_table(files.selection)
    best = selection[selection["split"] == split.name]
    tested = predict_test(
        Method(**snakemake.params.method), open_parts(files.source), read_table(files.table), split, best
    )
    write_table(snakemake.output[0], tested, method=wildcards.method, features=wildcards.features)
