from seqkern.jobs import job
from seqkern.config import Study
from seqkern.data.results import read_table
from seqkern.data.sources import read_about
from seqkern.data.store import ItemStore
from seqkern.studies.planning import plan_study
from seqkern.studies.splits import load_splits

with job(snakemake):
    files = snakemake.input
    *splits, _ = load_splits(files.splits).values()
    study = Study(**snakemake.params.study)
    plan = plan_study(study, read_about(files.about), read_table(files.table), ItemStore(files.raw), splits)
    plan.save(snakemake.output.plan)
