from seqkern.jobs import job
from seqkern.data.results import read_table, write_table
from seqkern.studies.parallel.classification import beside_published, label_noise, language_errors
from seqkern.studies.parallel.corpus import Parallel

with job(snakemake):
    corpus = Parallel.open(snakemake.input).distinct()
    errors = language_errors(corpus, snakemake.params.seed)
    write_table(snakemake.output.errors, errors)
    write_table(snakemake.output.beside, beside_published(errors, read_table(snakemake.input.published)))
    write_table(snakemake.output.noise, label_noise(corpus, snakemake.params.seed))
