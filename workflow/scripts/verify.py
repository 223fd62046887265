from pathlib import Path

from seqkern.jobs import job, log
from seqkern.errors import InputError
from seqkern.studies.verify import differences

with job(snakemake):
    reference = Path(snakemake.params.reference)
    found = [
        line
        for path in map(Path, snakemake.input)
        for line in differences(path, reference / path.relative_to("results"))
    ]
    if found:
        raise InputError("The results differ from the reference.\n" + "\n".join(found))
    log.warning("The results agree with %s.", reference)
