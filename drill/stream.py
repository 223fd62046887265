"""A streamed study, killed and resumed, and on SLURM."""

import yaml

from drill.cluster import OPTIONS
from drill.study import PREDICTIONS, Study
from tests.reference.items import two_genomes

PARTS = 3
STUDY = {"task": "classify", "data": "dna.csv", "scale": "stream", "shards": PARTS, "methods": ["fda-spectrum"]}


class Streamed(Study):
    compared = (PREDICTIONS, "results/waves/errors.tsv")

    def write(self):
        two_genomes(24_000).to_csv(self.folder / "dna.csv", index=False)
        study = STUDY | {"kernels": {"spectrum": {"k": 3}}}
        (self.folder / "config.yaml").write_text(yaml.safe_dump({"studies": {"waves": study}}))


def kills(study: Streamed) -> str:
    """Kill the run in each pass, as its last part begins. The parts before it must not run again."""
    passes, done = ["survey", "accumulate", "apply"], []
    for rule in passes:
        with study.running("--cores", "1") as run:
            assert study.wait(run, lambda rule=rule: len(study.logs(rule)) == PARTS), study.said
        assert all(len(study.logs(earlier)) <= (earlier == done[-1]) for earlier in done), study.said
        done.append(rule)
    study.finish()
    assert sum(len(study.logs(rule)) for rule in passes) <= 1, study.said
    return f"killed in {', '.join(passes)}; no finished part ran again"


def on_slurm(study: Streamed) -> str:
    study.finish("--profile", "slurm", *OPTIONS["slurm"].split())
    return f"{study.said.count('has been submitted')} jobs on SLURM"
