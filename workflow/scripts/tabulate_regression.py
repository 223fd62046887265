from seqkern.jobs import job
from seqkern.data.results import write_table
from seqkern.studies.classify import tables
from seqkern.studies.regress.tables import errors_table, losses

with job(snakemake):
    output = snakemake.output
    selected, tested = tables.gather(snakemake.input.selections), tables.gather(snakemake.input.tests)
    predictions = tables.predictions_table(tested)
    write_table(output.predictions, predictions)
    write_table(output.errors, errors_table(predictions))
    write_table(output.settings, tables.settings_table(selected))
    write_table(output.widths, tables.widths_table(selected, tested, losses))
    write_table(output.weights, tables.weights_table(tested))
