from seqkern.jobs import job
from seqkern.data.dataset import About
from seqkern.data.results import read_table, write_table
from seqkern.data.store import ItemStore
from seqkern.methods.model import Model
from seqkern.methods.model_file import save
from seqkern.records import read_json
from seqkern.studies.classify.final import fit_final, model_table
from seqkern.studies.plan import Method
from seqkern.studies.splits import load_splits

with job(snakemake):
    files, params, choice = snakemake.input, snakemake.params, read_json(snakemake.input.choice)
    method, train = Method(**params.methods[choice["method"]]), load_splits(files.splits)[params.split].train
    labels = read_table(files.table)["label"].to_numpy(str)
    estimator = fit_final(method, choice, files.source, ItemStore(files.features), labels, train)
    save(Model(estimator, About.load(files.about), choice["features"]), snakemake.output.model)
    write_table(snakemake.output.table, model_table(method, choice, len(train)))
