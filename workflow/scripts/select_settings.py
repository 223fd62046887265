import pandas as pd

from seqkern.jobs import job
from seqkern.data.results import read_table, write_table
from seqkern.studies.classify.selection import select

with job(snakemake):
    write_table(snakemake.output[0], pd.concat([select(read_table(path)) for path in snakemake.input]))
