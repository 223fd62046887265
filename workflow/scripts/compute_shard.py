from seqkern.jobs import job
from seqkern.gram.shards import write_shard

with job(snakemake):
    shard, shards = int(snakemake.wildcards.shard), int(snakemake.wildcards.shards)
    write_shard(
        snakemake.output[0], snakemake.input.features, snakemake.input.kernels, shard, shards, snakemake.params.code
    )
