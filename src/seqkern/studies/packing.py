"""How steps are packed into the jobs of the workflow. A costly step is a job, and cheap ones share theirs."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from seqkern.provenance import code_stamp, short_digest
from seqkern.studies.folder import receipt_path
from seqkern.studies.steps import STAGES, Need, Step

COSTLY_SECONDS, BATCH_SECONDS = 5, 20  # starting a job takes a second or two, and longer on a cluster
WHOLE = "all"
"""The name of a stage's only job."""


@dataclass(frozen=True)
class Job:
    """Snakemake knows a job by its receipt, since the files that it writes depend on the plan."""

    stage: str
    name: str
    steps: list[Step]

    @property
    def receipt(self) -> str:
        return receipt_path(self.stage, self.name)

    @property
    def need(self) -> Need:
        needs = [step.need for step in self.steps]
        return Need(max(n.bytes for n in needs), sum(n.seconds for n in needs), max(n.threads for n in needs))


class Schedule:
    """The jobs of some steps, and for each file that they read or write, a key for all that it depends on.

    `digests` are those of the files that the steps start from. Reading the same items again changes no key.
    """

    def __init__(self, steps: Sequence[Step], digests: Mapping[str, str]) -> None:
        self.jobs = {(job.stage, job.name): job for job in pack(steps)}
        self.makers = {name: job for job in self.jobs.values() for step in job.steps for name in step.outputs}
        self.stamps = {code: code_stamp(*code) for code in {STAGES[step.stage].code for step in steps}}
        self.keys = dict(digests)
        for step in steps:
            recipe = step.function, step.args, self.stamps[STAGES[step.stage].code], step.outputs
            self.keys |= dict.fromkeys(step.outputs, short_digest([*recipe, *(self.keys[n] for n in step.inputs)]))

    def key(self, job: Job) -> str:
        return short_digest([self.keys[step.outputs[0]] for step in job.steps])

    def receipts(self, files: Sequence[str]) -> list[str]:
        """Return those of the jobs that write these files."""
        return list(dict.fromkeys(self.makers[name].receipt for name in files if name in self.makers))

    def before(self, job: Job) -> list[str]:
        """Return the receipts that a job waits for."""
        return [r for r in self.receipts([name for step in job.steps for name in step.inputs]) if r != job.receipt]


def pack(steps: Sequence[Step]) -> list[Job]:
    jobs: list[Job] = []
    for stage in STAGES:
        own = _jobs_of(stage, [step for step in steps if step.stage == stage])
        if len(own) == 1 and not own[0].steps[0].alone:
            earlier = jobs.pop().steps if jobs and _can_join(jobs[-1]) else []
            own = [replace(own[0], name=WHOLE, steps=earlier + own[0].steps)]
        jobs += own
    return jobs


def _can_join(job: Job) -> bool:
    return job.name == WHOLE and STAGES[job.stage].joins_next and job.need.seconds < BATCH_SECONDS


def _jobs_of(stage: str, steps: list[Step]) -> list[Job]:
    costly: list[Job] = []
    batches: list[Job] = []
    for step in steps:
        if step.alone or step.need.seconds >= COSTLY_SECONDS:
            costly.append(Job(stage, step.name, [step]))
        elif batches and batches[-1].need.seconds + step.need.seconds <= BATCH_SECONDS:
            batches[-1].steps.append(step)
        else:
            batches.append(Job(stage, f"batch-{len(batches)}", [step]))
    return costly + batches
