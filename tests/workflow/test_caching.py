"""What reruns after a change, in a copy of the checkout whose library can be edited."""

import os
import re
import shutil

import numpy as np
import pytest
from reference.items import warped_waves
from reference.workflow import copy_checkout, jobs_run, snakemake

pytestmark = pytest.mark.xdist_group("caching")

STUDY = {"task": "classify", "data": "train", "test": "test", "methods": ["svm-dtw-bahlmann"], "shards": 2}
STUDY |= {"kernels": {"dtw-bahlmann": {"width": 1}}, "learners": {"svm": {"C": 10}}}
FIGURE = "results/waves/figures/comparison.png"
PREDICTIONS = "results/waves/predictions.tsv"
MATRIX = "results/waves/gram/raw/dtw-bahlmann/holdout/raw.npy"


def write_data(folder):
    for index, (series, label) in enumerate(zip(*warped_waves(90, noise=1), strict=True)):
        path = folder / ("train" if index < 60 else "test") / str(label) / f"{index}.npy"
        path.parent.mkdir(parents=True, exist_ok=True)
        np.save(path, series.repeat(3, axis=0))  # long enough that a tile is spread over threads


class Checkout:
    def __init__(self, home):
        self.home = home
        copy_checkout(home)

    def run(self, folder, *arguments, study=STUDY):
        env = os.environ | {"PYTHONPATH": str(self.home / "src"), "SNAKEMAKE_OUTPUT_CACHE": str(self.home / "cache")}
        (self.home / "cache").mkdir(exist_ok=True)
        return snakemake(folder, *arguments, "--snakefile", self.home / "Snakefile", studies={"waves": study}, env=env)


@pytest.fixture(scope="module")
def checkout(tmp_path_factory):
    return Checkout(tmp_path_factory.mktemp("checkout"))


@pytest.fixture(scope="module")
def finished(checkout, tmp_path_factory):
    folder = tmp_path_factory.mktemp("waves")
    write_data(folder)
    checkout.run(folder, FIGURE, "--cache")
    return folder


@pytest.fixture
def edit(checkout):
    originals = {}

    def append_a_comment(name):
        path = checkout.home / "src/seqkern" / name
        originals[path] = path.read_text()
        path.write_text(originals[path] + "# edited\n")

    yield append_a_comment
    for path, text in originals.items():
        path.write_text(text)


@pytest.fixture
def folder(finished, tmp_path):
    return shutil.copytree(finished, tmp_path / "copy")


def logged(folder):
    """The rules whose scripts ran. Snakemake counts a job as run when it takes its output from the cache."""
    logs = folder / "results/waves/logs"
    return {log.relative_to(logs).parts[0] for log in logs.rglob("*.log") if "done in" in log.read_text()}


def pending(output):
    return set(re.findall(r"^(?:local)?(?:rule|checkpoint) (\w+):", output, re.M))


def test_editing_a_plot_redraws_it_and_nothing_else(checkout, folder, edit):
    edit("plots/style.py")
    assert jobs_run(checkout.run(folder, FIGURE)) == {"plot": 1}


def test_editing_a_method_recomputes_no_kernel(checkout, folder, edit):
    edit("methods/svm.py")
    assert set(jobs_run(checkout.run(folder, PREDICTIONS))) == {"plan", "sweep", "select", "test", "tabulate"}


def test_editing_a_kernel_recomputes_its_shards_but_no_features(checkout, folder, edit):
    edit("kernels/dtw.py")
    assert set(jobs_run(checkout.run(folder, MATRIX, "--cache"))) == {
        "plan",
        "fit_kernel",
        "compute_shard",
        "merge_shards",
    }
    assert ["computed" in log.read_text() for log in folder.glob("results/waves/logs/compute_shard/**/*.log")] == [
        True
    ] * 2


@pytest.mark.parametrize(("name", "rule"), [("features/mfcc.py", "extract_features"), ("data/audio.py", "read_data")])
def test_editing_an_early_stage_reruns_it(checkout, folder, edit, name, rule):
    edit(name)
    assert rule in pending(checkout.run(folder, "results/waves/features/raw.items", "--dry-run"))


def test_a_new_seed_starts_from_the_data(checkout, folder):
    assert "read_data" in pending(checkout.run(folder, FIGURE, "--dry-run", study=STUDY | {"seed": 1}))


def test_data_count_by_their_contents_not_their_times(checkout, folder):
    path = folder / "train/0/0.npy"
    path.touch()
    assert not pending(checkout.run(folder, FIGURE, "--dry-run"))
    before = path.stat()
    np.save(path, -np.load(path))
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert "read_data" in pending(checkout.run(folder, FIGURE, "--dry-run"))


def test_another_folder_shares_the_cache_until_its_data_differ(checkout, finished, tmp_path):
    write_data(tmp_path)
    checkout.run(tmp_path, MATRIX, "--cache")
    assert not {"extract_features", "fit_kernel", "compute_shard", "merge_shards"} & logged(tmp_path)
    assert (tmp_path / MATRIX).read_bytes() == (finished / MATRIX).read_bytes()
    np.save(tmp_path / "test/0/60.npy", np.zeros((5, 2)))
    checkout.run(tmp_path, MATRIX, "--cache")
    assert "compute_shard" in logged(tmp_path)
    assert (tmp_path / MATRIX).read_bytes() != (finished / MATRIX).read_bytes()


@pytest.mark.parametrize(("shards", "threads"), [(1, 2), (7, 1)])
def test_shards_and_threads_change_no_bit(checkout, finished, tmp_path, shards, threads):
    write_data(tmp_path)
    set_threads = [f"{rule}={threads}" for rule in ("fit_kernel", "compute_shard", "sweep", "test")]
    jobs = jobs_run(
        checkout.run(tmp_path, PREDICTIONS, "--set-threads", *set_threads, study=STUDY | {"shards": shards})
    )
    assert jobs["compute_shard"] == shards
    for name in (MATRIX, PREDICTIONS):
        assert (tmp_path / name).read_bytes() == (finished / name).read_bytes()
