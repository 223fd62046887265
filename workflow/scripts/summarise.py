import json
from pathlib import Path

from seqkern.jobs import job
from seqkern.data.results import write_table
from seqkern.records import write_text
from seqkern.report.page import page
from seqkern.report.record import config_text, versions

with job(snakemake):
    output = snakemake.output
    write_text(output.config, config_text(json.loads(snakemake.params.study)))
    write_table(output.versions, versions())
    write_text(output.page, page(Path(output.page).parent))
