from seqkern.jobs import job
from seqkern.studies.budget import approve
from seqkern.studies.plan import Plan

with job(snakemake):
    params = snakemake.params
    approve(Plan.from_dict(params.plan), params.memory_gb or snakemake.resources.node_mb / 1000, snakemake.output[0])
