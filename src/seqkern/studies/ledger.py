"""The record of what is done in a study's folder, so that a job runs only those of its steps that are out of date."""

import logging
import os
import shutil
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from seqkern.atomic import link_or_copy, remove_partial
from seqkern.errors import InputError
from seqkern.provenance import code_stamp, short_digest
from seqkern.records import read_json, write_json
from seqkern.studies.folder import JOBS, PLAN, Folder
from seqkern.studies.packing import Schedule
from seqkern.studies.steps import STAGES, Step

FORCED, SHARED = "SEQKERN_FORCED", "SEQKERN_SHARED"
"""The workflow sets these variables: if the user forces jobs to run, and to the folder of a shared cache."""
RULES, ENTRIES = (*STAGES, "plan"), "files"
"""The folders under `JOBS`: one of receipts for each rule, and one with an entry for each file."""

log = logging.getLogger(__name__)


def run_due(folder: Folder, schedule: Schedule, steps: Sequence[Step]) -> dict[str, str]:
    """Bring the steps up to date, and return the key of each file that they have written."""
    for step in steps:
        key, code = schedule.keys[step.outputs[0]], STAGES[step.stage].code
        if os.environ.get(FORCED) or not all(_is_current(folder, name, key) for name in step.outputs):
            # An input was made under another key if the code has been edited since.
            made = (name for name in step.inputs if name in schedule.makers)
            if any(_entry(folder, name).get("key") not in (None, schedule.keys[name]) for name in made):
                void_outdated(folder, schedule)
                raise _edited()
            folder.code = schedule.stamps[code]
            _make(folder, step, key)
            if code_stamp(*code) != folder.code:
                raise _edited()
            for name in step.outputs:
                write_json(_entry_path(folder, name), {"key": key, "written": (folder / name).exists()})
    return {name: schedule.keys[name] for step in steps for name in step.outputs if (folder / name).exists()}


def void_receipts(folder: Folder) -> None:
    """Remove the receipt of each job whose files are gone or replaced, so that Snakemake sees them as missing."""
    for receipt in (path for stage in RULES for path in (folder / JOBS / stage).rglob("[!.]*.json")):
        with suppress(OSError, ValueError):
            if all(_is_current(folder, name, key) for name, key in read_json(receipt).items()):
                continue
        receipt.unlink(missing_ok=True)


def void_outdated(folder: Folder, schedule: Schedule) -> None:
    """Remove the receipts that were given for other keys. Snakemake can't tell if it has lost its own records."""
    for job in schedule.jobs.values():
        with suppress(OSError, ValueError):
            if not read_json(folder / job.receipt).items() <= schedule.keys.items():
                (folder / job.receipt).unlink()


def forget(folder: Folder) -> None:
    """Remove the plan and all record of the work, so that the workflow takes none of the folder's files as done."""
    (folder / PLAN).unlink(missing_ok=True)
    for name in (*RULES, ENTRIES):
        shutil.rmtree(folder / JOBS / name, ignore_errors=True)


def _make(folder: Folder, step: Step, key: str) -> None:
    for name in step.outputs:
        _entry_path(folder, name).unlink(missing_ok=True)
        remove_partial(folder / name)
        remove_partial(_entry_path(folder, name))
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


def _edited() -> InputError:
    return InputError("The library's code was edited during the run. Run again.")


def _entry_path(folder: Folder, name: str) -> Path:
    return folder / f"{JOBS}/{ENTRIES}/{short_digest(name)}.json"


def _entry(folder: Folder, name: str) -> dict[str, Any]:
    """Return the key of the step that was last to make a file, and whether that step had anything to write."""
    with suppress(OSError, ValueError):
        return read_json(_entry_path(folder, name))
    return {}


def _is_current(folder: Folder, name: str, key: str | None) -> bool:
    """A file that no step makes has no key, and need only be there."""
    there = (folder / name).exists()
    return there if key is None else _entry(folder, name) == {"key": key, "written": there}
