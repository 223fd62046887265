from seqkern.jobs import job
from seqkern.data.dataset import About
from seqkern.data.results import read_table, write_table
from seqkern.data.views import View
from seqkern.methods.model_file import save
from seqkern.records import read_json
from seqkern.studies.classify.final import fit_final, model_table
from seqkern.studies.classify.sources import Source
from seqkern.studies.plan import Method
from seqkern.studies.splits import load_splits, targets_of

with job(snakemake):
    files, params, choice = snakemake.input, snakemake.params, read_json(snakemake.input.choice)
    method, train = Method.from_dict(params.methods[choice["method"]]), load_splits(files.splits)[params.split].train
    source = Source(method, files.source, targets_of(read_table(files.table), params.task))
    views = {view.name: view for view in map(View.load, files.views)}
    save(fit_final(source, choice, train, About.load(files.about), views), snakemake.output.model)
    write_table(snakemake.output.table, model_table(method, choice, len(train)))
