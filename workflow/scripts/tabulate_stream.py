from seqkern.jobs import job
from seqkern.data.results import join_tables, write_table
from seqkern.methods.model_file import save
from seqkern.studies.stream.files import load, merged

with job(snakemake):
    files, output = snakemake.input, snakemake.output
    *others, final = map(load, files.solved)
    for name, table in final.results(others, merged(files.counts)).items():
        write_table(output[name], table)
    if output.get("rows"):
        join_tables(output.rows, files.rows)
    if output.get("model"):
        save(final.model, output.model)
