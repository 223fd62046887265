from pathlib import Path

from seqkern.jobs import job
from seqkern.data.sources import load_dataset
from seqkern.provenance import check_data
from seqkern.studies.saving import save_dataset

with job(snakemake):
    params, output = snakemake.params, snakemake.output
    folder = Path(snakemake.input[0]).parent if snakemake.input else Path(output.table).with_name("generated")
    dataset = load_dataset(folder, params.task, params.corpus, params.data, **params.options)
    save_dataset(dataset, output.raw, output.table, output.about, params.stemmed)
    check_data(params.source, params.digest)
