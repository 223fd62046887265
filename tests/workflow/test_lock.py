"""After a kill, and on an unusual machine."""

import os
import signal
import subprocess
import sys
import time

import pytest
from reference.items import two_genomes

from seqkern.records import read_json, write_json
from seqkern.workflow import lock

RUN = [sys.executable, "-m", "seqkern", "run", "results/dna/clusters.tsv"]
OWN = "from seqkern.workflow import lock; import subprocess, sys; lock.own_locks({local}); {then}"


@pytest.fixture
def held(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    lock.LOCKS.mkdir(parents=True)
    (lock.LOCKS / "0.output.lock").write_text("results/a")
    return lock.LOCKS / "0.output.lock"


def own(local=True, then=""):
    subprocess.run([sys.executable, "-c", OWN.format(local=local, then=then)], check=True)


def test_a_lock_stays_while_its_owner_or_one_of_its_jobs_lives(held):
    own(then="lock.break_dead_locks(); open('job', 'w').write(str(subprocess.Popen(['sleep', '60']).pid))")
    lock.break_dead_locks()
    assert held.exists()
    os.kill(int((held.parents[2] / "job").read_text()), signal.SIGKILL)
    for _ in range(100):
        time.sleep(0.02)
        lock.break_dead_locks()
        if not held.exists():
            return
    pytest.fail("The lock outlived the job.")


@pytest.mark.parametrize("case", ["unknown", "cluster", "elsewhere", "renewed"])
def test_a_lock_stays_unless_its_owner_is_certainly_gone(held, case):
    if case != "unknown":
        own(local=case != "cluster")
    for path in lock.OWNERS.glob("*.json") if case == "elsewhere" else ():
        write_json(path, read_json(path) | {"place": "another machine"})
    if case == "renewed":
        os.utime(held, (1, 1))
    lock.break_dead_locks()
    assert held.exists()


def test_a_plain_run_carries_on_after_a_kill_without_a_home_to_write_in(tmp_path):
    two_genomes(20).to_csv(tmp_path / "dna.csv", index=False)
    (tmp_path / "config.yaml").write_text("studies: {dna: {task: explore, data: dna.csv}}")
    (tmp_path / "home").write_text("Not even root can make a folder in a file.")
    environment = {name: value for name, value in os.environ.items() if not name.startswith(("XDG_", "MPL"))}
    options = {"cwd": tmp_path, "env": environment | {"HOME": str(tmp_path / "home")}}
    run = subprocess.Popen(RUN, start_new_session=True, stderr=subprocess.DEVNULL, **options)
    while run.poll() is None and not (tmp_path / "results/dna/logs/plan.log").exists():
        time.sleep(0.01)
    os.killpg(run.pid, signal.SIGKILL)
    assert run.wait() == -signal.SIGKILL and list((tmp_path / lock.LOCKS).iterdir())
    again = subprocess.run(RUN, capture_output=True, text=True, **options)
    assert again.returncode == 0, again.stderr
    assert (tmp_path / "results/dna/clusters.tsv").exists()
