from seqkern.jobs import job
from seqkern.studies.stream.blocks import read_part
from seqkern.studies.stream.files import load, save

with job(snakemake):
    blocks = read_part(int(snakemake.wildcards.part), snakemake.input.stored, **snakemake.params.reading)
    save(snakemake.output.counts, load(snakemake.input.analysis).apply_to(blocks, snakemake.output.rows))
