from seqkern.jobs import job
from seqkern.data.results import write_table
from seqkern.data.store import ItemStore
from seqkern.studies.parallel import correlation
from seqkern.studies.parallel.corpus import Parallel

with job(snakemake):
    files, output, seed = snakemake.input, snakemake.output, snakemake.params.seed
    corpus = Parallel.open(files.table, files.matrices, files.kernels)
    cca, curve = correlation.fit_cca(corpus.views("words"), seed)
    write_table(output.regularisation, curve)
    write_table(output.projection, correlation.projection(corpus, cca))
    write_table(output.words, correlation.heaviest_words(corpus, cca, list(ItemStore(files.features))))
    correlations, translations = correlation.held_out(corpus, seed)
    write_table(output.correlations, correlations)
    write_table(output.translations, translations)
