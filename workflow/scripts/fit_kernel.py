from seqkern.jobs import job
from seqkern.data.store import ItemStore
from seqkern.gram.sweep import Sweep
from seqkern.studies.splits import load_splits

with job(snakemake):
    params = snakemake.params
    train = ItemStore(snakemake.input.features).take(load_splits(snakemake.input.splits)[params.split].train)
    Sweep.from_settings(params.type, params.settings).fit(train).save(snakemake.output[0])
