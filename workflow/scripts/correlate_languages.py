from seqkern.jobs import job
from seqkern.data.results import write_table
from seqkern.studies.parallel import correlation
from seqkern.studies.parallel.corpus import Parallel

with job(snakemake):
    output, seed = snakemake.output, snakemake.params.seed
    corpus = Parallel.open(snakemake.input).distinct()
    cca, curve = correlation.fit_cca(corpus.views("words"), seed)
    write_table(output.regularisation, curve)
    write_table(output.projection, correlation.projection(corpus, cca))
    write_table(output.words, correlation.heaviest_words(corpus, cca))
    correlations, translations = correlation.held_out(corpus, seed)
    write_table(output.correlations, correlations)
    write_table(output.translations, translations)
