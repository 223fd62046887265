from pathlib import Path

from seqkern.jobs import job, log
from seqkern.errors import InputError
from seqkern.studies.verify import verify

with job(snakemake):
    reference = Path(snakemake.params.reference)
    found = verify(Path("results"), [Path(path).relative_to("results") for path in snakemake.input], reference)
    if found:
        raise InputError("The results differ from the reference.\n" + "\n".join(found))
    log.warning("The results agree with %s.", reference)
