from seqkern.jobs import job
from seqkern.data.results import read_table
from seqkern.data.store import ItemStore
from seqkern.gram.stored import StoredGram
from seqkern.studies.classify.illustrations import illustrate
from seqkern.studies.splits import load_splits

with job(snakemake):
    files = snakemake.input
    chosen = read_table(files.selection).query("chosen").iloc[0]
    train = load_splits(files.splits)[chosen["split"]].train
    stored, store, table = StoredGram(*files.source[1:]), ItemStore(files.source[0]), read_table(files.table)
    alignment, conditioning = illustrate(stored, chosen["kernel_setting"], store, table, train)
    alignment.save(snakemake.output.alignment)
    conditioning.save(snakemake.output.conditioning)
