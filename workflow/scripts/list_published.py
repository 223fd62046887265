import pandas as pd

from seqkern.jobs import job
from seqkern.data.results import write_table

with job(snakemake):
    empty = {"method": [], "error_pct": [], "corpus": [], "source": []}
    write_table(snakemake.output[0], pd.DataFrame(snakemake.params.published or empty))
