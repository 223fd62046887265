from seqkern.jobs import job
from seqkern.data.results import write_table
from seqkern.studies.parallel import structure
from seqkern.studies.parallel.corpus import Parallel

with job(snakemake):
    output = snakemake.output
    corpus = Parallel.open(snakemake.input)
    structure.matrices(corpus).save(output.matrices)
    structure.spheres(corpus).save(output.spheres)
    write_table(output.pca_languages, structure.language_pca(corpus))
    write_table(output.pca_labels, structure.label_pca(corpus))
    write_table(output.clusters, structure.clusters(corpus.distinct(), snakemake.params.seed))
    write_table(output.unusual, structure.unusual(corpus))
