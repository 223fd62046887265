from seqkern.jobs import job
from seqkern.gram.merge import merge_shards

with job(snakemake):
    merge_shards(
        snakemake.output[0],
        snakemake.input.shards,
        snakemake.input.features,
        snakemake.input.kernels,
        snakemake.params.code,
    )
