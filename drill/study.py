"""The study that every scene runs, and what must hold of it afterwards."""

import os
import re
import shutil
import signal
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import numpy as np
import yaml

from tests.reference.items import warped_waves

SHARDS = 4
STUDY = {"task": "classify", "data": "train", "test": "test", "methods": ["svm-gak"], "shards": SHARDS}
STUDY |= {"kernels": {"gak": {"width": 1}}, "learners": {"svm": {"C": 10}}}
PREDICTIONS = "results/waves/predictions.tsv"
GRAM = "results/waves/gram/raw/gak/holdout"
MATRIX = f"{GRAM}/raw.npy"
PATIENCE = 900  # seconds


def shard(index):
    return f"{GRAM}/shards/{index}-of-{SHARDS}.zip"


class Study:
    """A working folder. After every run, it checks that no shard was computed which had been sound before."""

    compared = (MATRIX, PREDICTIONS)

    def __init__(self, folder: Path):
        self.folder, self.sound = folder, set()
        self.transcript = folder.with_suffix(".log")  # outside the folder, whose disk may be full
        folder.mkdir(exist_ok=True)
        self.write()

    def write(self):
        folder = self.folder
        for index, (series, label) in enumerate(zip(*warped_waves(120, noise=1), strict=True)):
            path = folder / ("train" if index < 80 else "test") / str(label) / f"{index}.npy"
            path.parent.mkdir(parents=True, exist_ok=True)
            np.save(path, series.repeat(8, axis=0))  # long enough for a shard to be caught at work
        (folder / "config.yaml").write_text(yaml.safe_dump({"studies": {"waves": STUDY}}))

    @property
    def said(self):
        return self.transcript.read_text()

    def logs(self, rule):
        return [path for path in self.folder.glob("results/waves/logs/**/*.log") if rule_of(path) == rule]

    def computed(self):
        """The shards that the latest run computed."""
        logs = self.logs("compute_shard") + self.logs("merge_shards")
        return {name for log in logs for name in re.findall(r"INFO computed (\S+)", log.read_text())}

    def shards_in_progress(self):
        return set(self.folder.glob(f"{GRAM}/shards/.partial-*"))

    @contextmanager
    def running(self, *options, **environment):
        """Start a run, with no `--unlock` before it. At the end of the block, SIGKILL whatever is left of it."""
        command = [sys.executable, "-m", "seqkern", "run", PREDICTIONS]
        for log in self.folder.glob("results/waves/logs/**/*.log"):
            log.unlink()
        with self.transcript.open("w") as file:
            where = {"cwd": self.folder, "env": os.environ | environment, "stdout": file, "stderr": file}
            run = subprocess.Popen([*command, *options], start_new_session=True, **where)
        try:
            yield run
        finally:
            with suppress(ProcessLookupError):
                os.killpg(run.pid, signal.SIGKILL)
            run.wait()
        again = self.computed() & self.sound
        assert not again, f"Sound shards were computed again: {again}\n{self.said}"
        self.sound |= {shard(index) for index in range(SHARDS) if (self.folder / shard(index)).exists()}

    def wait(self, run, until=lambda: False, every=0.01):
        """Return what `until` gives, once that is true, or None if the run ends first."""
        deadline = time.monotonic() + PATIENCE
        while run.poll() is None:
            assert time.monotonic() < deadline, f"The run hangs.\n{self.said}"
            if found := until():
                return found
            time.sleep(every)
        return None

    def finish(self, *options):
        with self.running(*options) as run:
            assert run.wait(PATIENCE) == 0, self.said

    def rewind(self):
        """Take a finished study back to just before its merge."""
        shutil.rmtree(self.folder / "results/waves/selection")
        for name in (MATRIX, PREDICTIONS):
            (self.folder / name).unlink()

    def check_against(self, undisturbed):
        for name in self.compared:
            assert (self.folder / name).read_bytes() == (undisturbed.folder / name).read_bytes(), f"{name} differs"
        assert not list(self.folder.glob("results/**/.partial-*")), "A scratch file is left"


def rule_of(log):
    return Path(log.parts[log.parts.index("waves") + 2]).stem
