"""Faults on one machine. Each scene returns a line about what it did."""

import random
import re
import shutil
import subprocess
import time
from collections import Counter
from contextlib import suppress
from pathlib import Path

from drill.study import PATIENCE, Study, shard

DISK_BYTES = 16 * 2**20
STAGES = ["plan", "fit_kernel", "compute_shard", "merge_shards", "analyse"]


def kills(study: Study, undisturbed: Study, count: int, seed: int) -> str:
    """Kill one run `count` times, and resume it each time.

    A third of the kills aim at shards, and the others are dealt over the other stages. Each comes a random time
    after a job of its stage has begun its work, except the first at a shard, which waits for its scratch file.
    """
    rng = random.Random(seed)
    others = rng.sample([stage for stage in STAGES if stage != "compute_shard"], len(STAGES) - 1)
    aims = ["compute_shard" if kill % 3 == 0 else others[(kill - kill // 3 - 1) % len(others)] for kill in range(count)]
    aims, hits, midway, pace = sorted(aims, key=STAGES.index), Counter(), 0, 1
    while aims:
        stale = study.shards_in_progress()
        with study.running("--cores", "1") as run:
            study.wait(run, lambda: study.logs(aims[0]))
            if aims[0] == "compute_shard" and not midway:
                study.wait(run, study.shards_in_progress)
            else:
                time.sleep(rng.uniform(0, pace) * _seconds(undisturbed, aims[0]))
        started = re.findall(r"^local(?:rule|checkpoint) (\w+):", study.said, re.M)
        if run.returncode < 0 and started[-1] == aims[0]:
            hits[aims.pop(0)] += 1
            midway += bool(study.shards_in_progress() - stale)
        else:  # the stage was over, so see this run through and aim at a fresh one
            assert run.returncode <= 0, study.said
            study.finish()
            study.check_against(undisturbed)
            shutil.rmtree(study.folder / "results")
            study.sound.clear()
            pace /= 4  # The undisturbed run may have been slow, as it compiled the kernels.
    assert midway, "No kill met a shard in progress."
    study.finish()
    return f"{count} in {', '.join(f'{stage} ({n})' for stage, n in hits.items())}; {midway} left a partial shard"


def _seconds(undisturbed: Study, stage: str) -> float:
    return min(float(re.findall(r"done in ([\d.]+) s", log.read_text())[0]) for log in undisturbed.logs(stage))


def damage(study: Study) -> str:
    """Before a merge, flip one bit of a shard and cut another short."""
    flipped, cut = study.folder / shard(1), study.folder / shard(2)
    content = bytearray(flipped.read_bytes())
    content[len(content) // 2] ^= 1
    flipped.write_bytes(content)
    cut.write_bytes(cut.read_bytes()[:-100])
    study.sound -= {shard(1), shard(2)}
    study.rewind()
    study.finish()
    assert study.computed() == {shard(1), shard(2)}, study.said
    return "the two damaged shards were computed again, and no other"


def full_disk(study: Study) -> str:
    """Fill the study's small disk while a shard is at work, start again on the full disk, and then make room."""
    ballast = study.folder / "ballast"
    with study.running("--cores", "1") as run:
        assert study.wait(run, lambda: len(study.logs("compute_shard")) > 1), study.said
        _fill(ballast)
        _expect_a_full_disk(study, run)
    _fill(ballast)
    with study.running() as run:
        _expect_a_full_disk(study, run)
    message = study.said.splitlines()[-1]
    ballast.unlink()
    study.finish()
    return message


def _fill(ballast: Path) -> None:
    with suppress(OSError), ballast.open("ab") as file:
        file.write(bytes(DISK_BYTES))


def _expect_a_full_disk(study: Study, run: subprocess.Popen) -> None:
    assert run.wait(PATIENCE) == 1, study.said
    assert "is full" in study.said.splitlines()[-1], study.said
