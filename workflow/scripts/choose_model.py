from seqkern.jobs import job
from seqkern.records import write_json
from seqkern.studies.classify.final import choose_model
from seqkern.studies.classify.tables import gather

with job(snakemake):
    write_json(snakemake.output[0], choose_model(gather(snakemake.input)))
