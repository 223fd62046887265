import pandas as pd

from seqkern.jobs import job
from seqkern.data.results import write_table
from seqkern.records import write_text
from seqkern.studies.stream.approximation import in_words
from seqkern.studies.stream.files import load

with job(snakemake):
    output, analyses = snakemake.output, list(map(load, snakemake.input.solved))
    measures = pd.concat([one.measures for analysis in analyses for one in analysis.approximations], ignore_index=True)
    first, *rest = analyses[-1].plan.notes
    notes = [first, *in_words(measures), *rest, *load(snakemake.input.survey).in_words()]
    write_text(output.notes, "\n".join(notes) + "\n")
    write_table(output.measures, measures)
    write_table(output.pairs, pd.concat(one.pairs for one in analyses[-1].approximations))
