import pandas as pd

from seqkern.jobs import job
from seqkern.data.results import write_table
from seqkern.records import write_text
from seqkern.studies import tables

with job(snakemake):
    output = snakemake.output
    selected, tested = tables.gather(snakemake.input.selections), tables.gather(snakemake.input.tests)
    predictions = tables.predictions_table(tested)
    write_table(output.predictions, predictions)
    write_table(output.errors, tables.errors_table(predictions))
    write_table(output.significance, tables.significance_table(predictions))
    write_table(output.settings, tables.settings_table(selected))
    write_table(output.widths, tables.widths_table(selected, tested))
    write_table(output.published, pd.DataFrame(snakemake.params.published, columns=tables.PUBLISHED_COLUMNS))
    write_text(output.notes, "\n".join(snakemake.params.notes) + "\n")
