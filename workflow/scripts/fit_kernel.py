from seqkern.jobs import job
from seqkern.data.store import ItemStore
from seqkern.gram.sweep import Sweep
from seqkern.studies.splits import load_splits, targets_of

with job(snakemake):
    files, params, labels = snakemake.input, snakemake.params, None
    train = load_splits(files.splits)[params.split].train
    if files.labels:
        from seqkern.data.results import read_table  # most kernels start sooner without pandas

        labels = targets_of(read_table(files.labels[0]), params.task)[train]
    Sweep.from_settings(params.type, params.settings).fit(ItemStore(files.features).take(train), labels).save(
        snakemake.output[0]
    )
