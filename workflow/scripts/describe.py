from seqkern.jobs import job
from seqkern.data.store import ItemStore
from seqkern.records import write_text
from seqkern.studies.blanks import blank_notes
from seqkern.studies.plan import Plan

with job(snakemake):
    plan = Plan.from_dict(snakemake.params.plan)
    notes = plan.notes + blank_notes(plan, dict(zip(plan.features, map(ItemStore, snakemake.input), strict=True)))
    write_text(snakemake.output[0], "\n".join(notes) + "\n")
