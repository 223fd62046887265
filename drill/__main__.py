"""Run the study under faults, and hold each outcome against an undisturbed run. Start it through drill/with-slurm."""

import argparse
import subprocess
import tempfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path

from drill import cluster, faults, stream
from drill.study import Study

SCENES = ["slurm", "generic", "kills", "damage", "disk", "stream"]

parser = argparse.ArgumentParser(prog="python -m drill", description=__doc__)
parser.add_argument("--scenes", nargs="+", choices=SCENES, default=SCENES)
parser.add_argument("--kills", type=int, default=20)
parser.add_argument("--seed", type=int, default=0)
options = parser.parse_args()


def passed(scene: str, study: Study, outcome: str, against: Study | None = None) -> None:
    study.check_against(against or undisturbed)
    print(f"{scene}: {outcome}", flush=True)


with ExitStack() as stack:
    scratch = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="drill-"))).resolve()
    pool = stack.enter_context(ThreadPoolExecutor())  # a run on SLURM mostly waits, so the other scenes go on beside it
    queued = {name: Study(scratch / name) for name in cluster.OPTIONS if name in options.scenes}
    outcomes = {name: pool.submit(cluster.on_cluster, study, name) for name, study in queued.items()}
    if "stream" in options.scenes:
        streamed, killed, submitted = (stream.Streamed(scratch / f"stream-{index}") for index in range(3))
        submission = pool.submit(stream.on_slurm, submitted)

    undisturbed = Study(scratch / "undisturbed")
    undisturbed.finish("--profile", "local")
    study = Study(scratch / "faults")
    if "kills" in options.scenes:
        passed("kills", study, faults.kills(study, undisturbed, options.kills, options.seed))
    elif "damage" in options.scenes:
        study.finish()
    if "damage" in options.scenes:
        passed("damage", study, faults.damage(study))
    if "disk" in options.scenes:
        disk = scratch / "disk"
        disk.mkdir()
        subprocess.run(["mount", "-t", "tmpfs", "-o", f"size={faults.DISK_BYTES}", "drill", disk], check=True)
        stack.callback(subprocess.run, ["umount", "--lazy", disk], check=True)
        study = Study(disk)
        passed("disk", study, faults.full_disk(study))
    if "stream" in options.scenes:
        streamed.finish()
        passed("stream", killed, stream.kills(killed), streamed)
        passed("stream", submitted, submission.result(), streamed)
    for name, outcome in outcomes.items():
        passed(name, queued[name], outcome.result())
print("Every scene gave the undisturbed Gram matrix and predictions, and computed no sound shard again.")
