from seqkern.jobs import job
from seqkern.data.dataset import About
from seqkern.data.results import read_table, write_table
from seqkern.data.store import ItemStore
from seqkern.data.views import View
from seqkern.methods.model_file import save
from seqkern.methods.strangers import with_sounds
from seqkern.studies.classify.final import choose_model, fit_final, model_table
from seqkern.studies.classify.sources import Source
from seqkern.studies.classify.tables import gather
from seqkern.studies.plan import Method
from seqkern.studies.splits import load_splits, targets_of

with job(snakemake):
    files, params = snakemake.input, snakemake.params
    choice, train = choose_model(gather(files.sweeps)), load_splits(files.splits)[params.split].train
    method = next(Method.from_dict(method) for method in params.methods if method["name"] == choice["method"])
    run = params.runs.index([choice["features"], method.name])
    own = files.sources[sum(params.counts[:run]) :][: params.counts[run]]
    source = Source(method, own, targets_of(read_table(files.table), params.task))
    views = {view.name: view for view in map(View.load, files.views)}
    about = with_sounds(About.load(files.about), ItemStore(files.raw).read(train))
    save(fit_final(source, choice, train, about, views), snakemake.output.model)
    write_table(snakemake.output.table, model_table(method, choice, len(train)))
