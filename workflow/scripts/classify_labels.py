from seqkern.jobs import job
from seqkern.data.results import write_table
from seqkern.studies.parallel.classification import label_errors
from seqkern.studies.parallel.corpus import Parallel

with job(snakemake):
    corpus = Parallel.open(snakemake.input).distinct()
    write_table(snakemake.output[0], label_errors(corpus, snakemake.params.seed))
