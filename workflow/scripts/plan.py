from seqkern.jobs import job
from seqkern.config import Study
from seqkern.data.dataset import About
from seqkern.data.results import read_table
from seqkern.data.store import ItemStore
from seqkern.data.views import View
from seqkern.studies.budget import approve
from seqkern.studies.planning import Planner
from seqkern.studies.splits import load_splits

with job(snakemake):
    files, study = snakemake.input, Study(**snakemake.params.study)
    *splits, _ = load_splits(files.splits).values()
    about, table = About.load(files.about), read_table(files.table)
    found = zip(map(View.load, files.views), map(ItemStore, files.view_features), strict=True)
    planner = Planner(
        study, about, table, ItemStore(files.raw), splits, views=dict(zip(study.views, found, strict=True))
    )
    memory_gb = study.memory_gb or snakemake.resources.node_mb / 1000
    approve(planner.plan(snakemake.params.streamed), memory_gb, snakemake.output.plan, study.can_stream)
