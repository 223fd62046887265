import pytest

import seqkern as sk
from seqkern import memory


@pytest.fixture(autouse=True)
def cgroups(tmp_path, monkeypatch):
    monkeypatch.setattr(memory, "OWN_CGROUPS", tmp_path / "own")
    monkeypatch.setattr(memory, "CGROUPS", tmp_path)
    for name in ("MEM_PER_NODE", "MEM_PER_CPU"):
        monkeypatch.delenv(f"SLURM_{name}", raising=False)
    memory.memory_limit.cache_clear()
    yield tmp_path
    memory.memory_limit.cache_clear()


@pytest.mark.parametrize(
    "files",
    [
        {"own": "0::/\n", "memory.max": "5000\n"},
        {"own": "0::/job/step\n", "job/memory.max": "5000\n", "job/step/memory.max": "max\n"},
        {"own": "5:cpu:/\n4:memory:/docker/abc\n", "memory/memory.limit_in_bytes": "5000\n"},
    ],
)
def test_a_limit_of_this_cgroup_or_one_above_it_holds(files, cgroups):
    for name, text in files.items():
        (cgroups / name).parent.mkdir(parents=True, exist_ok=True)
        (cgroups / name).write_text(text)
    assert memory.memory_limit() == 5000
    with pytest.raises(sk.InputError, match="this process may use"):
        sk.Spectrum(1)(["a"] * 100)


@pytest.mark.parametrize("job", [{"MEM_PER_NODE": "600"}, {"MEM_PER_CPU": "200", "CPUS_ON_NODE": "3"}])
def test_the_request_of_a_slurm_job_holds(job, monkeypatch):
    for name, value in job.items():
        monkeypatch.setenv(f"SLURM_{name}", value)
    assert memory.memory_limit() == 600 * 2**20


def test_a_job_that_takes_a_whole_node_has_its_memory(monkeypatch):
    monkeypatch.setenv("SLURM_MEM_PER_NODE", "0")
    assert memory.memory_limit() > 1e8
