"""Results that would look current and are not."""

import logging
import shutil
from collections.abc import Iterable

from seqkern.atomic import atomic
from seqkern.provenance import file_digest
from seqkern.records import read_json, write_json
from seqkern.studies.folder import JOBS, PLAN, Folder

RECORD = f"{JOBS}/results.json"

log = logging.getLogger(__name__)


def remove_unplanned(folder: Folder, results: Iterable[str]) -> None:
    """Remove the results of an earlier plan that are not among these, unless someone has changed them since."""
    earlier = read_json(folder / RECORD) if (folder / RECORD).exists() else {}
    present = {name: file_digest(folder / name) for name in results if (folder / name).exists()}
    gone = [name for name in earlier if name not in present and (folder / name).is_file()]
    if gone := [name for name in gone if file_digest(folder / name) == earlier[name]]:
        for name in gone:
            (folder / name).unlink()
        log.warning("Removed from %s, as no longer planned: %s", folder.path, ", ".join(gone))
    write_json(folder / RECORD, present)


def copy_study(source: Folder, target: Folder) -> None:
    """Without a plan or a record of its jobs, the workflow takes none of the copied files for its own."""
    (target / PLAN).unlink(missing_ok=True)
    for jobs in (target / JOBS).glob("*/"):
        shutil.rmtree(jobs)
    for path in source.path.rglob("*"):
        name = path.relative_to(source.path)
        if path.is_file() and name.parts[0] not in (JOBS, PLAN):
            with atomic(target.path / name) as scratch:
                shutil.copyfile(path, scratch)
    remove_unplanned(target, [name for name in source.plan.results if (source / name).exists()])
