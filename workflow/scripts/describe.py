import pandas as pd

from seqkern.jobs import job
from seqkern.data.results import write_table
from seqkern.data.store import ItemStore
from seqkern.records import write_text
from seqkern.studies.blanks import blank_notes
from seqkern.studies.plan import Plan

with job(snakemake):
    plan, published = Plan.from_dict(snakemake.params.plan), snakemake.params.published
    notes = plan.notes + blank_notes(plan, dict(zip(plan.features, map(ItemStore, snakemake.input), strict=True)))
    write_text(snakemake.output.notes, "\n".join(notes) + "\n")
    empty = {"method": [], "error_pct": [], "corpus": [], "source": []}
    write_table(snakemake.output.published, pd.DataFrame(published or empty))
