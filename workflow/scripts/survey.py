from seqkern.jobs import job
from seqkern.studies.stream.blocks import read_part
from seqkern.studies.stream.files import save
from seqkern.studies.stream.survey import Survey

with job(snakemake):
    params = snakemake.params
    blocks = read_part(int(snakemake.wildcards.part), snakemake.input.stored, **params.reading)
    save(snakemake.output[0], Survey.of(blocks, params.reading["splits"], params.reading["options"]["seed"]))
