from seqkern.jobs import job
from seqkern.config import Study
from seqkern.studies.plan import Plan
from seqkern.studies.stream.analysis import Analysis
from seqkern.studies.stream.files import load, save

with job(snakemake):
    study, plan = Study(**snakemake.params.study), Plan.from_dict(snakemake.params.plan)
    save(snakemake.output[0], Analysis.begin(study, plan, snakemake.wildcards.split, load(snakemake.input.survey)))
