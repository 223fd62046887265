"""Snakemake's lock names no owner, so each run notes the locks that it found, and who it is."""

import os
import socket
import uuid
from contextlib import suppress
from pathlib import Path
from typing import Any

import psutil

from seqkern.records import read_json, write_json
from seqkern.workflow.internals import LOCKS

OWNERS = Path(".snakemake/seqkern/owners")
TOKEN = "SEQKERN_OWNER"
"""The variable by which a run's jobs are known, since they can outlive it."""


def own_locks(is_local: bool) -> None:
    """Call this once Snakemake has locked the folder."""
    os.environ[TOKEN] = token = uuid.uuid4().hex
    owner = {"place": _place(), "local": is_local, "pid": os.getpid(), "start": psutil.Process().create_time()}
    write_json(OWNERS / f"{token}.json", owner | {"locks": _locks()})


def break_dead_locks() -> None:
    """Remove the locks whose every possible owner is certainly gone. One that no run of ours noted stays."""
    held, dead, alive = _locks(), set[str](), set[str]()
    for path in OWNERS.glob("[!.]*.json"):
        with suppress(OSError):
            owner = read_json(path)
            if not (own := {name for name, time in owner["locks"].items() if held.get(name) == time}):
                path.unlink()
            else:
                (dead if _is_gone(owner, path.stem) else alive).update(own)
    for name in dead - alive:
        (LOCKS / name).unlink(missing_ok=True)


def _is_gone(owner: dict[str, Any], token: str) -> bool:
    """We can't see the processes of another machine, or the jobs that a run left in a cluster's queue."""
    if owner["place"] != _place() or not owner["local"]:
        return False
    for process in psutil.process_iter(["pid", "status", "create_time", "environ"]):
        found = process.info
        # A start time follows the clock, which may have been corrected since.
        is_owner = found["pid"] == owner["pid"] and abs((found["create_time"] or 0) - owner["start"]) < 60
        if found["status"] != psutil.STATUS_ZOMBIE and (is_owner or (found["environ"] or {}).get(TOKEN) == token):
            return False
    return True


def _place() -> str:
    """Containers may share a host's name, and each sees only its own processes."""
    processes = Path("/proc/self/ns/pid")
    return f"{socket.gethostname()} {processes.readlink() if processes.is_symlink() else ''}"


def _locks() -> dict[str, int]:
    return {path.name: path.stat().st_mtime_ns for path in LOCKS.glob("*.lock")}
