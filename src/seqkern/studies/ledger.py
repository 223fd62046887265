"""The record of what is done in a study's folder, so that a job runs only those of its steps that are out of date."""

import logging
import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from seqkern.atomic import link_or_copy, remove_partial
from seqkern.errors import InputError
from seqkern.provenance import code_stamp, short_digest
from seqkern.records import read_json, write_json
from seqkern.studies.folder import JOBS, Folder
from seqkern.studies.packing import Schedule
from seqkern.studies.steps import STAGES, Step

FORCED, SHARED = "SEQKERN_FORCED", "SEQKERN_SHARED"
"""The workflow sets these variables: if the user forces jobs to run, and to the folder of a shared cache."""

log = logging.getLogger(__name__)


def run_due(folder: Folder, schedule: Schedule, steps: Sequence[Step]) -> list[str]:
    """Bring the steps up to date, and return the files that they have written."""
    written = []
    for step in steps:
        key, entry = schedule.keys[step.outputs[0]], _entry(folder, step)
        if os.environ.get(FORCED) or _recorded(entry).get("key") != key or not _is_whole(folder, entry):
            entry.unlink(missing_ok=True)
            _check_inputs(folder, schedule, step)
            code = STAGES[step.stage].code
            folder.code = schedule.stamps[code]
            _make(folder, step, key)
            if code_stamp(*code) != folder.code:
                raise _edited()
            write_json(entry, {"key": key, "files": [name for name in step.outputs if (folder / name).exists()]})
        written += read_json(entry)["files"]
    return [name for name in written if (folder / name).exists()]


def void_receipts(folder: Folder) -> None:
    """Remove the receipt of each job whose files are no longer all there, so that Snakemake sees them as missing."""
    for stage in (*STAGES, "plan"):
        for receipt in (folder / JOBS / stage).rglob("[!.]*.json"):
            if not _is_whole(folder, receipt):
                receipt.unlink(missing_ok=True)


def _make(folder: Folder, step: Step, key: str) -> None:
    for name in step.outputs:
        remove_partial(folder / name)
        if step.stage != "compute_shard":  # A shard is kept if it proves sound.
            (folder / name).unlink(missing_ok=True)
    cache = os.environ.get(SHARED) if STAGES[step.stage].shared else None
    copies = {name: Path(cache, f"seqkern-{key}-{index}") for index, name in enumerate(step.outputs)} if cache else {}
    if copies and all(map(Path.exists, copies.values())):
        log.info("took %s from the shared cache", step.outputs[0])
        for name, copy in copies.items():
            link_or_copy(copy, folder / name)
        return
    log.info("%s %s", step.stage, step.name)
    step.run(folder)
    for name, copy in copies.items():
        link_or_copy(folder / name, copy)


def _check_inputs(folder: Folder, schedule: Schedule, step: Step) -> None:
    """An input has another key than the schedule gives it if the code was edited since it was made."""
    jobs = {job.receipt: job for name in step.inputs if (job := schedule.makers.get(name))}
    for maker in (other for job in jobs.values() for other in job.steps):
        key = schedule.keys[maker.outputs[0]]
        if not set(maker.outputs).isdisjoint(step.inputs) and _recorded(_entry(folder, maker)).get("key", key) != key:
            raise _edited()


def _edited() -> InputError:
    return InputError("The library's code was edited during the run. Run again.")


def _entry(folder: Folder, step: Step) -> Path:
    return folder / f"{JOBS}/steps/{short_digest(step.outputs[0])}.json"


def _recorded(path: Path) -> dict[str, str]:
    with suppress(OSError, ValueError):
        return read_json(path)
    return {}


def _is_whole(folder: Folder, record: Path) -> bool:
    files = _recorded(record).get("files")
    return files is not None and all((folder / name).exists() for name in files)
