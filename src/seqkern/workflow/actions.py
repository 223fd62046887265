"""What each rule does, from Snakemake's description of a job."""

import json
import logging
import os
import shutil
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from seqkern.atomic import atomic, remove_partial
from seqkern.config import Study
from seqkern.data.corpora.catalogue import CORPORA
from seqkern.errors import InputError
from seqkern.records import write_json
from seqkern.studies.folder import PLAN, SPLITS, Folder, receipt_path
from seqkern.studies.ledger import FORCED, run_due, void_outdated
from seqkern.studies.packing import WHOLE, Schedule
from seqkern.studies.plan import Plan
from seqkern.studies.steps import Step
lazy from seqkern.studies.budget import Budget
lazy from seqkern.studies.prepare import prepare
lazy from seqkern.studies.verify import verify as differences

log = logging.getLogger(__name__)


def download(job: Any) -> None:
    CORPORA[job.wildcards.corpus].module.fetch(Path(job.output[0]).parent)


def read_data(job: Any) -> None:
    _give_receipt(job, _read(job, _folder(job, "read_data", WHOLE)))


def plan(job: Any) -> None:
    folder, params = _folder(job, "plan", WHOLE), job.params
    read, study = _read(job, folder), Study(**json.loads(params.study))
    made = prepare(folder, study, params.route, job.resources.node_mb / 1000, params.digest)
    void_outdated(folder, Schedule(made.steps, made.digests))
    log.warning("Plan of %s: %s.", study.name, Budget.of(made))
    _give_receipt(job, read | dict.fromkeys([PLAN, SPLITS] if read else [PLAN]))


def run_steps(job: Any) -> None:
    name = job.params.stage, job.wildcards.get("job", WHOLE)
    folder = _folder(job, *name)
    schedule = Schedule(folder.plan.steps, folder.plan.digests)
    _give_receipt(job, run_due(folder, schedule, schedule.jobs[name].steps))


def hand_over(job: Any) -> None:
    """Another job has made the file, unless the user forces this one. It must be newer than that job's receipt."""
    name = job.wildcards.file
    folder = Folder(job.output[0].removesuffix(name))
    if os.environ.get(FORCED):
        steps = [step for step in folder.plan.steps if name in step.outputs and not step.spent]
        run_due(folder, Schedule(folder.plan.steps, folder.plan.digests), steps)
    if not (folder / name).exists():
        raise InputError(f"The study {job.wildcards.study} has no {name}, which doesn't apply to its data.")
    (folder / name).touch()


def reference(job: Any) -> None:
    shutil.rmtree("results/reference", ignore_errors=True)
    for name in _summaries(job.input.plans):
        with atomic(Path("results/reference", name)) as scratch:
            shutil.copyfile(Path("results", name), scratch)


def verify(job: Any) -> None:
    if found := differences(Path("results"), _summaries(job.input.plans), Path(job.params.reference)):
        raise InputError("The results differ from the reference.\n" + "\n".join(found))
    log.warning("The results agree with %s.", job.params.reference)


def _summaries(plans: Sequence[str]) -> list[Path]:
    names = (Path(plan.study.name, name) for plan in map(Plan.load, plans) for name in plan.summaries)
    return [name for name in names if Path("results", name).exists()]


def _read(job: Any, folder: Folder) -> dict[str, str]:
    steps = list(map(Step.from_dict, json.loads(job.params.reading)))
    return run_due(folder, Schedule(steps, {}), steps)


def _folder(job: Any, stage: str, name: str) -> Folder:
    """A workflow that imports ours may have put a prefix before the study's folder."""
    return Folder(job.output.receipt.removesuffix(receipt_path(stage, name)))


def _give_receipt(job: Any, keys: Mapping[str, str | None]) -> None:
    for path in job.output:
        remove_partial(path)
    write_json(job.output.receipt, keys)
