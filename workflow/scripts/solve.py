from seqkern.jobs import job
from seqkern.studies.stream.files import load, save

with job(snakemake):
    analysis = load(snakemake.input.analysis)
    analysis.solve(load(snakemake.input.moments), analysis.holdout.mark(load(snakemake.input.survey).sample))
    save(snakemake.output[0], analysis)
