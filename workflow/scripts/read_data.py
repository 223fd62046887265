from pathlib import Path

from seqkern.jobs import job
from seqkern.data.sources import load_dataset, save_dataset
from seqkern.errors import InputError
from seqkern.provenance import data_state

with job(snakemake):
    params, output = snakemake.params, snakemake.output
    folder = Path(snakemake.input[0]).parent if snakemake.input else Path(output.table).with_name("generated")
    dataset = load_dataset(folder, params.task, params.corpus, params.data, **params.options)
    save_dataset(dataset, output.raw, output.table, output.about)
    if params.digest and params.digest != data_state(**params.source).digest:
        raise InputError(f"{params.data} changed during the run. Run again.")
