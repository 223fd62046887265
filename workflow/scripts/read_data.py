from pathlib import Path

from seqkern.jobs import job
from seqkern.data.sources import load_dataset, save_dataset

with job(snakemake):
    params, output = snakemake.params, snakemake.output
    folder = Path(snakemake.input[0]).parent if snakemake.input else Path(output.table).with_name("generated")
    save_dataset(load_dataset(params.corpus, params.data, folder, params.seed), output.raw, output.table, output.about)
