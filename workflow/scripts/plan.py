from pathlib import Path

from seqkern.jobs import job, log
from seqkern.config import Study
from seqkern.data.dataset import About
from seqkern.data.results import read_table
from seqkern.data.store import ItemStore
from seqkern.studies.budget import Budget, room_for
from seqkern.studies.planning import Planner
from seqkern.studies.splits import load_splits

with job(snakemake):
    files, study = snakemake.input, Study(**snakemake.params.study)
    *splits, _ = load_splits(files.splits).values()
    plan = Planner(study, About.load(files.about), read_table(files.table), ItemStore(files.raw), splits).plan()
    budget = Budget.of(plan)
    log.warning("Plan of %s: %s.", study.name, budget)
    budget.check(study.memory_gb or snakemake.resources.node_gb, room_for(Path(snakemake.output.plan).parent))
    plan.save(snakemake.output.plan)
