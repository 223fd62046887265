from dataclasses import asdict
from pathlib import Path

from seqkern.jobs import job
from seqkern.data.results import read_table
from seqkern.data.store import write_items
from seqkern.data.views import View, by_id, read_view
from seqkern.features.sets import FEATURE_SETS, suited_features
from seqkern.provenance import check_data
from seqkern.records import write_json

with job(snakemake):
    name, params, options = snakemake.wildcards.view, snakemake.params, dict(snakemake.params.view)
    path, features = Path(options.pop("data")).expanduser(), options.pop("features", None)
    about, items = read_view(path, **options)
    view = View(name, about, suited_features(features, about.kind), options.get("values", ()))
    extract, ids = FEATURE_SETS[view.features].extract, read_table(snakemake.input.table)["id"]
    write_items(snakemake.output.features, (extract(item, about, about.language) for item in by_id(ids, items, name)))
    write_json(snakemake.output.view, asdict(view))
    check_data(params.source, params.digest)
