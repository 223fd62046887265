"""Results that would look current and are not."""

import logging
import shutil
from collections.abc import Iterable

from seqkern.atomic import atomic
from seqkern.errors import InputError
from seqkern.provenance import file_digest
from seqkern.records import read_json, write_json
from seqkern.studies.folder import JOBS, NOTES, PLAN, Folder
from seqkern.studies.ledger import forget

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
    """Write over an earlier study in the target, but over nothing else."""
    names = [path.relative_to(source.path) for path in source.path.rglob("*") if path.is_file()]
    names = [name for name in names if name.parts[0] not in (JOBS, PLAN)]
    if (target / RECORD).exists() or all((target / name).exists() for name in (PLAN, NOTES)):
        forget(target)
    elif taken := [name for name in names if (target.path / name).exists()]:
        raise InputError(f"{target.path} is not a study's folder, and has a {taken[0]} of its own. Name a new folder.")
    for name in names:
        with atomic(target.path / name) as scratch:
            shutil.copyfile(source.path / name, scratch)
    remove_unplanned(target, [name for name in source.plan.results if (source / name).exists()])
