from dataclasses import asdict

from seqkern.jobs import job
from seqkern.data.results import read_table
from seqkern.data.store import write_items
from seqkern.data.views import Source, View, read_view
from seqkern.features.sets import FEATURE_SETS, suited_features
from seqkern.provenance import check_data
from seqkern.records import write_json

with job(snakemake):
    name, params, options = snakemake.wildcards.view, snakemake.params, dict(snakemake.params.view)
    features, values = options.pop("features", None), options.pop("values", ())
    about, items = read_view(name, Source(**options), values, Source(**params.study), read_table(snakemake.input.table))
    view = View(name, about, suited_features(features, about.kind), values)
    extract = FEATURE_SETS[view.features].extract
    write_items(snakemake.output.features, (extract(item, about, about.language) for item in items))
    write_json(snakemake.output.view, asdict(view))
    check_data(params.source, params.digest)
