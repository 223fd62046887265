from seqkern.jobs import job
from seqkern.data.results import read_table, write_table
from seqkern.data.store import ItemStore
from seqkern.methods.model_file import load
from seqkern.studies.classify.kmers import kmers_table
from seqkern.studies.splits import load_splits

with job(snakemake):
    files, params = snakemake.input, snakemake.params
    run = read_table(files.choice).iloc[0][["method", "features"]]
    train = ItemStore(files.features[params.features.index(run["features"])]).take(
        load_splits(files.splits)[params.split].train
    )
    write_table(snakemake.output[0], kmers_table(load(files.model).estimator, train, params.seed), **run)
