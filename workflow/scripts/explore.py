import numpy as np

from seqkern.jobs import job
from seqkern.atomic import atomic
from seqkern.data.results import read_table, write_table
from seqkern.gram.stored import StoredGram
from seqkern.studies.explore import analysis
from seqkern.studies.pictures import MOST_POINTS

with job(snakemake):
    files, output, params = snakemake.input, snakemake.output, snakemake.params
    gram = StoredGram(*files.matrices, *files.kernels).gram()
    items = analysis.describe_items(read_table(files.table), gram, params.clusters, params.seed)
    write_table(output.described, items)
    write_table(output.points, items.sample(min(len(items), MOST_POINTS), random_state=params.seed))
    write_table(output.clusters, analysis.cluster_table(items, gram, params.seed))
    write_table(output.outliers, analysis.outlier_table(items))
    analysis.picture(items, gram, params.kernel).save(output.picture)
    with atomic(output.gram) as scratch:
        np.save(scratch, gram)
