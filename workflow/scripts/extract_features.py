from seqkern.jobs import job
from seqkern.data.dataset import About
from seqkern.data.results import read_table
from seqkern.data.store import ItemStore, write_items
from seqkern.features.sets import FEATURE_SETS

with job(snakemake):
    extract, about = FEATURE_SETS[snakemake.params.features].extract, About.load(snakemake.input.about)
    languages = read_table(snakemake.input.table).reindex(columns=["language"], fill_value=about.language)["language"]
    items = zip(ItemStore(snakemake.input.raw), languages, strict=True)
    write_items(snakemake.output[0], (extract(item, about, language) for item, language in items))
