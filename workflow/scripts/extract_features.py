from seqkern.jobs import job
from seqkern.data.sources import read_about
from seqkern.data.store import ItemStore, write_items
from seqkern.features.sets import FEATURE_SETS

with job(snakemake):
    extract, about = FEATURE_SETS[snakemake.params.features].extract, read_about(snakemake.input.about)
    write_items(snakemake.output[0], (extract(item, about) for item in ItemStore(snakemake.input.raw)))
